"""What all rankers share: the checks on ranks and states, one at a time and in batches."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from permsearch.model.errors import InputError
from permsearch.model.interfaces import Ranker
from permsearch.model.ranks import (
    WORD,
    Array,
    checked_rank,
    checked_ranks,
    rank_each,
    require_64_bits,
    shown,
    signed,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Row = tuple[Any, ...]


def whole(value: Any, what: str, least: int = 0) -> int:
    """`value` as an integer of at least `least`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be an integer, not {value!r}") from None
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {shown(number)}")
    return number


def alphabet(items: int | Iterable[Any], repeats: bool = False) -> Sequence[Any]:
    """The sorted items, where a number n stands for 0 to n - 1."""
    if not isinstance(items, Iterable):
        count = whole(items, "the number of items")
        if count >= WORD // 2:
            raise InputError(f"the number of items must be below 2**63, not {shown(count)}")
        return range(count)
    try:
        ordered = sorted(items)
        distinct = len(set(ordered)) == len(ordered)
    except TypeError:
        raise InputError("the items must be hashable, and comparable with each other") from None
    if not distinct and not repeats:
        raise InputError("the items must be distinct: MultisetRanker takes repeated ones")
    return ordered


def as_matrix(states: ArrayLike, width: int) -> Array:
    """A batch of states as an array, checked to have `width` columns."""
    import numpy as np

    wanted = f"a batch of states is a 2-D array with {width} columns"
    try:
        given = np.asarray(states)
    except ValueError:
        raise InputError(f"{wanted}, but these rows differ in length") from None
    if given.shape == (0,):
        return np.zeros((0, width), np.int64)
    if given.ndim != 2 or given.shape[1] != width:
        raise InputError(f"{wanted}, not one of shape {given.shape}")
    return given


class RowRanker(Ranker[Row]):
    """A ranker of tuples of `width` entries, each one of the sorted `items`.

    Subclasses see only the items' numbers, and only ranks that are in range.
    """

    def __init__(self, items: Sequence[Any], width: int, size: int, domain: str) -> None:
        self.items, self.width, self.size, self._domain = items, width, size, domain

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._domain}>"

    @abstractmethod
    def _rank(self, numbers: list[int]) -> int | None:
        """The rank, or None for a foreign state."""

    @abstractmethod
    def _unrank(self, index: int) -> Sequence[int]: ...

    @abstractmethod
    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        """Fill uint64 `ranks` from int64 `rows`. Returns the first foreign row, or -1."""

    @abstractmethod
    def _unrank_rows(self, ranks: Array, rows: Array) -> None: ...

    def rank(self, state: Iterable[Any]) -> int:
        """The number of `state`. Raises InputError if it is outside the domain."""
        try:
            state = tuple(state)
            numbers = self._numbers(state)
        except (TypeError, KeyError):
            numbers = None
        index = None if numbers is None or len(numbers) != self.width else self._rank(numbers)
        if index is None:
            raise self._foreign(state)
        return index

    def unrank(self, index: int) -> Row:
        """The state with that number. Raises InputError if there is none."""
        numbers = self._unrank(checked_rank(index, self.size))
        plain = isinstance(self.items, range)
        return tuple(numbers if plain else map(self.items.__getitem__, numbers))

    def rank_many(self, states: ArrayLike) -> Array:
        """The rank of each row of a 2-D array."""
        import numpy as np

        require_64_bits(self.size)
        given = as_matrix(states, self.width)
        rows, known = self._number_rows(given)
        if not known.all():
            foreign = int(np.argmin(known.all(axis=1)))
        elif self.size == WORD:  # the ranks fit 64 bits, but the kernels need the size to fit too
            return rank_each(self, given)
        else:
            ranks = np.zeros(len(rows), np.uint64)
            foreign = self._rank_rows(rows, ranks) if len(rows) else -1
            if foreign < 0:
                return signed(ranks, self.size)
        raise InputError(f"row {foreign}: {self._foreign(tuple(given[foreign].tolist()))}")

    def unrank_many(self, indices: ArrayLike) -> Array:
        """A 2-D array with the state of each rank as a row."""
        import numpy as np

        ranks = checked_ranks(indices, self.size)
        rows = np.zeros((len(ranks), self.width), np.int64)
        if self.size == WORD:
            for row, index in zip(rows, ranks.tolist(), strict=True):
                row[:] = self._unrank(index)
        elif len(ranks):
            self._unrank_rows(ranks, rows)
        return rows if isinstance(self.items, range) else self._item_array[rows]

    @cached_property
    def _number_of(self) -> dict[Any, int]:
        return {item: number for number, item in enumerate(self.items)}

    @cached_property
    def _item_array(self) -> Array:
        import numpy as np

        array = np.array(self.items)
        if array.ndim != 1 or array.tolist() != list(self.items):
            raise InputError("batches need items that NumPy holds exactly: numbers or strings")
        return array

    def _numbers(self, state: Row) -> list[int] | None:
        if not isinstance(self.items, range):
            return list(map(self._number_of.__getitem__, state))
        numbers = list(map(operator.index, state))
        inside = not numbers or (min(numbers) >= 0 and max(numbers) < self.items.stop)
        return numbers if inside else None

    def _number_rows(self, given: Array) -> tuple[Array, Array]:
        """The number of each entry, and whether it is an item at all."""
        import numpy as np

        if not given.size:
            return np.zeros(given.shape, np.int64), np.ones(given.shape, bool)
        if isinstance(self.items, range):
            if given.dtype.kind not in "iu":
                raise InputError(f"a batch of states holds integers, not {given.dtype}")
            return np.array(given, np.int64, order="C"), (given >= 0) & (given < self.items.stop)
        try:
            rows = np.searchsorted(self._item_array, given).clip(max=len(self.items) - 1)
        except TypeError:
            raise InputError(f"a batch of {given.dtype} does not hold these items") from None
        return np.ascontiguousarray(rows, np.int64), self._item_array[rows] == given

    def _foreign(self, state: Any) -> InputError:
        text = repr(state)
        return InputError(
            f"{text if len(text) < 200 else text[:200] + '...'} is not {self._domain}"
        )


def described(items: Sequence[Any]) -> str:
    """Sorted items as a message names them."""
    if isinstance(items, range):
        return f"the numbers below {items.stop}"
    return " ".join(map(str, items[:20])) + " ..." * (len(items) > 20) or "nothing"
