"""The 15-puzzle, on a board of any size, and the judge of "Eight" (HDU 1043)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from permsearch import Drawing, PermutationPuzzle, split_labels
from permsearch_puzzles._shared import require_between, sides, spaced

if TYPE_CHECKING:
    from permsearch import JudgeInput

_STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
_BLANK = r"(?<![^\s=+])[xX_.](?![^\s+])"  # as a whole label, or as a choice in `?=1+x`


def sliding(size: str = "3x3") -> PermutationPuzzle:
    """Slide numbered tiles into order on a board of ROWSxCOLUMNS."""
    rows, columns = sides(size)
    require_between(f"the number of cells of a {rows}x{columns} board", rows * columns, 2)
    slots = {divmod(slot, columns): slot for slot in range(rows * columns)}
    edges = {
        name: [
            (slot, slots[r + dr, c + dc])
            for (r, c), slot in slots.items()
            if (r + dr, c + dc) in slots
        ]
        for name, (dr, dc) in _STEPS.items()
    }
    diagonal = combinations(range(rows if rows == columns else 0), 2)
    transposition = "".join(f"({slots[r, c]} {slots[c, r]})" for r, c in diagonal)
    return PermutationPuzzle.from_edges(
        {name: pairs for name, pairs in edges.items() if pairs},
        goal=[*range(1, len(slots)), 0],
        name=f"sliding:{rows}x{columns}",
        description="Slide the tiles into order, row by row, with the blank last. Type the blank "
        "as 0, x, _ or a full stop. A move is named for the way that the blank goes.",
        symmetries=[transposition] if transposition else [],
        read=partial(_read_tiles, len(slots)),
        examples=[_example(rows, columns)],
        drawing=Drawing.grid(rows, columns),
    )


def _read_tiles(cells: int, text: str) -> str:
    """Write the blank as 0, and hexadecimal tiles in decimal. Repeated letters stay labels."""
    labels = split_labels(text, None if ":" in text else cells)
    tiles, blanks = re.subn(_BLANK, "0", spaced(labels))
    if blanks == 1 and not re.search(r"\b0\b", spaced(labels)):
        labels, text = tiles.split(), tiles
    digits = set(map(str.lower, labels))
    # One digit may be missing, so that the message names the slip and not the letters.
    if 10 < cells <= len(digits) + 1 and digits <= set("0123456789abcdef"[:cells]):
        return spaced(int(label, 16) for label in labels)
    return text


def _example(rows: int, columns: int) -> str:
    """The goal after the blank has gone along the bottom row and up the first column."""
    board = [*range(1, rows * columns), 0]
    corner, blank = (rows - 1) * columns, len(board) - 1
    for slot in [*range(blank - 1, corner, -1), *range(corner, -1, -columns)]:
        board[blank], board[slot], blank = board[slot], 0, slot
    return spaced(board)


def judge(lines: JudgeInput) -> Iterable[str]:
    """HDU 1043: a board a line, with x for the blank. Prints moves like ulldr, or unsolvable."""
    return lines.solutions(
        sliding("3x3"), lambda moves: "unsolvable" if moves is None else "".join(moves).lower()
    )
