"""Dijkstra's algorithm, also called uniform-cost search."""

import math
from heapq import heappop, heappush
from itertools import count
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import cost_function
from permsearch.model.heuristic import NO_HEURISTIC
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import footprint, moves_to_root

_QUEUE_ENTRY = 200  # bytes, with the state's cost


class Dijkstra(TextbookStrategy):
    """Expand the cheapest state first: breadth-first search for moves that have costs."""

    honours_costs = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        move_cost = cost_function(puzzle)
        links: dict[Any, tuple[str, Any] | None] = {start: None}
        costs, order, size = {start: 0}, count(), footprint(start) + _QUEUE_ENTRY
        queue = [(0, next(order), start)]
        while queue:
            spent, _, state = heappop(queue)
            if spent > costs[state]:  # a cheaper way to it has been found since
                continue
            context.reach(spent)
            if puzzle.is_goal(state):
                return context.solved(reversed(moves_to_root(links, state)))
            successors = puzzle.successors(state)
            context.expand(len(successors), len(costs) * size)
            for name, child in successors:
                cost = spent + move_cost(state, name)
                if cost < costs.get(child, math.inf):
                    costs[child], links[child] = cost, (name, state)
                    heappush(queue, (cost, next(order), child))
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        from permsearch.search.compiled import best_first

        return best_first.search(puzzle, start, NO_HEURISTIC, context)
