"""TopSpin: a ring of tokens that passes through a turnstile."""

from permsearch import PermutationPuzzle
from permsearch_puzzles._shared import numbered, require_between, reversal, ring, spaced


def topspin(n: int = 8, turnstile: int = 4, first: int | None = None) -> PermutationPuzzle:
    """Sort a ring of N tokens by shifting it and reversing those in the turnstile."""
    require_between("the number of tokens", n, 2)
    require_between("the turnstile's length", turnstile, 2, n)
    spin = reversal(turnstile, n)
    return PermutationPuzzle.from_permutations(
        {"L": [*range(1, n), 0], "R": [n - 1, *range(n - 1)], "X": spin},
        **numbered(n, first),
        name=f"topspin:{n}" + (f",turnstile={turnstile}" if turnstile != 4 else ""),
        description="Sort the ring into order, counting from 0 or 1. "
        f"L and R shift it left and right, and X reverses the first {turnstile}. Each costs 1, so "
        "a shifted ring is another state.",
        examples=[spaced(spin[(slot + 2) % n] + (first or 0) for slot in spin)],
        drawing=ring(n),
    )
