"""The interface of an estimate of the distance to a goal, and the choice of one by name."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from numbers import Real
from typing import TYPE_CHECKING, Any

from attrs import frozen

from permsearch.model.costs import whole_costs
from permsearch.model.errors import InputError, PermsearchError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from permsearch.model.context import Context
    from permsearch.model.puzzle import Puzzle

#: An estimate that is only so far above a whole number, as 6 * 0.1 * 5 is, is not rounded up.
NOISE = 1e-4  # some units in the last place of a 32-bit float near 100


class Heuristic(ABC):
    """An estimate of what solving a state of one puzzle costs. Calling it gives the estimate."""

    name: str = ""
    #: Whether it never overestimates. Only then can it prove a solution shortest.
    admissible: bool = True
    #: The bytes of its tables. Whoever makes one with tables keeps it, within the memory limit.
    size: int = 0
    #: If it is made of pattern databases: the pieces that each follows.
    pieces: tuple[str, ...] = ()
    #: If it is a sum of terms, which kernels evaluate as they go: the puzzle that it was made for.
    terms_of: Puzzle[Any] | None = None
    #: Whether `of_all` is much quicker than a call for each state.
    prefers_batches: bool = False

    @abstractmethod
    def __call__(self, state: Any) -> Any:
        """The estimate: a whole number, unless costs are fractions or it is not admissible."""

    def of_all(self, states: Any) -> Any:
        """The estimates for an array [state, slot], as an array or a list."""
        return [self(tuple(state)) for state in states.tolist()]

    def rules_out(self, start: Any) -> bool:
        """Whether it proves `start` unsolvable. If so, it has no estimate for it."""
        return False

    @property
    def compiled_databases(self) -> Any:
        """Its pattern databases as the arrays that a kernel takes, or None if it has none."""
        return None


class FunctionHeuristic(Heuristic):
    """A function of the state, whose values are checked.

    Where all costs are `whole` numbers, a lower bound stays one if it is rounded up, and so it is.
    """

    def __init__(
        self, name: str, function: Callable[[Any], Any], admissible: bool = True, whole: bool = True
    ) -> None:
        self.name, self.function, self.admissible = name, function, admissible
        self.rounded = admissible and whole

    def __call__(self, state: Any) -> Any:
        value = self.function(state)
        if type(value) is int and value >= 0:
            return value
        real = type(value) is float or isinstance(value, Real)
        if not real or not 0 <= value < math.inf:
            raise PermsearchError(
                f"the heuristic {self.name} gave {value!r}, not a finite number of at least 0"
            )
        if hasattr(value, "item"):  # a NumPy number, whose sums could overflow
            value = value.item()
        return math.ceil(value - NOISE) if self.rounded else value


class BatchedHeuristic(FunctionHeuristic):
    """A function from an array [state, slot] to a vector, such as a learned model.

    If it is not admissible, its values may be negative, as a model's often are near the goal.
    """

    prefers_batches = True

    def __call__(self, state: Any) -> Any:
        return self.of_all([state])[0].item()

    def of_all(self, states: NDArray[Any] | list[Any]) -> NDArray[Any]:
        import numpy as np

        try:
            rows = np.asarray(states)
        except ValueError:  # they differ in length
            rows = np.empty(0)
        if rows.ndim != 2 or rows.dtype.kind not in "biuf":
            raise InputError(
                f"the heuristic {self.name} is batched, so states must be equally long tuples of "
                f"numbers, unlike {states[0]!r}"
            )
        values = np.asarray(self.function(rows.astype(np.result_type(rows, np.int64))))
        if values.shape not in [(len(rows),), (len(rows), 1)] or values.dtype.kind not in "biuf":
            raise PermsearchError(
                f"the heuristic {self.name} is batched, and must give one number for each of "
                f"{len(rows):,} states, but gave {values.dtype} of shape {values.shape}"
            )
        values = values.astype(float).reshape(-1)
        if (bad := ~np.isfinite(values) | (self.admissible & (values < 0))).any():
            raise PermsearchError(
                f"the heuristic {self.name} gave {values[bad][0]}, not a finite number"
                + " of at least 0" * self.admissible
            )
        return np.ceil(values - NOISE).astype(np.int64) if self.rounded else values


def from_function(
    name: str, function: Callable[[Any], Any], puzzle: Puzzle[Any], admissible: bool = True
) -> FunctionHeuristic:
    """A user's function as a heuristic for `puzzle`. It may be marked `batched`."""
    kind = BatchedHeuristic if getattr(function, "batched", False) else FunctionHeuristic
    return kind(name, function, admissible, whole_costs(puzzle))


NO_HEURISTIC = FunctionHeuristic("none", lambda _: 0)


@frozen
class ChosenHeuristic:
    """A heuristic that the user asked for: a factory, and the parameters to call it with."""

    name: str
    factory: Callable[..., Any]
    parameters: tuple[tuple[str, Any], ...] = ()

    def __call__(self, puzzle: Puzzle[Any], context: Context) -> Heuristic:
        """The heuristic for `puzzle`, which is made once."""
        key = ChosenHeuristic, whole_costs(puzzle)  # which changes if a search meets a cost
        made: dict[ChosenHeuristic, Heuristic] = puzzle._derived.get(key, dict)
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
        if not isinstance(made, Heuristic) or getattr(made, "batched", False):
            return from_function(self.name, made, puzzle, getattr(made, "admissible", False))
        if made.terms_of and made.terms_of is not puzzle:
            raise InputError(
                f"the heuristic {self.name} gave the terms of another puzzle: make them for the "
                "one that its factory is given"
            )
        if not made.name:
            made = copy(made)
            made.name = self.name
        return made
