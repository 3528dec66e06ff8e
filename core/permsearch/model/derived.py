"""The owner of what is derived from a puzzle. It lives as long as the puzzle does.

Small things are simply remembered. Large ones, such as tables, are `Kept`: all that the process
keeps, for every puzzle and variant, counts against the memory limit of whichever search is running.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from functools import wraps
from time import monotonic
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from permsearch.model.context import Context
    from permsearch.model.puzzle import Puzzle

P = ParamSpec("P")
T = TypeVar("T")
AnyPuzzle = TypeVar("AnyPuzzle", bound="Puzzle[Any]")

_kept: WeakValueDictionary[int, Kept[Any]] = WeakValueDictionary()


class Derived:
    """One puzzle's derived values. They stay behind when it is copied or sent to a process."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Derived, ()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value under `key`, made if there is none. Of threads that race, the first wins."""
        if key not in self._values:
            self._values.setdefault(key, make())
        value: T = self._values[key]
        return value


def derived(
    function: Callable[Concatenate[AnyPuzzle, P], T],
) -> Callable[Concatenate[AnyPuzzle, P], T]:
    """Work out `function` once for each puzzle and each set of further arguments."""

    @wraps(function)
    def remembered(puzzle: AnyPuzzle, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = function, args, *kwargs.items()
        return puzzle._derived.get(key, lambda: function(puzzle, *args, **kwargs))

    return remembered


class Kept(Generic[T]):
    """A place for one large value, which is emptied when a search needs its memory."""

    def __init__(self) -> None:
        self.value: T | None = None
        self.size = 0
        self.last_used = 0.0

    def use(self, context: Context) -> T | None:
        """The value, if it is still here. It stays for as long as the query of `context` runs."""
        self.last_used = monotonic()
        context.in_use.add(self)
        return self.value

    def keep(self, value: T, size: int, context: Context) -> T:
        """Hold `value`, which takes `size` bytes."""
        self.value, self.size, _kept[id(self)] = value, size, self
        self.use(context)
        return value

    def drop(self) -> None:
        """Let go of the value."""
        self.value, self.size = None, 0


def make_room(room: int, in_use: Collection[Kept[Any]]) -> None:
    """Drop the values that have been idle longest, until the idle ones fit in `room` bytes."""
    places = (reference() for reference in _kept.valuerefs())
    idle = [place for place in places if place and place not in in_use]
    for place in sorted(idle, key=lambda place: -place.last_used):
        room -= place.size
        if room < 0:
            place.drop()
