"""What several puzzles of the catalogue need."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from permsearch import Cell, Drawing, InputError, split_labels

#: The longest row, ring or stack. Its definition takes a few seconds to build.
MOST_PIECES = 1_000
MAX_SIDE = 30  # of a grid, which then has about as many


def require_between(what: str, value: int, least: int, most: int = MOST_PIECES) -> None:
    """Refuse a size before anything of that size is made."""
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {value}")


def spaced(labels: Iterable[object]) -> str:
    """A state as text."""
    return " ".join(map(str, labels))


def sides(size: str, least: int = 1, most: int = MOST_PIECES) -> tuple[int, int]:
    """The rows and columns of a board such as `3x4`. One number is a square."""
    match = re.fullmatch(r"([0-9]{1,18})(?:[xX]([0-9]{1,18}))?", str(size))
    if not match:
        raise InputError(f"the size must be ROWSxCOLUMNS, like 3x4, not {size!r}")
    rows, columns = int(match[1]), int(match[2] or match[1])
    if min(rows, columns) < least or max(rows, columns) > most:
        raise InputError(f"each side must be from {least} to {most:,}, not {size}")
    return rows, columns


def reversal(length: int, slots: int) -> list[int]:
    """The permutation that reverses the first `length` of `slots` slots."""
    return [*reversed(range(length)), *range(length, slots)]


def numbered(pieces: int, first: int | None) -> dict[str, Any]:
    """The goal and the reader for pieces counted from `first`, or from whichever a state shows."""
    if first is None:
        return {"goal": range(pieces), "read": partial(_from_zero, pieces)}
    require_between("first", first, 0, 1)
    return {"goal": range(first, first + pieces)}


def _from_zero(pieces: int, text: str) -> str:
    """An arrangement of 1 to `pieces`, renumbered from 0. Any other text is left alone."""
    labels = split_labels(text, pieces)
    named = [label for label in labels if label != "?"]
    from_one = set(named) <= {str(n + 1) for n in range(pieces)} and len(set(named)) == len(named)
    if len(labels) != pieces or not named or not from_one:
        return text
    if str(pieces) not in named:
        raise InputError(
            f"{text.strip()!r} could count from 0 or from 1: give the puzzle first=0 or first=1"
        )
    return spaced(label if label == "?" else int(label) - 1 for label in labels)


def ring(slots: int) -> Drawing:
    """Slots clockwise round a rectangular track, from its top left."""
    top = (slots + 1) // 2
    places = [(slot, 0) if slot < top else (2 * top - 1 - slot, 1) for slot in range(slots)]
    lines = [(slot, (slot + 1) % slots) for slot in range(slots)]
    return Drawing.at([(1.5 * x, 1.5 * y) for x, y in places], lines)


def net(picture: str, pieces: str, colours: Mapping[str, str]) -> Drawing:
    """The stickers of a solid whose `pieces` are named by their faces, and `colours` by face.

    In `picture`, a sticker is its piece's faces with its own first, in a cell four letters wide.
    """
    names = pieces.replace("/", " ").split()
    slots = {frozenset(name): slot for slot, name in enumerate(names)}
    cells, y = [], 0.0
    for line in picture.strip("\n").split("\n"):
        for sticker in re.finditer(r"\S+", line):
            slot = slots[frozenset(sticker[0])]
            cells.append(Cell(slot, sticker.start() / 4, y, names[slot].index(sticker[0][0])))
        y += 1 if line else 0.5
    return Drawing(cells, colours={name: tuple(map(colours.__getitem__, name)) for name in names})
