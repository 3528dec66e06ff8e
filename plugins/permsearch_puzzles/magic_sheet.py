"""The magic sheet of IOI 1996, whose moves cannot be undone."""

from permsearch import Drawing, PermutationPuzzle


def magic_sheet() -> PermutationPuzzle:
    """Rearrange eight squares with three one-way moves (IOI 1996)."""
    return PermutationPuzzle.from_cycles(
        {"A": "(1 8)(2 7)(3 6)(4 5)", "B": "(1 2 3 4)(8 7 6 5)", "C": "(2 3 6 7)"},
        goal="12345678",
        base=1,
        metric="one-way",
        name="magic-sheet",
        description="Two rows of four squares, typed clockwise from the top left. A exchanges the "
        "rows, B shifts them right, and C turns the middle four clockwise. No move runs backward. "
        "The contest starts from 12345678 and gives the target: pass that as the goal.",
        examples=["26845731", "43125678"],
        drawing=Drawing.at([(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (2, 1), (1, 1), (0, 1)]),
    )
