"""The rankers that a puzzle's data implies."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING

from permsearch.permutation.pieces import Pieces
from permsearch.ranking.base import RowRanker
from permsearch.ranking.multisets import ArrangementRanker
from permsearch.ranking.permutations import CantorRanker

if TYPE_CHECKING:
    from permsearch.ranking.base import Array


def _orbit_ranker(pieces: Pieces, number: int) -> RowRanker:
    orbit, counts = pieces.orbits[number], pieces.counts[number]
    if orbit.modulus == 1 and len(counts) == orbit.size:
        return CantorRanker(orbit.size)
    values = range(len(counts) * orbit.modulus)
    return ArrangementRanker(values, counts, pieces.moduli[number], orbit.modulus, orbit.name)


class BoardRanker(RowRanker):
    """Every arrangement of the pieces, solvable or not, in the lexicographic order of states."""

    def __init__(self, pieces: Pieces) -> None:
        self._parts = [
            (_orbit_ranker(pieces, number), slice(span.start, span.stop))
            for number, span in enumerate(pieces.spans)
        ]
        super().__init__(
            range(max(len(part.items) for part, _ in self._parts)),
            pieces.slots,
            prod(part.size for part, _ in self._parts),
            "an arrangement of this puzzle's pieces",
        )

    def _rank(self, numbers: list[int]) -> int | None:
        index = 0
        for part, span in self._parts:
            values = numbers[span]
            digit = part._rank(values) if max(values) < len(part.items) else None
            if digit is None:
                return None
            index = index * part.size + digit
        return index

    def _unrank(self, index: int) -> Sequence[int]:
        numbers = [0] * self.width
        for part, span in reversed(self._parts):
            index, digit = divmod(index, part.size)
            numbers[span] = part._unrank(digit)
        return numbers

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        import numpy as np

        digits = np.zeros_like(ranks)
        for part, span in self._parts:
            values = np.ascontiguousarray(rows[:, span])
            if values.max() >= len(part.items):
                return int(values.max(axis=1).argmax())
            if (foreign := part._rank_rows(values, digits)) >= 0:
                return foreign
            ranks *= part.size
            ranks += digits
        return -1

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        import numpy as np

        for part, span in reversed(self._parts):
            ranks, digits = np.divmod(ranks, part.size)
            values = np.zeros((len(rows), part.width), np.int64)
            part._unrank_rows(digits, values)
            rows[:, span] = values
