"""Lights Out. Each light is a variable, and a press adds 1 to five of them."""

from itertools import product

from permsearch import Drawing, PermutationPuzzle
from permsearch_puzzles._shared import sides


def lights_out(size: str = "5x5") -> PermutationPuzzle:
    """Switch off every light, where a press toggles one light and its neighbours."""
    rows, columns = sides(size, 1, 20)
    cells = list(product(range(rows), range(columns)))

    def press(row: int, column: int) -> str:
        near = (n for n, (r, c) in enumerate(cells) if abs(r - row) + abs(c - column) <= 1)
        return " ".join(f"({slot}:1)" for slot in near)

    return PermutationPuzzle.from_rules(
        {f"{chr(ord('a') + column)}{row + 1}": press(row, column) for row, column in cells},
        goal="0" * len(cells),
        values="0 1",
        name=f"lights-out:{rows}x{columns}",
        description="Type the lights row by row, 1 for on and 0 for off. The move b1 presses the "
        "second light of the top row, which toggles it and its neighbours. The goal is all off.",
        examples=["1" * len(cells)],
        drawing=Drawing.grid(rows, columns, colours={"0": "black", "1": "yellow"}),
    )
