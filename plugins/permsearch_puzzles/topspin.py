"""TopSpin: a ring of tokens that passes through a turnstile."""

from functools import partial

from permsearch import PermutationPuzzle
from permsearch_puzzles._shared import from_zero, require_between, reversal, ring, spaced


def topspin(n: int = 8, turnstile: int = 4) -> PermutationPuzzle:
    """Sort a ring of N tokens by shifting it and reversing those in the turnstile."""
    require_between("the number of tokens", n, 2)
    require_between("the turnstile's length", turnstile, 2, n)
    spin = reversal(turnstile, n)
    return PermutationPuzzle.from_permutations(
        {"L": [*range(1, n), 0], "R": [n - 1, *range(n - 1)], "X": spin},
        goal=range(n),
        name=f"topspin:{n}" + (f",turnstile={turnstile}" if turnstile != 4 else ""),
        description=f"Sort the ring into 0 to {n - 1}. A whole ring may also be numbered 1 to {n}. "
        f"L and R shift it left and right, and X reverses the first {turnstile}. Each costs 1, so "
        "a shifted ring is another state.",
        read=partial(from_zero, n),
        examples=[spaced(spin[(slot + 2) % n] for slot in spin)],
        drawing=ring(n),
    )
