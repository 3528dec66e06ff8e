"""Corner rotation (WOJ 132): turn 2x2 blocks of a grid of numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import TYPE_CHECKING

from permsearch import Drawing, PermutationPuzzle
from permsearch_puzzles._shared import MAX_SIDE, sides

if TYPE_CHECKING:
    from permsearch import JudgeInput


def corner_rotation(size: str = "3x3", clockwise: bool = False) -> PermutationPuzzle:
    """Turn 2x2 blocks to reach a magic square, or reading order at sizes other than 3x3."""
    rows, columns = sides(size, 2, MAX_SIDE)
    magic = (rows, columns) == (3, 3)
    corners = [row * columns + column for row in range(rows - 1) for column in range(columns - 1)]
    return PermutationPuzzle.from_cycles(
        {
            _letters(number): f"({slot} {slot + 1} {slot + columns + 1} {slot + columns})"
            for number, slot in enumerate(corners)
        },
        goal=list(magic_squares()) if magic else [range(1, rows * columns + 1)],
        metric="one-way" if clockwise else "quarter",
        name="corner-rotation" if magic else f"corner-rotation:{rows}x{columns}",
        description=(
            "A move turns a 2x2 block a quarter turn clockwise"
            f"{'' if clockwise else ', or anticlockwise with a prime'}. The blocks are lettered "
            f"row by row. The goal is {'any magic square' if magic else 'reading order'}."
        ),
        examples=["135876492", "438975261", "672159834", "129764583"] if magic else [],
        drawing=Drawing.grid(rows, columns),
    )


def magic_squares() -> Iterator[list[int]]:
    """The 3x3 squares of 1 to 9 whose lines all sum to 45 / 3 = 15.

    The four lines through the centre sum to 45 plus three times the centre, so that is 5 and
    opposite cells sum to 10. The top corners then fix every cell.
    """
    for left, right in permutations(range(1, 10), 2):
        before_centre = [left, 15 - left - right, right, 5 - left + right]
        square = [*before_centre, 5, *(10 - cell for cell in reversed(before_centre))]
        if sorted(square) == list(range(1, 10)):
            yield square


def _letters(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def judge(lines: JudgeInput) -> Iterable[str]:
    """WOJ 132: a state a line until END. Prints `N moves`, or IMPOSSIBLE."""
    return lines.answers(
        corner_rotation(), lambda moves: f"{moves} moves" if moves >= 0 else "IMPOSSIBLE", end="END"
    )
