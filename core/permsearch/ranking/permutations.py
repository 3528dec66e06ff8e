"""Orders of distinct items."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from math import factorial, perm
from typing import Any

from permsearch.groups.permutations import parity
from permsearch.model.errors import InputError
from permsearch.model.ranks import Array
from permsearch.ranking.base import RowRanker, alphabet, described, whole


class KOfNRanker(RowRanker):
    """Ordered choices of `k` of the items, in lexicographic order."""

    def __init__(self, items: int | Iterable[Any], k: int) -> None:
        items, k = alphabet(items), whole(k, "k")
        if k > len(items):
            raise InputError(f"cannot choose {k} of {len(items)} items")
        choice = "a permutation" if k == len(items) else f"an ordered choice of {k}"
        super().__init__(items, k, perm(len(items), k), f"{choice} of {described(items)}")

    def _rank(self, numbers: list[int]) -> int | None:
        """Each digit counts the unused items below the one chosen: the Lehmer code."""
        index, unused = 0, len(self.items)
        taken: list[int] = []
        for number in numbers:
            below = bisect_left(taken, number)
            if below < len(taken) and taken[below] == number:
                return None
            taken.insert(below, number)
            index = index * unused + number - below
            unused -= 1
        return index

    def _unrank(self, index: int) -> Sequence[int]:
        digits, count = [0] * self.width, len(self.items)
        for place in reversed(range(self.width)):
            index, digits[place] = divmod(index, count - place)
        if count <= 64 * self.width:
            return list(map(list(range(count)).pop, digits))
        # Too many items to list: from the right, each choice pushes the later ones past itself.
        for place in reversed(range(self.width)):
            digits[place + 1 :] = [d + (d >= digits[place]) for d in digits[place + 1 :]]
        return digits

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        from permsearch.ranking.ranks_kernel import rank_choices

        return rank_choices(rows, len(self.items), ranks)

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        from permsearch.ranking.ranks_kernel import unrank_choices

        unrank_choices(ranks, len(self.items), rows)


class CantorRanker(KOfNRanker):
    """All permutations of the items, in lexicographic order."""

    def __init__(self, items: int | Iterable[Any]) -> None:
        ordered = alphabet(items)
        super().__init__(len(ordered) if isinstance(ordered, range) else ordered, len(ordered))


class EvenRanker(RowRanker):
    """The even permutations of the sorted items, in lexicographic order.

    Cantor ranks 2r and 2r + 1 differ by a swap of the last two items, so one of them is even.
    """

    def __init__(self, items: int | Iterable[Any]) -> None:
        items = alphabet(items)
        self._all = CantorRanker(len(items))
        size = max(1, self._all.size // 2)
        super().__init__(items, len(items), size, f"an even permutation of {described(items)}")

    def _rank(self, numbers: list[int]) -> int | None:
        index = self._all._rank(numbers)
        return None if index is None or parity(numbers) else index // 2

    def _unrank(self, index: int) -> Sequence[int]:
        numbers = list(self._all._unrank(2 * index))
        if parity(numbers):
            numbers[-2:] = numbers[-1], numbers[-2]
        return numbers

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        from permsearch.ranking.ranks_kernel import odd_rows

        foreign = self._all._rank_rows(rows, ranks)
        odd = odd_rows(rows if foreign < 0 else rows[:foreign])
        ranks //= 2
        return int(odd.argmax()) if odd.any() else foreign

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        from permsearch.ranking.ranks_kernel import odd_rows

        self._all._unrank_rows(2 * ranks, rows)
        odd = odd_rows(rows)
        rows[odd, -2:] = rows[odd, -2:][:, ::-1]


class MyrvoldRuskeyRanker(RowRanker):
    """All permutations of the items, by a linear number of swaps. The order is not lexicographic.

    Each digit of the rank, lowest first, names the place that swaps with the last open one.
    """

    def __init__(self, items: int | Iterable[Any]) -> None:
        items = alphabet(items)
        size = factorial(len(items))
        super().__init__(items, len(items), size, f"a permutation of {described(items)}")

    def _rank(self, numbers: list[int]) -> int | None:
        place_of = {number: place for place, number in enumerate(numbers)}
        if len(place_of) < self.width:
            return None
        index, weight = 0, 1
        for last in reversed(range(self.width)):
            digit, place = numbers[last], place_of[last]
            numbers[place], place_of[digit] = digit, place
            index += digit * weight
            weight *= last + 1
        return index

    def _unrank(self, index: int) -> Sequence[int]:
        numbers = list(range(self.width))
        for last in reversed(range(self.width)):
            index, place = divmod(index, last + 1)
            numbers[last], numbers[place] = numbers[place], numbers[last]
        return numbers

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        from permsearch.ranking.ranks_kernel import rank_swaps

        return rank_swaps(rows, ranks)

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        from permsearch.ranking.ranks_kernel import unrank_swaps

        unrank_swaps(ranks, rows)
