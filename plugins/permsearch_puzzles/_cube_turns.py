"""The geometry of a cube's turns, and the whole notation for them.

A cube's state is measured against its *anchors*, which therefore never move: the centres, or the
DBL corner of a 2x2x2. A turn that carries the anchors along is the other layers turning the other
way, and a rotation of the whole cube: `r` is `L` and `x`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

#: Where each face goes.
Rotation = Mapping[str, str]
#: For some slots, the slot that the piece goes to and the twist that it gains.
Motion = dict[str, tuple[str, int]]

CORNERS = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
EDGES = ("UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR")
SEVEN_CORNERS = tuple(corner for corner in CORNERS if corner != "DBL")
_NORMALS = {
    "U": (0, 1, 0), "R": (1, 0, 0), "F": (0, 0, 1),
    "D": (0, -1, 0), "L": (-1, 0, 0), "B": (0, 0, -1),
}  # fmt: skip
_FACES = {normal: face for face, normal in _NORMALS.items()}
OPPOSITE = dict(zip("URFDLB", "DLBURF", strict=True))
STILL: Rotation = {face: face for face in _NORMALS}
SLICES = {"M": "L", "E": "D", "S": "F"}  # and the face that each follows
_SUFFIXES = {1: "", 2: "2", 3: "'"}


class Turn(NamedTuple):
    """Quarter turns of the three layers behind `face`, clockwise as that face sees them."""

    face: str
    near: int = 0
    middle: int = 0
    far: int = 0

    def times(self, amount: int) -> "Turn":
        """The same turn, repeated."""
        return Turn(self.face, *(amount * quarters for quarters in self[1:]))

    def quarters(self, slot: str) -> int:
        """How far it turns the layer that holds `slot`."""
        if self.face in slot:
            return self.near
        return self.far if OPPOSITE[self.face] in slot else self.middle

    def motion(self, slots: Sequence[str]) -> Motion:
        """What it does to those of `slots` that it moves."""
        turns = {slot: rotation(self.face, self.quarters(slot)) for slot in slots}
        moved = {slot: carried(slot, turns[slot], slots) for slot in slots}
        return {slot: image for slot, image in moved.items() if image != (slot, 0)}


def notation(width: int) -> dict[str, Turn]:
    """Every name of a turn. A wide turn takes two layers, which on a 2x2x2 are all that it has."""
    faces = {face: Turn(face, near=1) for face in _NORMALS}
    wide = {face: Turn(face, 1, 1, int(width == 2)) for face in _NORMALS}
    return {
        **faces,
        **{f"{face}w": turn for face, turn in wide.items()},
        **{face.lower(): turn for face, turn in wide.items()},
        **{name: Turn(face, middle=1) for name, face in SLICES.items()},
        **{name: Turn(face, 1, 1, 1) for name, face in zip("xyz", "RUF", strict=True)},
    }


def rotation(axis: str, quarters: int = 1, after: Rotation = STILL) -> Rotation:
    """A clockwise quarter turn about the normal n takes the direction v to n (n . v) - n x v."""
    if not quarters % 4:
        return after
    (a, b, c), turned = _NORMALS[axis], {}
    for face, (x, y, z) in ((face, _NORMALS[image]) for face, image in after.items()):
        along = a * x + b * y + c * z
        turned[face] = _FACES[
            a * along - b * z + c * y, b * along - c * x + a * z, c * along - a * y + b * x
        ]
    return rotation(axis, quarters % 4 - 1, turned)


def rotations() -> dict[str, Rotation]:
    """The 24 orientations of a cube, by a sequence that leads to each. The identity is first."""
    tilts = [("x", "R", n) for n in range(4)] + [("z", "F", 1), ("z", "F", 3)]
    return {
        f"{spelt(name, tilt)} {spelt('y', spin)}": rotation("U", spin, rotation(axis, tilt))
        for name, axis, tilt in tilts
        for spin in range(4)
    }


def carried(slot: str, turn: Rotation, slots: Iterable[str]) -> tuple[str, int]:
    """The slot to which `turn` takes the piece in `slot`, and the twist that it gains."""
    faces = [turn[face] for face in slot]
    target = next(other for other in slots if set(other) == set(faces))
    return target, target.index(faces[0])


def cycles(motion: Motion, slots: Sequence[str]) -> str:
    """`motion` in cycle notation."""
    left, found = dict(motion), []
    for slot in motion:
        entries = []
        while slot in left:
            slot, twist = left.pop(slot)
            entries.append(f"{slots.index(slot)}:{twist}")
        found += [f"({' '.join(entries)})"] if entries else []
    return " ".join(found)


def spelt(name: str, quarters: int) -> str:
    """A turn by some amount, as cubers write it. No turn at all is no text."""
    return name + _SUFFIXES[quarters % 4] if quarters % 4 else ""


def anchored(turn: Turn, anchor: str) -> tuple[list[str], int]:
    """`turn` as face turns that leave the slot `anchor` alone, and the quarters left to rotate."""
    rest = turn.quarters(anchor)
    faces = spelt(turn.face, turn.near - rest), spelt(OPPOSITE[turn.face], rest - turn.far)
    return list(filter(None, faces)), rest


def as_held(names: Iterable[str]) -> list[str]:
    """Rename moves that assume fixed centres, for a cuber whose slices take the centres along."""
    held, written = STILL, []
    for name in names:
        letter, suffix = name[0], name[1:]
        if letter in _NORMALS and suffix in _SUFFIXES.values():
            written.append(held[letter] + suffix)
        elif letter in SLICES and suffix in _SUFFIXES.values():
            axis, quarters = held[SLICES[letter]], 1 + list(_SUFFIXES.values()).index(suffix)
            held = rotation(axis, quarters, held)
            letter, face = next(item for item in SLICES.items() if item[1] in axis + OPPOSITE[axis])
            written.append(spelt(letter, quarters if face == axis else -quarters))
        else:
            written.append(name)
    return written
