"""The slots among which pieces travel, and the twists that they can have there."""

from collections.abc import Sequence
from math import gcd

from attrs import frozen

from permsearch.groups.twisted import Twisted


@frozen(eq=False)
class Track:
    """Slots among which a piece can travel.

    Measured from each slot's offset, every move twists by a multiple of `step`. So a piece keeps
    its twist modulo `step` for ever, and has only `modulus` twists to choose from in any slot.
    """

    slots: tuple[int, ...]
    offsets: tuple[int, ...]
    step: int
    modulus: int


def find_tracks(generators: Sequence[Twisted], moduli: Sequence[int]) -> list[Track]:
    """The tracks of the group that `generators` generate."""
    offset_of: dict[int, int] = {}
    tracks = []
    for first, modulus in enumerate(moduli):
        if first in offset_of:
            continue
        offset_of[first], slots, step = 0, [first], modulus
        for slot in slots:
            for source, twist in generators:
                offset = (offset_of[slot] - twist[slot]) % modulus
                if source[slot] not in offset_of:
                    offset_of[source[slot]] = offset
                    slots.append(source[slot])
                elif step > 1:
                    step = gcd(step, offset - offset_of[source[slot]])
        slots.sort()
        offsets = tuple(offset_of[slot] % step for slot in slots)
        tracks.append(Track(tuple(slots), offsets, step, modulus // step))
    return tracks


def in_steps(generators: Sequence[Twisted], tracks: Sequence[Track]) -> list[Twisted]:
    """`generators`, with twists measured from the tracks' offsets and counted in their steps."""
    columns = sorted(
        (slot, offset, track.step, track.modulus)
        for track in tracks
        for slot, offset in zip(track.slots, track.offsets, strict=True)
    )

    def measured(source: tuple[int, ...], twist: tuple[int, ...]) -> Twisted:
        steps = [
            (twist[slot] + columns[source[slot]][1] - offset) // step % modulus
            for slot, offset, step, modulus in columns
        ]
        return Twisted(source, tuple(steps))

    plain = not any(offset for _, offset, _, _ in columns)
    return [each if plain and not any(each.twist) else measured(*each) for each in generators]
