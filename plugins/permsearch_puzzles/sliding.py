"""The 15-puzzle, on a board of any size."""

import re
from collections.abc import Callable
from functools import partial

from permsearch import Drawing, PermutationPuzzle
from permsearch_puzzles._shared import require_between, sides, spaced

_STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
_BLANK = re.compile(r"[xX_.]")
_Slots = dict[tuple[int, int], int]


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
    mirrors = [lambda r, c: (rows - 1 - r, c), lambda r, c: (r, columns - 1 - c)]
    if rows == columns:
        mirrors += [lambda r, c: (c, r), lambda r, c: (rows - 1 - c, rows - 1 - r)]
    return PermutationPuzzle.from_edges(
        {name: pairs for name, pairs in edges.items() if pairs},
        goal=[*range(1, len(slots)), 0],
        name=f"sliding:{rows}x{columns}",
        description="Slide the tiles into order, row by row, with the blank last. Type the blank "
        "as 0, x, _ or a full stop. A move is named for the way that the blank goes.",
        symmetries=[swaps for mirror in mirrors if (swaps := _swaps(slots, mirror))],
        read=partial(_read_blank, len(slots)),
        examples=[_example(rows, columns)],
        drawing=Drawing.grid(rows, columns),
    )


def _swaps(slots: _Slots, mirror: Callable[[int, int], tuple[int, int]]) -> str:
    pairs = ((slot, slots[mirror(*place)]) for place, slot in slots.items())
    return "".join(f"({slot} {image})" for slot, image in pairs if slot < image)


def _read_blank(cells: int, text: str) -> str:
    """Write the blank as 0. Where there is a 0 already, or x is repeated, x is a tile's label."""
    has_zero = "0" in text if cells <= 10 else re.search(r"(?<![0-9])0(?![0-9])", text)
    return _BLANK.sub("0", text) if len(_BLANK.findall(text)) == 1 and not has_zero else text


def _example(rows: int, columns: int) -> str:
    """The goal after the blank has gone along the bottom row and up the first column."""
    board = [*range(1, rows * columns), 0]
    corner, blank = (rows - 1) * columns, len(board) - 1
    for slot in [*range(blank - 1, corner, -1), *range(corner, -1, -columns)]:
        board[blank], board[slot], blank = board[slot], 0, slot
    return spaced(board)
