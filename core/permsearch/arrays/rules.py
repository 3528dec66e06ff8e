"""A rule over arrays, called as it is in Python. Here its faults become messages."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from inspect import isgeneratorfunction
from numbers import Integral
from pathlib import Path
from traceback import extract_tb
from typing import Any

import numpy as np
from attrs import field, frozen

from permsearch.model.costs import any_cost
from permsearch.model.errors import InputError, PermsearchError
from permsearch.tables.numbering.numberings import Key

Slots = tuple[int, ...]


def _settled(value: Any) -> Any:
    """An argument as both engines get it: a list of numbers is an array, and an array a copy.

    The copy cannot be written, since threads share it and a stored table is named by it.
    """
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_settled, value))
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | range | np.ndarray):
        with suppress(ValueError):  # rows of different lengths
            array = np.array(value, order="C")
            if not array.size and not isinstance(value, np.ndarray):
                array = array.astype(np.int64)
            if array.dtype.kind in "biuf":
                array.flags.writeable = False
                return array
    return value


@frozen(eq=False, slots=False)
class ArrayRules:
    """The moves of a puzzle whose slot i holds `range(values[i])`."""

    apply: Callable[..., Any]
    cost: Callable[..., Any] | None
    names: tuple[str, ...]
    values: Slots
    args: tuple[Any, ...] = field(converter=_settled)

    @cached_property
    def yields(self) -> bool:
        """Whether `apply` makes all of a state's children in one call."""
        return isgeneratorfunction(getattr(self.apply, "py_func", self.apply))

    @cached_property
    def key(self) -> Key:
        """How a state is packed."""
        return Key.holding(self.values)

    def steps(self, state: Slots) -> list[tuple[Any, ...]]:
        """The name and the child of each legal move, and its cost if there are costs."""
        steps: list[tuple[Any, ...]] = []
        try:
            for move, child in self._all_moves(state) if self.yields else self._each_move(state):
                name = self.names[move]
                if fault := self.fault(child):
                    raise InputError(f"move {name} leads from {state} to {child}, where {fault}")
                if self.cost:
                    cost = self.cost(np.array(state, np.int64), move, *self.args)
                    steps.append((name, child, any_cost(name, _plain(cost))))
                else:
                    steps.append((name, child))
        except Exception as error:
            raise _explained(error, state) from error
        return steps

    def _each_move(self, state: Slots) -> Iterator[tuple[int, Slots]]:
        array, apply, args = np.array(state, np.int64), self.apply, self.args
        for move, name in enumerate(self.names):
            if legal := apply(child := array.copy(), move, *args):
                yield move, tuple(child.tolist())
            elif legal is None:
                raise InputError(
                    f"the rule gave None for move {name} at {state}: return True if a move is "
                    "legal, and False if not"
                )

    def _all_moves(self, state: Slots) -> Iterator[tuple[int, Slots]]:
        array, met = np.array(state, np.int64), set()
        for move in self.apply(child := array.copy(), *self.args):
            if not isinstance(move, Integral) or not 0 <= int(move) < len(self.names):
                raise InputError(
                    f"the rule yielded {_plain(move)!r:.60} at {state}: yield the number of a "
                    f"move, from 0 to {len(self.names) - 1}"
                )
            if move in met:
                raise InputError(f"the rule yielded move {self.names[move]} twice at {state}")
            met.add(move)
            yield int(move), tuple(child.tolist())
            child[:] = array

    def value(self, function: Callable[..., Any], state: Slots) -> Any:
        """What a goal test or a heuristic gives for `state`."""
        try:
            return _plain(function(np.array(state, np.int64), *self.args))
        except Exception as error:
            raise _explained(error, state) from error

    def fault(self, state: Slots) -> str | None:
        """Which slot holds a value that it may not, if any does."""
        if min(state) >= 0 and all(map(int.__lt__, state, self.values)):
            return None
        slot = next(n for n, value in enumerate(state) if not 0 <= value < self.values[n])
        return f"slot {slot} holds {state[slot]}, not a value from 0 to {self.values[slot] - 1}"


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _explained(error: Exception, state: Slots) -> Exception:
    """What a user's function has raised, with the state and the line of theirs."""
    if isinstance(error, PermsearchError | MemoryError):
        return error.with_traceback(None)
    ours = {Path(__file__).parent, Path(np.__file__).parent}
    frames = extract_tb(error.__traceback__)
    theirs = [each for each in frames if ours.isdisjoint(Path(each.filename).parents)]
    where = "".join(f" ({Path(f.filename).name} line {f.lineno})" for f in theirs[-1:])
    advice = ": `args` cannot be changed" if "read-only" in str(error) else ""
    who = theirs[-1].name if theirs else "a call of the puzzle's function"
    return InputError(f"{who}{where} raised {type(error).__name__} at {state}: {error}{advice}")
