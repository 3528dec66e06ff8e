"""The depth-first walk that `iddfs` and `idastar` share on the python engine."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import any_cost
from permsearch.model.graph import Graph
from permsearch.model.puzzle import Puzzle
from permsearch.tables.tree import footprint


class DepthFirst:
    """A depth-first walk over the paths from `start` that repeat no state.

    Iterating gives each path's last state and its cost. The walk goes below that state only if the
    loop calls `expand`. It keeps its own stack, since a path may be thousands of moves long.

    No bound on the cost limits the paths among free moves. So the walk remembers the states that
    free moves lead to, and enters one again only at a lower cost.
    """

    def __init__(
        self,
        puzzle: Puzzle[Any],
        start: Any,
        context: Context,
        bound: float,
        heuristic: Callable[[Any], float | None] = lambda _: None,
    ) -> None:
        """`bound` and `heuristic` are those that the loop cuts by. Only a trace needs them."""
        self._graph, self._context = Graph(puzzle), context
        self._state_bytes = footprint(start, self._graph.key)
        self._current = "", start, 0  # the last move, the state that it led to, and the path's cost
        self._key: Any = None  # of the current state
        self._ancestors: dict[Any, str] = {}  # in order: each key, and the move that led to it
        self._untried = [iter([self._current])]  # for each depth
        self._freely_reached: dict[Any, Any] = {}  # for each key, the least cost
        self._tracer, self._estimate = context.tracer, heuristic
        if self._tracer:
            self._tracer.restart(bound)
            self._tracer.open(start, 0, heuristic(start))

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        key_of, tracer = self._graph.key, self._tracer
        while self._untried:
            if (step := next(self._untried[-1], None)) is None:
                self._untried.pop()
                if self._ancestors:
                    self._ancestors.popitem()
            elif (key := key_of(step[1]) if key_of else step[1]) not in self._ancestors:
                self._current, self._key = step, key
                yield step[1:]
                if tracer and key not in self._ancestors:  # the loop did not expand it
                    tracer.drop(step[1])

    def expand(self) -> None:
        """Visit the children of the current state next."""
        name, state, spent = self._current
        self._ancestors[self._key] = name
        steps = [
            (move, child, spent + cost)
            for move, child, cost in self._graph.steps(state)
            if 0 < cost < math.inf or self._enters_freely(child, spent + any_cost(move, cost))
        ]
        held = len(self._ancestors) * len(steps) + len(self._freely_reached)
        self._context.expand(len(steps), held * self._state_bytes)
        self._untried.append(iter(steps))
        if tracer := self._tracer:
            tracer.expand(state)
            for move, child, g in reversed(steps):
                if (self._graph.key(child) if self._graph.key else child) not in self._ancestors:
                    tracer.open(child, g, self._estimate(child), (move, state), first=True)

    def _enters_freely(self, state: Any, cost: Any) -> bool:
        key = self._graph.key(state) if self._graph.key else state
        if cost >= self._freely_reached.get(key, math.inf):
            return False
        self._freely_reached[key] = cost
        return True

    def moves(self) -> list[str]:
        """The names of the moves from the start to the current state."""
        return [*self._ancestors.values(), self._current[0]][1:]
