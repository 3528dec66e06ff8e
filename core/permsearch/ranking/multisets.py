"""Orders of items that may repeat, and may twist."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from permsearch.groups.permutations import multinomial
from permsearch.model.ranks import Array
from permsearch.ranking.base import RowRanker, alphabet, described


class ArrangementRanker(RowRanker):
    """Rows of `label * stride + twist` in lexicographic order.

    Label `l` occurs `counts[l]` times, with a twist below `moduli[l]`. Of the rows that share a
    prefix, each piece not yet placed comes next in an equal share, split evenly among its twists.
    """

    def __init__(
        self,
        items: Sequence[Any],
        counts: Sequence[int],
        moduli: Sequence[int],
        stride: int,
        domain: str,
    ) -> None:
        self._counts, self._moduli, self._stride = counts, moduli, stride
        self._pool = [label for label, copies in enumerate(counts) for _ in range(copies)]
        size = multinomial(counts) * prod(map(pow, moduli, counts))
        super().__init__(items, len(self._pool), size, domain)

    def _rank(self, numbers: list[int]) -> int | None:
        index, rows, pool = 0, self.size, self._pool.copy()
        for number in numbers:
            label, twist = divmod(number, self._stride)
            below = bisect_left(pool, label)
            copies = bisect_right(pool, label, below) - below
            if not copies or twist >= self._moduli[label]:
                return None
            index += rows * below // len(pool)
            rows = rows * copies // (len(pool) * self._moduli[label])
            index += rows * twist
            del pool[below]
        return index

    def _unrank(self, index: int) -> Sequence[int]:
        numbers, rows, pool = [], self.size, self._pool.copy()
        while pool:
            label = pool[index * len(pool) // rows]
            below = bisect_left(pool, label)
            copies = bisect_right(pool, label, below) - below
            index -= rows * below // len(pool)
            rows = rows * copies // (len(pool) * self._moduli[label])
            twist, index = divmod(index, rows)
            numbers.append(label * self._stride + twist)
            del pool[below]
        return numbers

    def _arguments(self) -> tuple[Array, Array, int, Any]:
        import numpy as np

        counts, moduli = np.array(self._counts, np.uint64), np.array(self._moduli, np.uint64)
        return counts, moduli, self._stride, np.uint64(self.size)

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        from permsearch.ranking.ranks_kernel import rank_arrangements

        return rank_arrangements(rows, *self._arguments(), ranks)

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        from permsearch.ranking.ranks_kernel import unrank_arrangements

        unrank_arrangements(ranks, *self._arguments(), rows)


class MultisetRanker(ArrangementRanker):
    """The distinct orders of items that may repeat, in lexicographic order."""

    def __init__(self, items: Iterable[Any]) -> None:
        ordered = alphabet(items, repeats=True)
        copies = Counter(ordered)
        domain = f"an arrangement of {described(ordered)}"
        super().__init__(list(copies), list(copies.values()), [1] * len(copies), 1, domain)
