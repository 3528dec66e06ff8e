"""Proofs that the moves do nearly anything to a track, while leaving all else alone.

A track is *free* if the group holds every even permutation of its slots, with any twists that sum
to 0, that fixes the rest of the puzzle. For n >= 5 slots, three findings prove it.

1. The group acts on the slots as A_n or S_n. Below 8 slots its order says so. From 8 on, one
   element with a cycle of prime length p, n/2 < p < n - 2, does: a transitive group that has one is
   primitive, and Jordan's theorem applies.
2. For each other track, some element permutes this track but not that one. Such elements form a
   normal subgroup, so they give all of A_n. As A_n is perfect, commutators of these subgroups
   still give A_n, and neither permute nor twist any other track. A smaller track needs no witness,
   since A_n cannot act on it.
3. Among elements that only twist this track, the differences between two slots' twists have no
   factor in common with the modulus. Their commutators with (2) give all twists that sum to 0.

Random elements are only searched for these witnesses. Without them a track is not called free,
which costs time but never correctness.
"""

from collections.abc import Sequence
from itertools import islice
from math import factorial, gcd, isqrt, lcm

from permsearch.groups import budgets
from permsearch.groups.chain import Chain
from permsearch.groups.permutations import cycles, random_elements
from permsearch.groups.tracks import Track
from permsearch.groups.twisted import Twisted

_SMALLEST = 5  # slots: A_n is simple from here on
_JORDAN = 8  # slots: from here on there is a prime between n/2 and n - 2
_TRIES = 200  # about ln 2 / ln n of the elements of S_n have a cycle of the length wanted


def _is_prime(number: int) -> bool:
    return number > 1 and all(number % factor for factor in range(2, isqrt(number) + 1))


def _small_giant(generators: Sequence[Twisted], slots: Sequence[int]) -> bool:
    chain = Chain([[slots.index(g.source[s]) for s in slots] for g in generators], len(slots))
    return chain.build(budgets.VERDICT) and 2 * chain.order >= factorial(len(slots))


class _Proof:
    """What remains to be found before one track is proven free."""

    def __init__(self, track: Track, tracks: Sequence[Track]) -> None:
        self._track, self._size = track, len(track.slots)
        self._giant, self._common = self._size < _JORDAN, track.modulus
        self._linked = [t for t in tracks if t is not track and len(t.slots) >= self._size]

    def closed_by(self, element: Twisted, own: list[list[int]], orders: dict[Track, int]) -> bool:
        """Take what evidence `element` gives, from its cycles here and its order on each track."""
        order = orders[self._track]
        self._giant = self._giant or any(
            self._size / 2 < length < self._size - 2 and _is_prime(length)
            for length in map(len, own)
        )
        self._linked = [other for other in self._linked if orders[other] % order == 0]
        if self._common > 1:
            twists = [order // len(c) * sum(element.twist[slot] for slot in c) for c in own]
            self._common = gcd(self._common, *(twist - twists[0] for twist in twists))
        return self._giant and not self._linked and self._common == 1


def free_tracks(generators: Sequence[Twisted], tracks: Sequence[Track]) -> set[Track]:
    """The tracks that can be proven free. The generators' twists count in the tracks' steps."""
    modulus_of = {slot: track.modulus for track in tracks for slot in track.slots}
    moduli = [modulus_of[slot] for slot in sorted(modulus_of)]
    large = [track for track in tracks if len(track.slots) >= _SMALLEST]
    unproven = {
        track: _Proof(track, large)
        for track in large
        if len(track.slots) >= _JORDAN or _small_giant(generators, track.slots)
    }
    candidates = set(unproven)
    elements = random_elements(generators, lambda one, other: one.then(other, moduli))
    for element in islice(elements, _TRIES if unproven else 0):
        found = {track: list(cycles(element.source, track.slots)) for track in large}
        orders = {track: lcm(*map(len, own)) for track, own in found.items()}
        for track in list(unproven):
            if unproven[track].closed_by(element, found[track], orders):
                del unproven[track]
        if not unproven:
            break
    return candidates - set(unproven)
