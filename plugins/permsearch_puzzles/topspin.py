"""TopSpin: a ring of tokens that passes through a turnstile."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from operator import add
from typing import TypeVar

from permsearch import Cell, Drawing, InputError, PermutationPuzzle, split_labels
from permsearch_puzzles._shared import numbered, require_between, reversal, ring, spaced

T = TypeVar("T")


def topspin(
    n: int = 8, turnstile: int = 4, first: int | None = None, shifts: str = "counted"
) -> PermutationPuzzle:
    """Sort a ring of N tokens by shifting it and reversing those in the turnstile."""
    require_between("the number of tokens", n, 2)
    require_between("the turnstile's length", turnstile, 2, n)
    if shifts not in ("counted", "free"):
        raise InputError(f"shifts must be counted or free, not {shifts!r}")
    name = f"topspin:{n}" + (f",turnstile={turnstile}" if turnstile != 4 else "")
    if shifts == "free":
        return _with_free_shifts(n, turnstile, first, f"{name},shifts=free")
    spin = reversal(turnstile, n)
    return PermutationPuzzle.from_permutations(
        {"L": [*range(1, n), 0], "R": [n - 1, *range(n - 1)], "X": spin},
        **numbered(n, first),
        name=name,
        description="Sort the ring into order, counting from 0 or 1. "
        f"L and R shift it left and right, and X reverses the first {turnstile}. Each costs 1, so "
        "a shifted ring is another state.",
        examples=[spaced(spin[(slot + 2) % n] + (first or 0) for slot in spin)],
        drawing=ring(n),
    )


def _with_free_shifts(n: int, turnstile: int, first: int | None, name: str) -> PermutationPuzzle:
    """TopSpin in which only reversals count. A state is the tokens that follow the lowest one.

    So a reversal that moves the lowest token also shifts all the others.
    """
    spins = {}
    for start in range(n):
        places = _after(0, [(start + place) % n for place in reversal(turnstile, n)])
        spins[str(start)] = [place - 1 for place in places]
    notation, track = numbered(n, first), ring(n)
    lowest, *others = notation["goal"]
    return PermutationPuzzle.from_permutations(
        spins,
        others,
        read=partial(_after_lowest, n, str(lowest), notation.get("read", str)),
        write=partial(add, f"{lowest} "),
        name=name,
        description=f"Sort the ring into order. Move K reverses {turnstile} neighbours, of which "
        "the first lies K places clockwise of the lowest token. Shifts are free, so a ring may be "
        "typed from any token, and is shown from the lowest.",
        examples=[spaced([lowest, *(others[spins["1"][place]] for place in spins["0"])])],
        drawing=Drawing(
            [Cell(cell.slot - 1, cell.x, cell.y) for cell in track.cells[1:]],
            lines=pairwise(range(n - 1)),
            fixed=[(0, 0, str(lowest), "grey")],
        ),
    )


def _after(token: T, tokens: list[T]) -> list[T]:
    """The rest of a ring, clockwise from `token`."""
    place = tokens.index(token)
    return tokens[place + 1 :] + tokens[:place]


def _after_lowest(n: int, lowest: str, renumber: Callable[[str], str], text: str) -> str:
    labels = split_labels(renumber(text), n)
    if len(labels) != n or labels.count(lowest) != 1:
        raise InputError(f"a ring must have {n} tokens, and {lowest} once, to mark where it begins")
    return spaced(_after(lowest, labels))
