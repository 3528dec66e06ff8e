"""Where a puzzle's slots lie on the page."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from attrs import field, frozen


def _tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    """`tuple`, in a form whose type mypy can follow as a converter."""
    return tuple(items)


@frozen
class Cell:
    """One mark, a unit wide, that shows `slot`. `y` grows downwards.

    A slot with several stickers has a cell for each `face`. The cell takes colour number
    `(face - twist) % len(colours)` of the piece that lies there.
    """

    slot: int
    x: float
    y: float
    face: int = 0


@frozen
class Drawing:
    """A board: cells, lines between slots, and optionally the colours of each label's faces."""

    cells: tuple[Cell, ...] = field(converter=_tuple)
    lines: tuple[tuple[int, int], ...] = field(default=(), converter=_tuple)
    colours: Mapping[str, tuple[str, ...]] = field(factory=dict, hash=False)
    #: Marks that belong to no slot and never change, as (x, y, text, colour).
    fixed: tuple[tuple[float, float, str, str], ...] = field(default=(), converter=_tuple)

    @classmethod
    def at(
        cls, positions: Iterable[tuple[float, float]], lines: Iterable[tuple[int, int]] = ()
    ) -> Self:
        """One cell for each slot, at the given (x, y)."""
        return cls(tuple(Cell(slot, x, y) for slot, (x, y) in enumerate(positions)), tuple(lines))

    @classmethod
    def grid(cls, rows: int, columns: int) -> Self:
        """Slots row by row."""
        return cls.at((column, row) for row in range(rows) for column in range(columns))
