"""Iterative-deepening depth-first search."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import may_hide_costs
from permsearch.model.heuristic import NO_HEURISTIC
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.search.depth_first import DepthFirst


class Iddfs(TextbookStrategy):
    """Depth-first search to ever greater depths. It needs no heuristic, and almost no memory."""

    forgetful = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """Each pass goes one move deeper, until it meets a goal or its bound cuts off no path."""
        bound, cut, moves, unsure = 0, True, None, may_hide_costs(puzzle)
        while cut:
            context.reach(bound - 1 if unsure else bound)
            walk, cut = DepthFirst(puzzle, start, context, bound), False
            for state, depth in walk:
                if depth < bound:
                    walk.expand()
                elif moves is None and puzzle.is_goal(state):
                    moves = walk.moves()
                    if not unsure:  # or else the rest of the pass may meet a cost
                        break
                else:
                    cut = True
            if moves is not None:
                context.reach(bound)
                return context.solved(moves)
            bound += 1
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        from permsearch.search.compiled import term_deepening

        return term_deepening.idastar(puzzle, start, NO_HEURISTIC, context)
