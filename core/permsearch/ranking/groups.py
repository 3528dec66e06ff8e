"""A perfect ranker for a permutation group, however much smaller it is than n!."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from permsearch.groups.action import Action
from permsearch.groups.budgets import LONGEST
from permsearch.groups.chain import Chain, least_work
from permsearch.groups.twisted import Twisted
from permsearch.model.errors import InputError, LimitError
from permsearch.model.ranks import Array
from permsearch.ranking.base import RowRanker, whole


def _permutation(given: Any, degree: int, what: str) -> tuple[int, ...]:
    if not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list of numbers, not {given!r}")
    numbers = tuple(whole(number, f"each entry of {what}") for number in given)
    if sorted(numbers) != list(range(degree)):
        raise InputError(f"{what} must hold each of the numbers 0 to {degree - 1} once")
    return numbers


class GroupRanker(RowRanker):
    """The arrangements that `generators` make of `start`, in lexicographic order.

    A generator acts by `new[i] = old[generator[i]]`. By default `start` is 0 to n - 1, so that the
    states are the elements of the group. With the base in slot order, each digit of a rank counts
    the smaller entries that the group could still have brought to that base slot.
    """

    def __init__(
        self, generators: Iterable[Sequence[int]], start: Sequence[int] | None = None
    ) -> None:
        rows = list(generators) if isinstance(generators, Iterable) else [generators]
        first = start if start is not None else rows[0] if rows else ()
        degree = len(first) if hasattr(first, "__len__") else 0
        moves = [_permutation(row, degree, f"generator {n}") for n, row in enumerate(rows)]
        self._start = _permutation(range(degree) if start is None else start, degree, "start")
        # The quotient's small chain proves the order, at which the full chain can stop.
        action = Action([Twisted(move, (0,) * degree) for move in moves], (1,) * degree)
        quotient = action.chain(LONGEST)
        order = action.order(quotient) if quotient else None
        stored = sum(len(track.slots) ** 2 // 2 for track in action.free)
        self._chain = Chain(moves, degree, order=order)
        if not order or least_work(stored, degree) > LONGEST or not self._chain.build(LONGEST):
            raise LimitError(f"this group on {degree} points is too large to rank")
        super().__init__(range(degree), degree, order, "a state that the generators reach")

    def _rank(self, numbers: list[int]) -> int | None:
        arrays = self._chain.arrays
        index, row = 0, arrays.pack(self._start)
        for level in self._chain.levels:
            wanted = numbers[level.point]
            representative = level.representatives.get(row.index(wanted))
            if representative is None:
                return None
            smaller = sum([row[point] < wanted for point in level.representatives])
            index = index * len(level.representatives) + smaller
            row = arrays.gather(representative, row)
        return index if row == arrays.pack(numbers) else None

    def _unrank(self, index: int) -> Sequence[int]:
        arrays = self._chain.arrays
        weight, row = self.size, arrays.pack(self._start)
        for level in self._chain.levels:
            weight //= len(level.representatives)
            digit, index = divmod(index, weight)
            point = sorted(level.representatives, key=row.__getitem__)[digit]
            row = arrays.gather(level.representatives[point], row)
        return tuple(row[: self.width])

    @cached_property
    def _tables(self) -> Any:
        import numpy as np

        from permsearch.ranking.ranks_kernel import Transversals

        levels = self._chain.levels
        rows = [list(row[: self.width]) for lv in levels for row in lv.representatives.values()]
        return Transversals(
            np.array(self._start, np.int64),
            np.array([level.point for level in levels], np.int64),
            np.array([0, *accumulate(len(level.representatives) for level in levels)], np.int64),
            np.array(rows, np.int32).reshape(len(rows), self.width),
        )

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        from permsearch.ranking.ranks_kernel import rank_elements

        return rank_elements(rows, self._tables, ranks)

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        from permsearch.ranking.ranks_kernel import unrank_elements

        unrank_elements(ranks, self._tables, rows)
