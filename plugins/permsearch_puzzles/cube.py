"""The 2x2x2 and 3x3x3 cubes, derived from the directions of their faces.

A slot and the piece that belongs there are named by their faces: U or D first (failing that, F
or B), and clockwise for a corner. A piece's twist is the place, in its slot's name, of the face
that its own first sticker lies on. So U and D twist nothing, and only F and B flip edges.
"""

from collections.abc import Sequence
from typing import Literal

from permsearch import InputError, PermutationPuzzle
from permsearch_puzzles._cube_kinds import Cube, SliceCube, build
from permsearch_puzzles._cube_turns import CORNERS, EDGES, OPPOSITE, SEVEN_CORNERS, SLICES, Turn
from permsearch_puzzles._facelets import pieces_shown, write_facelets

_EXAMPLE = "LUULUUBBURLLRRFBBFRRFFFUDDLRRUDDUDDDFFULLDLLBFFDRBBRBB"  # after R U F R2 U
_PARTS = {
    "all": (CORNERS + EDGES, "The 3x3x3 cube, whose centres stay still."),
    "corners": (CORNERS, "The corners of a 3x3x3 cube."),
    "edges": (EDGES, "The edges of a 3x3x3 cube."),
}
_NOTATION = (
    "Moves are in Singmaster's notation, and a half turn costs 1. A scramble may also have wide "
    "turns (r or Rw), slices (M E S) and rotations (x y z). Type a state as {} facelets in URFDLB "
    "order, or as the piece in each of the slots {}, with its twist: {}:1."
)


def cube2() -> PermutationPuzzle:
    """The 2x2x2 cube, turning U, R and F about a fixed corner."""
    turns = {face: Turn(face, near=1) for face in "URF"}
    summary = "The 2x2x2 cube, whose DBL corner stays still."
    return _cube(Cube, "cube2", SEVEN_CORNERS, turns, summary)


def cube3(
    pieces: Literal["all", "corners", "edges"] = "all", slices: bool = False
) -> PermutationPuzzle:
    """The 3x3x3 cube, or its corners or edges alone. With slices=true, M, E and S cost 1 too."""
    if pieces not in _PARTS:
        raise InputError(f"pieces must be all, corners or edges, not {pieces!r}")
    slots, summary = _PARTS[pieces]
    turns = {face: Turn(face, near=1) for face in OPPOSITE}
    if slices:  # as the centres see it, the two outer layers turn the other way
        turns |= {name: Turn(face, near=-1, far=-1) for name, face in SLICES.items()}
        summary += " A slice turn costs 1, and takes the centres along."
    parameters = [f"pieces={pieces}"] * (pieces != "all") + ["slices=true"] * slices
    name = f"cube3:{','.join(parameters)}".removesuffix(":")
    return _cube(SliceCube if slices else Cube, name, slots, turns, summary)


def _cube(
    kind: type[Cube], name: str, slots: Sequence[str], turns: dict[str, Turn], summary: str
) -> PermutationPuzzle:
    facelets = 54 if "UF" in slots else 24
    return build(
        kind,
        slots,
        turns,
        name=name,
        description=f"{summary} {_NOTATION.format(facelets, ' '.join(slots), slots[0])}",
        examples=[write_facelets(slots, pieces_shown(_EXAMPLE, slots))],
        subgroups=["U,D,R2,L2,F2,B2"] * (slots == CORNERS + EDGES),  # Kociemba's
        named_goals=_steps() if slots == CORNERS + EDGES else {},
    )


def _steps() -> dict[str, list[str]]:
    """What cubers solve on the way, with the cross on D. `xcross` takes any of the four pairs."""
    cross = [edge for edge in EDGES if "D" in edge]
    pairs = [("DFR", "FR"), ("DLF", "FL"), ("DBL", "BL"), ("DRB", "BR")]
    two_layers = [slot for slot in CORNERS + EDGES if "U" not in slot]

    def goal(solved: Sequence[str], oriented: Sequence[str] = ()) -> str:
        return " ".join(
            slot if slot in solved else "?:0" if slot in oriented else "?"
            for slot in CORNERS + EDGES
        )

    return {
        "cross": [goal(cross)],
        "xcross": [goal([*cross, *pair]) for pair in pairs],
        "f2l": [goal(two_layers)],
        "oll": [goal(two_layers, oriented=CORNERS + EDGES)],
        "eo": [goal((), oriented=EDGES)],
    }
