"""LRX: the symmetric group from two shifts and one swap."""

from permsearch import PermutationPuzzle
from permsearch_puzzles._shared import numbered, require_between, reversal, ring, spaced


def lrx(n: int = 8, first: int | None = None) -> PermutationPuzzle:
    """Sort N items by shifting left, shifting right and swapping the first two."""
    require_between("the number of items", n, 2)
    return PermutationPuzzle.from_permutations(
        {"L": [*range(1, n), 0], "R": [n - 1, *range(n - 1)], "X": reversal(2, n)},
        **numbered(n, first),
        name=f"lrx:{n}",
        description="Sort the items into order, counting from 0 or 1. "
        "L and R shift them left and right, wrapping round, and X swaps the first two.",
        examples=[spaced(item + (first or 0) for item in reversal(min(n, 4), n))],
        drawing=ring(n),
    )
