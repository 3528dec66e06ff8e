"""Greedy best-first search."""

from heapq import heappop, heappush
from itertools import count
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import any_cost
from permsearch.model.graph import Graph, Node, moves_to
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy, no_solution
from permsearch.tables.tree import footprint

_QUEUE_ENTRY = 200  # bytes


class Greedy(TextbookStrategy):
    """Expand the state that looks nearest to a goal. Often quick, and seldom shortest."""

    informed = True
    honours_costs = True
    optimal = False

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """It keeps the first way to each state, so failing within a depth limit proves nothing."""
        graph, heuristic, order = Graph(puzzle), context.heuristic(puzzle), count()
        key_of = graph.key
        seen, size = {key_of(start) if key_of else start}, footprint(start, key_of) + _QUEUE_ENTRY
        context.reach(h := heuristic(start))
        queue: list[tuple[Any, Any, int, Node]] = [(h, 0, next(order), (start, None, None))]
        cut = False  # whether the depth limit has left out a state
        if tracer := context.tracer:
            tracer.open(start, 0, h, None, (h, 0))
        while queue:
            _, spent, _, node = heappop(queue)  # among equal estimates, the cheapest first
            if graph.is_goal(node[0]):
                return context.solved(moves_to(node), optimal=spent <= context.lower_bound)
            steps = [*graph.steps(node[0])]
            context.expand(len(steps), len(seen) * size)
            if tracer:
                tracer.expand(node[0])
            for name, child, cost in steps:
                if (key := key_of(child) if key_of else child) not in seen:
                    seen.add(key)
                    g, h = spent + any_cost(name, cost), heuristic(child)
                    if g + h > context.cost_limit:
                        cut = True
                    else:
                        heappush(queue, (h, g, next(order), (child, name, node)))
                        if tracer:
                            tracer.open(child, g, h, (name, node[0]), (h, g))
        return no_solution(context, cut)

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        heuristic = context.heuristic(puzzle)
        from permsearch.search.compiled import best_first

        return best_first.search(puzzle, start, heuristic, context, greedy=True)
