"""What a guard asks of one slot: some labels, and perhaps certain twists of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from permsearch.model.derived import derived
from permsearch.permutation.pieces import Board, Pieces

if TYPE_CHECKING:
    from permsearch.permutation.puzzle import PermutationPuzzle


class TwistedLabels(frozenset[int]):
    """A set of labels, of which those in `twists` count only with the twists given there.

    Read as a plain set, it is the weaker condition that ignores twists. It never equals a plain
    set, and `&`, `<=` and `>=` heed the twists. Make one with `labels_with` or `condition_of`.
    """

    __slots__ = ("digest", "twists")
    digest: int
    twists: Mapping[int, frozenset[int]]

    def __eq__(self, other: object) -> bool:
        same_kind = isinstance(other, TwistedLabels) and self.twists == other.twists
        return same_kind and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return self.digest

    def __and__(self, other: AbstractSet[Any]) -> frozenset[int]:
        labels, twists = frozenset(self).intersection(other), dict(self.twists)
        for label, allowed in twists_of(other).items():
            twists[label] = twists.get(label, allowed) & allowed
        return labels_with(labels, twists)

    __rand__ = __and__  # type: ignore[assignment]

    def __le__(self, other: AbstractSet[Any]) -> bool:
        return self & other == self

    def __ge__(self, other: AbstractSet[Any]) -> bool:
        return self & other == other

    def __reduce__(self) -> tuple[Any, ...]:
        return labels_with, (frozenset(self), self.twists)

    def __repr__(self) -> str:
        return f"labels_with({set(self)}, {self.twists})"


def labels_with(labels: Iterable[int], twists: Mapping[int, frozenset[int]]) -> frozenset[int]:
    """The condition that allows `labels`, but only with their `twists` where any are given."""
    possible = frozenset(label for label in labels if twists.get(label, True))
    limited = {label: allowed for label, allowed in twists.items() if label in possible}
    if not limited:
        return possible
    condition = TwistedLabels(possible)
    condition.twists, condition.digest = limited, hash((possible, frozenset(limited.items())))
    return condition


def twists_of(condition: AbstractSet[int]) -> Mapping[int, frozenset[int]]:
    """The twists that `condition` allows, for each label whose twist it tests."""
    return condition.twists if isinstance(condition, TwistedLabels) else {}


@lru_cache(maxsize=4096)
def spelt_out(condition: frozenset[int]) -> tuple[list[int], ...]:
    """For fingerprints: the sorted labels, then `[label, *twists]` for each twist test."""
    twists = twists_of(condition)
    return sorted(condition), *([label, *sorted(twists[label])] for label in sorted(twists))


def allowed_values(condition: frozenset[int], slot: int, pieces: Pieces) -> frozenset[int]:
    """The values of `slot` that meet `condition`."""
    radix, moduli = pieces.slot_moduli[slot], pieces.moduli[pieces.orbit_of[slot]]
    if radix == 1:
        return condition
    twists = twists_of(condition)
    return frozenset(
        label * radix + twist
        for label in condition
        for twist in twists.get(label, range(moduli[label]))
    )


def all_values(slot: int, pieces: Pieces) -> frozenset[int]:
    """The values that `slot` can hold."""
    return allowed_values(frozenset(range(len(pieces.labels[pieces.orbit_of[slot]]))), slot, pieces)


def condition_of(values: Iterable[int], slot: int, pieces: Pieces) -> frozenset[int]:
    """The condition that `slot` holds one of `values`. It tests twists only where it must."""
    radix, moduli = pieces.slot_moduli[slot], pieces.moduli[pieces.orbit_of[slot]]
    twists: dict[int, set[int]] = {}
    for value in values:
        twists.setdefault(value // radix, set()).add(value % radix)
    limited = {n: frozenset(some) for n, some in twists.items() if len(some) < moduli[n]}
    return labels_with(twists, limited)


def meets(board: Board, guard: Iterable[tuple[int, frozenset[int]]], pieces: Pieces) -> bool:
    """Whether `board` meets every condition of `guard`. An open slot meets none."""
    return all(board[slot] in allowed_values(labels, slot, pieces) for slot, labels in guard)


def turned(condition: frozenset[int], amount: int, slot: int, pieces: Pieces) -> frozenset[int]:
    """The condition that a piece which met `condition` meets once it is twisted by `amount`."""
    if not amount or not isinstance(condition, TwistedLabels):
        return condition
    moduli = pieces.moduli[pieces.orbit_of[slot]]
    twists = {
        label: frozenset((twist + amount) % moduli[label] for twist in allowed)
        for label, allowed in condition.twists.items()
    }
    return labels_with(condition, twists)


@derived
def twist_tested(puzzle: PermutationPuzzle) -> frozenset[int]:
    """The orbits in which a guard tests a twist. There no twist may be shifted or forgotten."""
    cases = chain.from_iterable(puzzle.named_cases.values())
    guards = chain(puzzle.excluded, (case.guard for case in cases))
    slots = {slot for guard in guards for slot, labels in guard if twists_of(labels)}
    return frozenset(puzzle.pieces.orbit_of[slot] for slot in slots)
