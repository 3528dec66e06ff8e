"""A* search, and weighted A*."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import any_cost, whole_costs
from permsearch.model.errors import InputError
from permsearch.model.graph import Graph, Node, moves_to
from permsearch.model.heuristic import FunctionHeuristic, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import footprint

_QUEUE_ENTRY = 250  # bytes, with the state's cost
_MAX_WEIGHT = 1_000_000
_NUMBERS = float, int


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
        graph, expand, heuristic = Graph(puzzle), context.expand, context.heuristic(puzzle)
        estimate = _unchecked(heuristic)
        steps_from, key_of, is_goal = graph.steps, graph.key, graph.is_goal
        key, size = key_of(start) if key_of else start, footprint(start, key_of) + _QUEUE_ENTRY
        weight, limit, never = 1 if self.optimal else self.weight, context.cost_limit, math.inf
        costs, age, whole = {key: 0}, 0, whole_costs(puzzle)
        context.reach(h := heuristic(start))
        # An entry is (g + weight * h, -g, age, h, key, path): of equal totals, the highest g wins.
        queue: list[tuple[Any, Any, int, Any, Any, Node]]
        queue, reached = [(weight * h, 0, age, h, key, (start, None, None))], weight * h
        least_cut = never  # the least g + h that was over the depth limit
        if tracer := context.tracer:
            tracer.open(start, 0, h, None, (weight * h, 0))
        while queue:
            total, minus_g, _, _, key, node = heappop(queue)
            if (spent := -minus_g) > costs[key]:  # a cheaper way to it has been found since
                continue
            if total > reached:
                reached, bound = total, total if weight == 1 else total / weight
                context.reach(int(bound) if whole else bound)
            if is_goal(node[0]):
                if weight != 1:
                    totals = [e[3] - e[1] for e in queue if -e[1] == costs[e[4]]]
                    context.reach(min([spent, *totals]))
                return context.solved(moves_to(node), weight == 1 or spent <= context.lower_bound)
            if tracer:
                tracer.expand(node[0])
            generated = 0
            for name, child, cost in steps_from(node[0]):
                generated += 1
                g, key = spent + cost, key_of(child) if key_of else child
                if not g > spent:  # a free move, or a cost that must be refused
                    any_cost(name, cost)
                if g < costs.get(key, never):
                    costs[key], age, h = g, age + 1, estimate(child)
                    if type(h) not in _NUMBERS or not 0 <= h < never:
                        h = heuristic(child)  # which converts the value, or refuses it
                    if (total := g + h) > limit:
                        least_cut = min(least_cut, total)
                        continue
                    if weight != 1:
                        total = g + weight * h
                    heappush(queue, (total, -g, age, h, key, (child, name, node)))
                    if tracer:
                        tracer.open(child, g, h, (name, node[0]), (total, -g))
            expand(generated, len(costs) * size)
        if least_cut < never:
            context.reach(least_cut)  # which is over the depth limit, and so raises
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        heuristic = context.heuristic(puzzle)
        from permsearch.search.compiled import best_first

        return best_first.search(puzzle, start, heuristic, context, self.weight)


def _unchecked(heuristic: Heuristic) -> Callable[[Any], Any]:
    """The user's own function, where its values need no rounding. That saves a call for each."""
    if type(heuristic) is FunctionHeuristic and not heuristic.rounded:
        return heuristic.function
    return heuristic.__call__
