"""A* search, and weighted A*."""

import math
from heapq import heappop, heappush
from itertools import count
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import cost_function
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import footprint, moves_to_root

_QUEUE_ENTRY = 250  # bytes, with the state's cost
_MAX_WEIGHT = 1_000_000


class AStar(TextbookStrategy):
    """Best-first search on the cost so far plus WEIGHT times a heuristic. It remembers every state.

    A solution costs at most `weight` times the least possible.
    """

    informed = True
    honours_costs = True

    def __init__(self, weight: float = 1) -> None:
        if not 1 <= weight <= _MAX_WEIGHT:
            raise InputError(f"the weight must be from 1 to {_MAX_WEIGHT:,}, not {weight:g}")
        self.weight, self.optimal = weight, weight == 1

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """A cheaper way to a state reopens it, so the heuristic need not be consistent.

        Some open state then always lies on a cheapest solution, and that gives the lower bounds.
        """
        heuristic, weight, order = context.heuristic(puzzle), self.weight, count()
        move_cost = cost_function(puzzle)
        links: dict[Any, tuple[str, Any] | None] = {start: None}
        costs, size = {start: 0}, footprint(start) + _QUEUE_ENTRY
        context.reach(h := heuristic(start))
        # An entry is (g + weight * h, -g, age, g + h, state): of equal keys, the highest g wins.
        queue = [(weight * h, 0, next(order), h, start)]
        least_cut = math.inf  # the least g + h that was over the depth limit
        while queue:
            key, minus_g, _, _, state = heappop(queue)
            if -minus_g > costs[state]:  # a cheaper way to it has been found since
                continue
            context.reach(int(key / weight))
            if puzzle.is_goal(state):
                open_totals = [f for _, minus_g, _, f, each in queue if -minus_g == costs[each]]
                context.reach(min([costs[state], *open_totals]))
                moves = reversed(moves_to_root(links, state))
                return context.solved(moves, optimal=costs[state] <= context.lower_bound)
            successors = puzzle.successors(state)
            context.expand(len(successors), len(costs) * size)
            for name, child in successors:
                g = costs[state] + move_cost(state, name)
                if g < costs.get(child, math.inf):
                    costs[child], links[child], h = g, (name, state), heuristic(child)
                    if g + h > context.depth_limit:
                        least_cut = min(least_cut, g + h)
                    else:
                        heappush(queue, (g + weight * h, -g, next(order), g + h, child))
        if least_cut < math.inf:
            context.reach(int(least_cut))  # which is over the depth limit, and so raises
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        heuristic = context.heuristic(puzzle)
        from permsearch.search.compiled import best_first

        return best_first.search(puzzle, start, heuristic, context, self.weight)
