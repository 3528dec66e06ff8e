"""Iterative-deepening A*."""

import math
from collections import Counter
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import has_costs
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.search.depth_first import DepthFirst


class IdaStar(TextbookStrategy):
    """Depth-first search under a rising bound. It needs memory only for its heuristic."""

    informed = True
    honours_costs = True
    forgetful = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """Each pass raises the bound to the least g + h that the last one cut off.

        Under costs that may add only one node a pass. So there the bound rises far enough to double
        the work, and a pass that meets a goal goes on to look for cheaper ones.
        """
        heuristic, priced = context.heuristic(puzzle), has_costs(puzzle)
        least: float = heuristic(start)  # what a solution costs at least
        bound = least
        while least < math.inf:
            context.reach(least)
            walk, before = DepthFirst(puzzle, start, context, bound, heuristic), context.expanded
            best, best_cost, least_cut, cuts = None, math.inf, math.inf, Counter[float]()
            for state, cost in walk:
                if (total := cost + heuristic(state)) > bound or total >= best_cost:
                    least_cut = min(least_cut, total)
                    if priced:
                        cuts[_rounded(total - bound)] += 1
                elif puzzle.is_goal(state):
                    best, best_cost = walk.moves(), cost
                    if cost <= least:
                        break
                else:
                    walk.expand()
            if best is not None:
                return context.solved(best)
            rise = _rise(cuts, context.expanded - before)
            least, bound = least_cut, max(least_cut, min(bound + rise, context.depth_limit))
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        """Pattern databases have one kernel, and sums of terms have another."""
        heuristic = context.heuristic(puzzle)
        if not heuristic.compiled_databases:
            from permsearch.search.compiled import term_deepening

            return term_deepening.idastar(puzzle, start, heuristic, context)
        from permsearch.search.compiled import deepening

        return deepening.idastar(puzzle, start, context)


def _rounded(excess: float) -> float:
    """Round down to six significant bits, so that a count of each value takes little memory."""
    fraction, exponent = math.frexp(excess)
    return math.ldexp(math.floor(fraction * 64), exponent - 6)


def _rise(cuts: Counter[float], wanted: int) -> float:
    """The rise of the bound that lets in `wanted` of the nodes that were cut off, or else all."""
    for excess in sorted(cuts):
        if (wanted := wanted - cuts[excess]) <= 0:
            return excess
    return max(cuts, default=0)
