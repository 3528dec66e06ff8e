"""Iterative-deepening A*."""

import math
from typing import Any

from permsearch import engines
from permsearch.enumeration.tree import DepthFirst
from permsearch.model.context import Context
from permsearch.model.costs import has_costs
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import CompiledAlgorithm
from permsearch.permutation.puzzle import PermutationPuzzle


class IdaStar(CompiledAlgorithm):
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
        if not heuristic.compiled_form:
            return engines.term_deepening.idastar(puzzle, start, heuristic, context)
        if has_costs(puzzle):
            return engines.priced_deepening.idastar(puzzle, start, heuristic, context)
        return engines.deepening.idastar(puzzle, start, context)
