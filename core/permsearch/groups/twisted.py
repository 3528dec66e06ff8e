"""Permutations of slots that also twist what they move."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from permsearch.groups.permutations import gather, identity, inverted, zeros


class Twisted(NamedTuple):
    """Slot `i` takes the piece from `source[i]`, and twists it by `twist[i]`."""

    source: tuple[int, ...]
    twist: tuple[int, ...]

    @classmethod
    def identity(cls, slots: int) -> Twisted:
        """The element that moves nothing."""
        return cls(identity(slots), zeros(slots))

    def then(self, other: Twisted, moduli: Sequence[int]) -> Twisted:
        """This element followed by `other`, where slot `i` twists modulo `moduli[i]`."""
        twist = self.twist
        if any(twist) or any(other.twist):
            columns = zip(other.source, other.twist, moduli, strict=True)
            twist = tuple([(twist[slot] + more) % modulus for slot, more, modulus in columns])
        return Twisted(gather(other.source, self.source), twist)

    def inverse(self, moduli: Sequence[int]) -> Twisted:
        """The element that undoes this one."""
        target, twist = inverted(self.source), self.twist
        if any(twist):
            twist = tuple([-twist[slot] % moduli[slot] for slot in target])
        return Twisted(target, twist)

    def points(self, starts: Sequence[int], moduli: Sequence[int]) -> list[int]:
        """This element as a permutation, where `starts[i] + t` stands for slot i at twist t."""
        return [
            starts[source] + (turn + twist) % modulus
            for source, twist, modulus in zip(self.source, self.twist, moduli, strict=True)
            for turn in range(modulus)
        ]
