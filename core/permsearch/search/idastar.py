"""Iterative-deepening A*."""

import math
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import has_costs
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import CompiledStrategy
from permsearch.search.depth_first import DepthFirst


class IdaStar(CompiledStrategy):
    """Depth-first search under a rising bound. It needs memory only for its heuristic."""

    informed = True
    honours_costs = True
    forgetful = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """Each pass raises the bound to the least g + h that the last one cut off."""
        heuristic = context.heuristic(puzzle)
        bound: float = heuristic(start)
        while bound < math.inf:
            context.reach(int(bound))
            walk, least_cut = DepthFirst(puzzle, start, context), math.inf
            for state, cost in walk:
                if (total := cost + heuristic(state)) > bound:
                    least_cut = min(least_cut, total)
                elif puzzle.is_goal(state):
                    return context.solved(walk.moves())
                else:
                    walk.expand()
            bound = least_cut
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        """Pattern databases have one kernel, and sums of terms have another."""
        heuristic = context.heuristic(puzzle)
        if not heuristic.compiled_databases:
            from permsearch.search.compiled import term_deepening

            return term_deepening.idastar(puzzle, start, heuristic, context)
        if has_costs(puzzle):
            from permsearch.search.compiled import priced_deepening

            return priced_deepening.idastar(puzzle, start, heuristic, context)
        from permsearch.search.compiled import deepening

        return deepening.idastar(puzzle, start, context)
