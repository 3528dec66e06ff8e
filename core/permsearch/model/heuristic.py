"""The interface of an estimate of the distance to a goal, and the choice of one by name."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from numbers import Real
from typing import TYPE_CHECKING, Any

from attrs import frozen

from permsearch.model.errors import InputError, PermsearchError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from permsearch.model.context import Context
    from permsearch.model.puzzle import Puzzle


class Heuristic(ABC):
    """An estimate of what solving a state of one puzzle costs. Calling it gives the estimate."""

    name: str = ""
    #: Whether it never overestimates. Only then can it prove a solution shortest.
    admissible: bool = True
    #: The bytes of its tables. Whoever makes one with tables keeps it, within the memory limit.
    size: int = 0
    #: If it is a sum of terms, which kernels evaluate as they go: the puzzle that it was made for.
    terms_of: Puzzle[Any] | None = None

    @abstractmethod
    def __call__(self, state: Any) -> int: ...

    def of_all(self, states: NDArray[Any]) -> NDArray[Any] | list[int]:
        """The estimates for an array [state, slot] of a puzzle that is given as data."""
        return [self(tuple(state)) for state in states.tolist()]

    def rules_out(self, start: Any) -> bool:
        """Whether it proves `start` unsolvable. If so, it has no estimate for it."""
        return False

    @property
    def compiled_databases(self) -> Any:
        """Its pattern databases as the arrays that a kernel takes, or None if it has none."""
        return None


class FunctionHeuristic(Heuristic):
    """A function of the state, whose values are checked and rounded up."""

    def __init__(self, name: str, function: Callable[[Any], Any], admissible: bool = True) -> None:
        self.name, self._function, self.admissible = name, function, admissible

    def __call__(self, state: Any) -> int:
        value = self._function(state)
        if type(value) is int and value >= 0:
            return value
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise PermsearchError(
                f"the heuristic {self.name} gave {value!r}, not a finite number of at least 0"
            )
        return math.ceil(float(value))


NO_HEURISTIC = FunctionHeuristic("none", lambda _: 0)


@frozen
class ChosenHeuristic:
    """A heuristic that the user asked for: a factory, and the parameters to call it with."""

    name: str
    factory: Callable[..., Any]
    parameters: tuple[tuple[str, Any], ...] = ()

    def __call__(self, puzzle: Puzzle[Any], context: Context) -> Heuristic:
        """The heuristic for `puzzle`, which is made once."""
        made: dict[ChosenHeuristic, Heuristic] = puzzle._derived.get(ChosenHeuristic, dict)
        heuristic = made.get(self) or self._make(puzzle, context)
        if not heuristic.size:
            made[self] = heuristic
        return heuristic

    def _make(self, puzzle: Puzzle[Any], context: Context) -> Heuristic:
        try:
            made = self.factory(puzzle, context, **dict(self.parameters))
        except ValueError as error:
            raise InputError(
                f"the heuristic {self.name} cannot serve {puzzle.name}: {error}"
            ) from error
        if not callable(made):
            raise PermsearchError(
                f"the heuristic {self.name} gave {type(made).__name__}, not a Heuristic or a "
                "function of the state"
            )
        if not isinstance(made, Heuristic):
            return FunctionHeuristic(self.name, made, getattr(made, "admissible", False))
        if made.terms_of and made.terms_of is not puzzle:
            raise InputError(
                f"the heuristic {self.name} gave the terms of another puzzle: make them for the "
                "one that its factory is given"
            )
        if not made.name:
            made = copy(made)
            made.name = self.name
        return made
