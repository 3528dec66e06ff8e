"""Greedy best-first search."""

from heapq import heappop, heappush
from itertools import count
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import cost_function
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy, no_solution
from permsearch.tables.tree import footprint, moves_to_root

_QUEUE_ENTRY = 200  # bytes


class Greedy(TextbookStrategy):
    """Expand the state that looks nearest to a goal. Often quick, and seldom shortest."""

    informed = True
    honours_costs = True
    optimal = False

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """It keeps the first way to each state, so failing within a depth limit proves nothing."""
        heuristic, move_cost, order = context.heuristic(puzzle), cost_function(puzzle), count()
        links: dict[Any, tuple[str, Any] | None] = {start: None}
        context.reach(h := heuristic(start))
        queue, size = [(h, 0, next(order), start)], footprint(start) + _QUEUE_ENTRY
        cut = False  # whether the depth limit has left out a state
        while queue:
            _, spent, _, state = heappop(queue)  # among equal estimates, the cheapest first
            if puzzle.is_goal(state):
                moves = reversed(moves_to_root(links, state))
                return context.solved(moves, optimal=spent <= context.lower_bound)
            successors = puzzle.successors(state)
            context.expand(len(successors), len(links) * size)
            for name, child in successors:
                if child not in links:
                    links[child] = name, state
                    cost, h = spent + move_cost(state, name), heuristic(child)
                    if cost + h > context.depth_limit:
                        cut = True
                    else:
                        heappush(queue, (h, cost, next(order), child))
        return no_solution(context, cut)

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        heuristic = context.heuristic(puzzle)
        from permsearch.search.compiled import best_first

        return best_first.search(puzzle, start, heuristic, context, greedy=True)
