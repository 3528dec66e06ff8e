"""Loopover: a grid on a torus, whose rows and columns shift."""

from permsearch import Drawing, PermutationPuzzle
from permsearch_puzzles._shared import MAX_SIDE, sides, spaced


def loopover(size: str = "3x3") -> PermutationPuzzle:
    """Sort a grid by shifting whole rows and columns, which wrap round."""
    rows, columns = sides(size, 2, MAX_SIDE)
    cells = range(rows * columns)
    lines = {f"{n + 1}R": cells[n * columns :][:columns] for n in range(rows)}
    lines |= {f"{n + 1}D": cells[n::columns] for n in range(columns)}
    return PermutationPuzzle.from_cycles(
        {name: f"({spaced(line)})" for name, line in lines.items()},
        goal=range(1, rows * columns + 1),
        metric="quarter",
        name=f"loopover:{rows}x{columns}",
        description="Reach reading order. 1R shifts the first row one cell to the right, and 1D "
        "the first column down. With the metric powers, a shift by any distance costs 1.",
        examples=[spaced([2, 3, 1, *range(4, rows * columns + 1)])],
        drawing=Drawing.grid(rows, columns),
    )
