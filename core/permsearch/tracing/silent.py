"""Tracing a strategy that tells nothing, by the questions that it asks its puzzle."""

import math
from collections.abc import Callable
from typing import Any

from permsearch.model.puzzle import Puzzle
from permsearch.tracing.tracer import Tracer


class Overheard:
    """Stands in for a puzzle. A call of `successors` or `predecessors` counts as an expansion.

    A state's g is the cost of the cheapest way to it that the strategy has been shown. Which
    states the strategy keeps, and in what order, cannot be seen from here.
    """

    def __init__(
        self,
        puzzle: Puzzle[Any],
        start: Any,
        heuristic: Callable[[Any], float] | None,
        tracer: Tracer,
    ) -> None:
        self.__puzzle, self.__heuristic, self.__tracer = puzzle, heuristic, tracer
        #: By direction and state: g, and the move and state that it was found by.
        self.__ways: dict[tuple[bool, Any], tuple[float, tuple[str, Any] | None]] = {}
        self.__waiting: set[tuple[bool, Any]] = set()
        tracer.knows_frontier = False
        self.__open(start, 0, None, False)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__puzzle)  # for the strategy's `isinstance`

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__puzzle, name)

    def successors(self, state: Any) -> Any:
        return self.__expand(state, self.__puzzle.successors(state), False)

    def predecessors(self, state: Any) -> Any:
        return self.__expand(state, self.__puzzle.predecessors(state), True)

    def __expand(self, state: Any, neighbours: Any, backward: bool) -> Any:
        if not self.__tracer:
            return neighbours
        g, link = self.__ways.get((backward, state), (0, None))
        if (backward, state) not in self.__waiting:  # a goal, or a state that is expanded again
            self.__open(state, g, link, backward)
        self.__waiting.remove((backward, state))
        self.__tracer.expand(state, backward=backward)
        for name, other in neighbours:
            cost = g + self.__puzzle.move_cost(other if backward else state, name)
            if cost < self.__ways.get((backward, other), (math.inf,))[0]:
                self.__open(other, cost, (name, state), backward)
        return neighbours

    def __open(self, state: Any, g: float, link: tuple[str, Any] | None, backward: bool) -> None:
        self.__ways[backward, state] = g, link
        self.__waiting.add((backward, state))
        h = self.__heuristic(state) if self.__heuristic and not backward else None
        self.__tracer.open(state, g, h, link, backward=backward)
