"""Independent coordinates, the first of which counts most."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

from permsearch.model.errors import InputError
from permsearch.model.interfaces import Ranker
from permsearch.model.ranks import WORD, checked_rank, checked_ranks, require_64_bits, shown, signed
from permsearch.ranking.base import Row, RowRanker, whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from permsearch.model.ranks import Array


def _join(digits: Iterable[Any], radices: Sequence[int], index: Any = 0) -> Any:
    """Horner's rule, on integers or on uint64 vectors.

    A radix of 2**64 does not fit a vector, but then all the others are 1.
    """
    wide = not isinstance(index, int)
    for digit, radix in zip(digits, radices, strict=True):
        index = digit if wide and radix == WORD else index * radix + digit
    return index


def _split(index: Any, radices: Sequence[int]) -> list[Any]:
    digits, wide = [], not isinstance(index, int)
    for radix in reversed(radices):
        index, digit = (index * 0, index) if wide and radix == WORD else divmod(index, radix)
        digits.append(digit)
    return digits[::-1]


class MixedRadixRanker(RowRanker):
    """Tuples whose entry `i` is below `radices[i]`, in lexicographic order."""

    def __init__(self, radices: Iterable[int]) -> None:
        if not isinstance(radices, Iterable):
            raise InputError(f"give one radix for each digit, such as [3, 3, 2], not {radices!r}")
        self.radices = tuple(whole(radix, "a radix", 1) for radix in radices)
        listed = " ".join(map(shown, self.radices[:20])) + " ..." * (len(self.radices) > 20)
        super().__init__(
            range(max(self.radices, default=0)),
            len(self.radices),
            prod(self.radices),
            f"a tuple of digits below the radices {listed}",
        )

    def _rank(self, numbers: list[int]) -> int | None:
        inside = all(map(int.__lt__, numbers, self.radices))
        return _join(numbers, self.radices) if inside else None

    def _unrank(self, index: int) -> Sequence[int]:
        return _split(index, self.radices)

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        import numpy as np

        digits = rows.view(np.uint64)
        outside = (digits >= np.array(self.radices, np.uint64)).any(axis=1)
        ranks[:] = _join(digits.T, self.radices, ranks)
        return int(outside.argmax()) if outside.any() else -1

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        for place, digits in enumerate(_split(ranks, self.radices)):
            rows[:, place] = digits

    def unrank_many(self, indices: ArrayLike) -> Array:
        if self.items[-1:] and self.items[-1] >= WORD // 2:
            require_64_bits(self.size)
            raise InputError("batches need radices of at most 2**63: use unrank")
        return super().unrank_many(indices)


class ProductRanker(Ranker[Row]):
    """Tuples that hold one state of each factor, ordered by the first factor, then the next."""

    def __init__(self, *factors: Ranker[Any]) -> None:
        for factor in factors:
            if not isinstance(factor, Ranker):
                raise InputError(f"each factor of a product must be a Ranker, not {factor!r}")
        self.factors = factors
        self._sizes = [whole(factor.size, "the size of a factor", 1) for factor in factors]
        self.size = prod(self._sizes)

    def __repr__(self) -> str:
        return f"<ProductRanker: {', '.join(map(repr, self.factors))}>"

    def _paired(self, parts: Any) -> Iterable[tuple[Any, Any]]:
        parts = tuple(parts) if isinstance(parts, Iterable) else None
        if parts is None or len(parts) != len(self.factors):
            raise InputError(f"expected one part for each of the {len(self.factors)} factors")
        return zip(self.factors, parts, strict=True)

    def _require_batches(self) -> None:
        require_64_bits(self.size)
        if not self.factors:
            raise InputError("batches need at least one factor")

    def rank(self, state: Iterable[Any]) -> int:
        """The number of `state`. Raises InputError if it is outside the domain."""
        digits = [checked_rank(each.rank(part), each.size) for each, part in self._paired(state)]
        return int(_join(digits, self._sizes))

    def unrank(self, index: int) -> Row:
        """The state with that number. Raises InputError if there is none."""
        digits = _split(checked_rank(index, self.size), self._sizes)
        return tuple(factor.unrank(digit) for factor, digit in self._paired(digits))

    def rank_many(self, states: Iterable[Any]) -> Array:
        """The ranks of a batch, which is given as one batch for each factor."""
        import numpy as np

        self._require_batches()
        digits = [factor.rank_many(part).astype(np.uint64) for factor, part in self._paired(states)]
        if len({len(column) for column in digits}) > 1:
            raise InputError("the batches of the factors differ in length")
        return signed(_join(digits, self._sizes, np.zeros_like(digits[0])), self.size)

    def unrank_many(self, indices: ArrayLike) -> tuple[Any, ...]:
        """One batch of states for each factor."""
        self._require_batches()
        digits = _split(checked_ranks(indices, self.size), self._sizes)
        return tuple(factor.unrank_many(column) for factor, column in self._paired(digits))
