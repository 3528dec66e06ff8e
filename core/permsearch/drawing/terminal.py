"""Boards and histograms as text. Most commands import this, so it imports almost nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from permsearch.model.puzzle import Puzzle

_BAR = 40  # columns
_EIGHTHS = " ▏▎▍▌▋▊▉"


def board(puzzle: Puzzle[Any], state: Any, *, colour: bool = False, unicode: bool = True) -> str:
    """`state` as lines of text, laid out as on the pages. `colour` adds ANSI colours."""
    from permsearch.drawing.lettering import scene_text
    from permsearch.drawing.scene import Painter

    return scene_text(Painter(puzzle, state).scene(state), colour, unicode)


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
