"""What `mm` and `bae` share: a best-first search from each end, and their cheapest meeting."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from permsearch.heuristics.backward import both_ways
from permsearch.model.context import Context
from permsearch.model.costs import any_cost, least_cost, whole_costs
from permsearch.model.graph import Graph, Node, moves_to
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.tables.tree import footprint

#: From g, h and a function that estimates the way back to the side's root. The least goes first.
Priority = Callable[[float, float, Callable[[], float]], tuple[float, ...]]

_QUEUE_ENTRIES = 500  # bytes


class TwoEndsStrategy(Strategy):
    """A heuristic search from the start and from the goals. It runs on the python engine."""

    informed = True
    honours_costs = True
    tells_tracer = True

    def unsuited(self, puzzle: Puzzle[Any]) -> str | None:
        return puzzle.why_not_backward


class Side:
    """The search from one end. A cheaper way to a state reopens it."""

    def __init__(self, backward: bool) -> None:
        self.backward = backward
        #: By key, the cheapest way to each state: its cost and its path.
        self.ways: dict[Any, tuple[Any, Node]] = {}
        #: The frontier: for each key, the age of its entry. The heaps hold older entries too.
        self.open: dict[Any, int] = {}
        self._ages = count()
        self._by_priority: list[Any] = []
        self._by_f: list[Any] = []
        self._by_g: list[Any] = []

    def push(self, key: Any, node: Node, g: float, h: float, priority: tuple[float, ...]) -> None:
        self.ways[key], self.open[key] = (g, node), (age := next(self._ages))
        heappush(self._by_priority, (priority, age, key))
        heappush(self._by_f, (g + h, age, key))
        heappush(self._by_g, (g, age, key))

    def pop(self) -> tuple[Any, Node]:
        key = self._top(self._by_priority)[2]
        del self.open[key]
        return self.ways[key]

    def least_priority(self) -> tuple[float, ...]:
        return tuple(self._top(self._by_priority)[0])

    def least_f(self) -> Any:
        return self._top(self._by_f)[0]

    def least_g(self) -> Any:
        return self._top(self._by_g)[0]

    def _top(self, heap: list[Any]) -> Any:
        while self.open.get(heap[0][2]) != heap[0][1]:
            heappop(heap)
        return heap[0]


class TwoEnds:
    """Both sides. A strategy says which to `expand`, until it has `proven` the best meeting."""

    def __init__(
        self, puzzle: Puzzle[Any], start: Any, context: Context, priority: Priority
    ) -> None:
        self._graph, self._context, self._priority = Graph(puzzle), context, priority
        self._size = footprint(start, self._graph.key) + _QUEUE_ENTRIES
        to_goal, to_start, self.consistent = both_ways(puzzle, start, context)
        self._heuristics = to_goal, to_start
        self._whole, self._least_cost = whole_costs(puzzle), least_cost(puzzle)
        self.sides = forward, backward = Side(False), Side(True)
        self._best = math.inf  # the cost of the cheapest solution so far
        self._meeting: Any = None  # the key at which its halves meet
        if not to_goal.rules_out(start):
            self._reach(forward, (start, None, None), 0)
            for number, goal in enumerate(puzzle.goals, 1):
                self._reach(backward, (goal, None, None), 0)
                if number % 256 == 0:  # there may be millions
                    context.require(number * self._size, "listing the goals")
                    context.report("listing the goals", 0, number)

    def expand(self, side: Side) -> None:
        """Expand the state that is first in the frontier of `side`."""
        graph, context, (spent, node) = self._graph, self._context, side.pop()
        steps = [*(graph.steps_back if side.backward else graph.steps)(node[0])]
        context.expand(len(steps), sum(len(each.ways) for each in self.sides) * self._size)
        if context.tracer:
            context.tracer.expand(node[0], backward=side.backward)
        for name, state, cost in steps:
            self._reach(side, (state, name, node), spent + any_cost(name, cost))

    def _reach(self, side: Side, node: Node, g: float) -> None:
        """Open a state if this is the cheapest way to it so far, and see if the sides meet."""
        state, name, parent = node
        key = self._graph.key(state) if self._graph.key else state
        if key in side.ways and g >= side.ways[key][0]:
            return
        ahead, behind = self._heuristics[side.backward], self._heuristics[not side.backward]
        priority = self._priority(g, h := ahead(state), lambda: behind(state))
        side.push(key, node, g, h, priority)
        if tracer := self._context.tracer:
            link = None if name is None else (name, parent[0])
            tracer.open(state, g, h, link, priority, backward=side.backward)
        if (other := self.sides[not side.backward].ways.get(key)) and g + other[0] < self._best:
            self._best, self._meeting = g + other[0], key

    def proven(self, bound: float) -> bool:
        """Whether the best meeting is cheapest, if a cheaper solution costs at least `bound`.

        Such a solution passes through both frontiers, a move apart, which gives three more bounds.
        """
        forward, backward = self.sides
        across = forward.least_g() + self._least_cost + backward.least_g()
        bound = max(bound, across, forward.least_f(), backward.least_f())
        bound = math.ceil(bound) if self._whole else bound
        self._context.reach(min(bound, self._best))
        return self._best <= bound

    def result(self) -> Result:
        """The answer, once the best meeting is proven or a side has run out of states."""
        if self._best == math.inf:
            return self._context.unsolvable()
        self._context.reach(self._best)
        there, back = (side.ways[self._meeting][1] for side in self.sides)
        return self._context.solved(moves_to(there) + self._graph.follow(there[0], back))
