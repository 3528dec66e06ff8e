"""The rankers that a puzzle's data implies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from permsearch.groups.permutations import gather
from permsearch.model.errors import InputError
from permsearch.model.interfaces import Ranker
from permsearch.model.ranks import Array, checked_rank
from permsearch.permutation.pieces import ANY, Pieces
from permsearch.permutation.solvability.shapes import tracked_moduli, twisted
from permsearch.ranking.base import Row, RowRanker, as_matrix
from permsearch.ranking.groups import GroupRanker
from permsearch.ranking.multisets import ArrangementRanker
from permsearch.ranking.permutations import CantorRanker
from permsearch.ranking.products import ProductRanker

if TYPE_CHECKING:
    from permsearch.permutation.puzzle import PermutationPuzzle


def _orbit_ranker(pieces: Pieces, number: int) -> RowRanker:
    orbit, counts = pieces.orbits[number], pieces.counts[number]
    if orbit.modulus == 1 and len(counts) == orbit.size:
        return CantorRanker(orbit.size)
    values, domain = range(len(counts) * orbit.modulus), f"an arrangement of {orbit.name}"
    return ArrangementRanker(values, counts, pieces.moduli[number], orbit.modulus, domain)


def all_arrangements(pieces: Pieces) -> Ranker[Row]:
    """The ranker of every arrangement of the pieces, solvable or not."""
    factors = [_orbit_ranker(pieces, number) for number in range(len(pieces.orbits))]
    return factors[0] if len(factors) == 1 else OrbitsRanker(factors, pieces)


class OrbitsRanker(ProductRanker):
    """A product with a factor for each orbit, whose parts lie end to end in one tuple."""

    factors: tuple[RowRanker, ...]

    def __init__(self, factors: Sequence[RowRanker], pieces: Pieces) -> None:
        super().__init__(*factors)
        self.width, self._spans = pieces.slots, pieces.spans

    def rank(self, state: Iterable[Any]) -> int:
        row = tuple(state) if isinstance(state, Iterable) else ()
        if len(row) != self.width:
            raise InputError(f"{state!r:.200} is not a state of {self.width} slots")
        index = 0
        for factor, span in zip(self.factors, self._spans, strict=True):
            index = index * factor.size + factor.rank(row[span.start : span.stop])
        return index

    def unrank(self, index: int) -> Row:
        index = checked_rank(index, self.size)
        state: Row = ()
        for factor in reversed(self.factors):
            index, digit = divmod(index, factor.size)
            state = (*factor._unrank(digit), *state)
        return state

    def rank_many(self, states: Any) -> Array:
        import numpy as np

        cuts = [span.start for span in self._spans[1:]]
        return super().rank_many(np.hsplit(as_matrix(states, self.width), cuts))

    def unrank_many(self, indices: Any) -> Any:
        import numpy as np

        return np.hstack(super().unrank_many(indices))


def _why_no_group(puzzle: PermutationPuzzle) -> str | None:
    pieces = puzzle.pieces
    if puzzle.forbidden or any(case.guard for case in puzzle.cases):
        return "moves that are always legal"
    if any(max(counts) > 1 for counts in pieces.counts):
        return "distinct pieces"
    if any(len(set(moduli)) > 1 for moduli in pieces.moduli):
        return "the twists of an orbit to count for all its pieces or for none"
    if len(set(puzzle.goal_patterns)) > 1 or ANY in puzzle.goals.enclosing[0]:
        return "a single goal with no ?"
    return None


class SolvableRanker(RowRanker):
    """Exactly the solvable states, in lexicographic order, where they are a copy of the group.

    The group permutes points, one for each slot and twist. A state puts on each point the piece of
    that slot, twisted that much further, and pieces too are numbered by orbit, label and twist.
    """

    def __init__(self, puzzle: PermutationPuzzle) -> None:
        if need := _why_no_group(puzzle):
            raise InputError(f"a ranker of only the solvable states needs {need}")
        pieces = puzzle.pieces
        self._moduli, self._strides = tracked_moduli(pieces), pieces.slot_moduli
        self._starts = list(accumulate(self._moduli, initial=0))[:-1]
        self._firsts = [self._starts[pieces.spans[orbit].start] for orbit in pieces.orbit_of]
        self._labels = [pieces.orbits[orbit].size for orbit in pieces.orbit_of]
        moves = [
            twisted(case, self._moduli).points(self._starts, self._moduli)
            for cases in puzzle.generators.values()
            for case in cases
        ]
        self._group = GroupRanker(moves, self._points(puzzle.goal_patterns[0])[0])
        values = range(pieces.value_count)
        super().__init__(values, pieces.slots, self._group.size, "a solvable state")

    def _points(self, values: Iterable[Any]) -> tuple[list[Any], Any]:
        """The piece on each point, and whether a value is foreign. Values may be vectors."""
        points, foreign = [], False
        columns = self._firsts, self._labels, self._moduli, self._strides
        for value, first, labels, modulus, stride in zip(values, *columns, strict=True):
            label, twist = divmod(value, stride)
            foreign = foreign | (label >= labels) | (twist >= modulus)
            points += [first + label * modulus + (twist + t) % modulus for t in range(modulus)]
        return points, foreign

    def _values(self, points: Any) -> list[Any]:
        columns = gather(self._starts, points), self._firsts, self._moduli, self._strides
        return [
            (piece - first) // modulus * stride + (piece - first) % modulus
            for piece, first, modulus, stride in zip(*columns, strict=True)
        ]

    def _rank(self, numbers: list[int]) -> int | None:
        points, foreign = self._points(numbers)
        return None if foreign else self._group._rank(points)

    def _unrank(self, index: int) -> Sequence[int]:
        return self._values(self._group._unrank(index))

    def _rank_rows(self, rows: Array, ranks: Array) -> int:
        import numpy as np

        points, foreign = self._points(rows.T)
        if foreign.any():
            return int(foreign.argmax())
        return self._group._rank_rows(np.ascontiguousarray(np.stack(points, axis=1)), ranks)

    def _unrank_rows(self, ranks: Array, rows: Array) -> None:
        for slot, values in enumerate(self._values(self._group.unrank_many(ranks).T)):
            rows[:, slot] = values
