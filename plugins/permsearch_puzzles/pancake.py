"""Sorting a stack by flipping its top, with pancakes that are plain or burnt on one side."""

import re
from collections.abc import Sequence
from itertools import pairwise

from permsearch import Drawing, Orbit, PermutationPuzzle
from permsearch_puzzles._shared import numbered, require_between, reversal, spaced

_SIGNED = re.compile(r"(?<![\w:?%+-])([-+])(\w+)(?![\w:])")


def pancake(n: int = 8, first: int | None = None) -> PermutationPuzzle:
    """Sort a stack of N pancakes by flipping its top."""
    require_between("the number of pancakes", n, 2)
    return PermutationPuzzle.from_permutations(
        {str(k): reversal(k, n) for k in range(2, n + 1)},
        **numbered(n, first),
        name=f"pancake:{n}",
        description="Sort the stack, typed from the top, into order, counting from 0 or 1. "
        "Move k flips the top k pancakes.",
        heuristic=gaps,
        examples=[spaced(size + (first or 0) for size in _example(n))],
        drawing=Drawing.grid(1, n),
    )


def burnt_pancake(n: int = 5) -> PermutationPuzzle:
    """Sort a stack of N pancakes, each with its burnt side down."""
    require_between("the number of pancakes", n, 1)
    sizes = range(1, n + 1)
    return PermutationPuzzle.from_permutations(
        {str(k): reversal(k, n) for k in sizes},
        twists={str(k): [1] * k + [0] * (n - k) for k in sizes},
        goal=sizes,
        orbits=[Orbit("STACK", n, modulus=2)],
        name=f"burnt-pancake:{n}",
        description=f"Sort the stack, typed from the top, into 1 to {n}. A minus sign marks a "
        "pancake that lies burnt side up. Move k flips the top k pancakes.",
        heuristic=signed_gaps,
        read=_read_signs,
        write=_write_signs,
        examples=[spaced(-1 - size if size < 2 else 1 + size for size in _example(n))],
        drawing=Drawing.grid(1, n),
    )


def gaps(state: Sequence[int], goal: Sequence[int]) -> int:
    """How many neighbours, the plate included, are not neighbours in `goal`.

    A flip parts only the pair at the spatula, so it closes at most one gap (Helmert, 2010).
    """
    place = {piece: slot for slot, piece in enumerate(goal)}
    places = [*(place[piece] for piece in state), len(goal)]
    return sum(abs(upper - lower) != 1 for upper, lower in pairwise(places))


def signed_gaps(state: Sequence[int], goal: Sequence[int]) -> int:
    """How many neighbours are not neighbours in `goal`, or touch by the wrong sides.

    A value is twice the label plus the twist. A flip turns the pair (a, b) into (-b, -a),
    which keeps its difference.
    """
    place = {value: slot for slot, value in enumerate(goal, 1)}
    places = [*(place.get(value) or -place[value ^ 1] for value in state), len(goal) + 1]
    return sum(lower - upper != 1 for upper, lower in pairwise(places))


def _example(n: int) -> list[int]:
    """A stack with its top eight interleaved."""
    top = min(n, 8)
    return [*range(1, top, 2), *range(0, top, 2), *range(top, n)]


def _read_signs(text: str) -> str:
    return _SIGNED.sub(lambda found: found[2] + ("" if found[1] == "+" else ":1"), text)


def _write_signs(text: str) -> str:
    return re.sub(r"(?<!\S)(\w+):1(?!\S)", r"-\1", text)
