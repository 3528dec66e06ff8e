"""Depth-first search."""

import math
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import any_cost
from permsearch.model.graph import Graph, Node, moves_to
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.tables.tree import footprint

_STACK_ENTRY = 200  # bytes


class Dfs(Strategy):
    """Go on from the newest state, by its first move first. Its solutions can be very long."""

    honours_costs = True
    optimal = False
    tells_tracer = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """It expands a state once, unless a cheaper way to it may get further within a limit."""
        graph, tracer, limit = Graph(puzzle), context.tracer, context.cost_limit
        size = footprint(start, graph.key) + _STACK_ENTRY
        # By key, so that a state that is met again moves to the top.
        stack: dict[Any, tuple[Any, Node]] = {puzzle.key(start): (0, (start, None, None))}
        expanded: dict[Any, Any] = {}  # for each key, its cost
        least_cut = math.inf  # the least cost that was over the depth limit
        if tracer:
            tracer.open(start, 0)
        while stack:
            key, (spent, node) = stack.popitem()
            if graph.is_goal(state := node[0]):
                return context.solved(moves_to(node), optimal=False)
            expanded[key], steps = spent, [*graph.steps(state)]
            context.expand(len(steps), (len(expanded) + len(stack)) * size)
            if tracer:
                tracer.expand(state)
            for name, child, cost in reversed(steps):
                g, key = spent + any_cost(name, cost), puzzle.key(child)
                if limit == math.inf:
                    wanted = key not in expanded
                else:
                    wanted = g < (stack[key][0] if key in stack else expanded.get(key, math.inf))
                if wanted and g > limit:
                    least_cut = min(least_cut, g)
                elif wanted:
                    stack.pop(key, None)
                    stack[key] = g, (child, name, node)
                    if tracer:
                        tracer.open(child, g, link=(name, state), first=True)
        if least_cut < math.inf:
            context.reach(least_cut)  # which is over the depth limit, and so raises
        return context.unsolvable()
