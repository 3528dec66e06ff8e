"""Dijkstra's algorithm, also called uniform-cost search."""

import math
from heapq import heappop, heappush
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import any_cost
from permsearch.model.graph import Graph, Node, moves_to
from permsearch.model.heuristic import NO_HEURISTIC
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import footprint

_QUEUE_ENTRY = 200  # bytes, with the state's cost


class Dijkstra(TextbookStrategy):
    """Expand the cheapest state first: breadth-first search for moves that have costs."""

    honours_costs = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        graph, expand = Graph(puzzle), context.expand
        steps_from, key_of, is_goal = graph.steps, graph.key, graph.is_goal
        key, size = key_of(start) if key_of else start, footprint(start, key_of) + _QUEUE_ENTRY
        costs, age, reached, never = {key: 0}, 0, -1, math.inf
        queue: list[tuple[Any, int, Any, Node]] = [(0, age, key, (start, None, None))]
        if tracer := context.tracer:
            tracer.open(start, 0, priority=(0,))
        while queue:
            spent, _, key, node = heappop(queue)
            if spent > costs[key]:  # a cheaper way to it has been found since
                continue
            if spent > reached:
                context.reach(reached := spent)
            if is_goal(node[0]):
                return context.solved(moves_to(node))
            if tracer:
                tracer.expand(node[0])
            generated = 0
            for name, child, cost in steps_from(node[0]):
                generated += 1
                g, key = spent + cost, key_of(child) if key_of else child
                if not g > spent:  # a free move, or a cost that must be refused
                    any_cost(name, cost)
                if g < costs.get(key, never):
                    costs[key], age = g, age + 1
                    heappush(queue, (g, age, key, (child, name, node)))
                    if tracer:
                        tracer.open(child, g, None, (name, node[0]), (g,))
            expand(generated, len(costs) * size)
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        from permsearch.search.compiled import best_first

        return best_first.search(puzzle, start, NO_HEURISTIC, context)
