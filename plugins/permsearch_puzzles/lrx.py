"""LRX: the symmetric group from two shifts and one swap."""

from functools import partial

from permsearch import PermutationPuzzle
from permsearch_puzzles._shared import from_zero, require_between, reversal, ring, spaced


def lrx(n: int = 8) -> PermutationPuzzle:
    """Sort N items by shifting left, shifting right and swapping the first two."""
    require_between("the number of items", n, 2)
    return PermutationPuzzle.from_permutations(
        {"L": [*range(1, n), 0], "R": [n - 1, *range(n - 1)], "X": reversal(2, n)},
        goal=range(n),
        name=f"lrx:{n}",
        description=f"Sort the items into 0 to {n - 1}. A whole row may also be numbered 1 to {n}. "
        "L and R shift them left and right, wrapping round, and X swaps the first two.",
        read=partial(from_zero, n),
        examples=[spaced(reversal(min(n, 4), n))],
        drawing=ring(n),
    )
