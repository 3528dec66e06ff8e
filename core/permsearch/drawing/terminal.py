"""Boards, tables and histograms as text. Every command imports this, so it imports little."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from permsearch.drawing.wording import printable

if TYPE_CHECKING:
    from permsearch.model.puzzle import Puzzle

_BAR = 40  # columns, which leaves room for a count of 20 digits in a line of 80
_EIGHTHS = " ▏▎▍▌▋▊▉"


def board(puzzle: Puzzle[Any], state: Any, *, colour: bool = False, unicode: bool = True) -> str:
    """`state` as lines of text, laid out as on the pages. `colour` adds ANSI colours."""
    from permsearch.drawing.lettering import scene_text
    from permsearch.drawing.scene import Painter, is_plain_text

    if is_plain_text(puzzle):
        return "\n".join(map(printable, puzzle.format(state).splitlines()))
    return scene_text(Painter(puzzle, state).scene(state), colour, unicode)


def columns(rows: Iterable[Iterable[object]], numeric: Sequence[bool]) -> str:
    """`rows` in aligned columns, flush right where a column is `numeric`. No cell is wrapped."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    sides = (Column(justify="right" if each else "left") for each in numeric)
    grid = Table.grid(*sides, padding=(0, 2))
    for row in rows:
        grid.add_row(*(Text(printable(str(cell))) for cell in row))
    lines = Console(width=1 << 30).render_lines(grid, pad=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


def histogram(counts: Sequence[int], *, unicode: bool = True) -> str:
    """A heading, then a line for each depth with its count and a bar in proportion."""
    most = max(counts, default=0) or 1
    width = max(len(f"{most:,}"), len("states"))
    lines = [f"depth  {'states':>{width}}"]
    for depth, count in enumerate(counts):
        eighths = max(int(count) * _BAR * 8 // int(most), 1) if count else 0
        if unicode:
            bar = "█" * (eighths // 8) + _EIGHTHS[eighths % 8]
        else:
            bar = "#" * ((eighths + 4) // 8) or "." * bool(count)
        lines.append(f"{depth:>5}  {count:>{width},}  {bar}".rstrip())
    return "\n".join(lines)
