"""States, solutions, censuses and comparisons in Jupyter."""

from html import escape
from os import PathLike
from typing import Any

from attrs import frozen

from permsearch import api
from permsearch.comparing.results import Comparison
from permsearch.drawing.player import solution_page, verdict
from permsearch.drawing.plots import counts_svg
from permsearch.drawing.scene import Painter
from permsearch.drawing.svg import Canvas
from permsearch.drawing.terminal import board, histogram
from permsearch.drawing.wording import printable
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.tables.levels import Census
from permsearch.tables.table import Table

_AROUND_BOARD = 470  # pixels that the player needs beside its board


@frozen(repr=False)
class Picture:
    """A drawing as `text` for a terminal, and as `html` to save in a file."""

    text: str
    html: str
    _embedded: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self._embedded


def show(
    subject: Puzzle[Any] | Comparison | Census | Table | str | PathLike[str], what: Any = None
) -> Picture:
    """A picture of a puzzle's state (by default its home) or `Result`, or of a comparison.

    A census or a table is drawn as its number of states at each distance.

    A notebook displays it when it ends a cell or is passed to `display`.
    """
    if what is not None and isinstance(subject, Comparison | Census | Table):
        raise InputError(f"a {type(subject).__name__} is drawn by itself, without {what!r}")
    if isinstance(subject, Comparison):
        return Picture(str(subject), subject.html(), subject._repr_html_() or "")
    if isinstance(subject, Census | Table):
        return _counts(subject, "States at each distance")
    if isinstance(subject, str | PathLike):
        subject = api.load(subject)
    if not isinstance(subject, Puzzle):
        raise InputError(
            f"cannot draw a {type(subject).__name__} by itself: call show(puzzle, state), "
            "show(puzzle, result), show(census) or show(comparison)"
        )
    if isinstance(what, Result):
        return _solution(subject, what)
    if isinstance(what, Census | Table):
        return _counts(what, subject.name)
    state = subject.home if what is None else subject.state(what)
    svg = _canvas(subject, state).picture(printable(subject.format(state)))
    return Picture(board(subject, state), svg, f'<div class="mathjax_ignore">{svg}</div>')


def _counts(found: Census | Table, title: str) -> Picture:
    if not len(found.counts):
        raise InputError("this census stopped before it counted a state: there is nothing to draw")
    title += "" if found.complete else " (incomplete)"
    svg = counts_svg(found.counts, title)
    return Picture(f"{printable(title)}\n{histogram(found.counts)}", svg, f"<div>{svg}</div>")


def _canvas(puzzle: Puzzle[Any], state: Any) -> Canvas:
    return Canvas([Painter(puzzle, state).scene(state)])


def _solution(puzzle: Puzzle[Any], result: Result) -> Picture:
    """The player in a frame, which keeps its keys and its script apart from the notebook's."""
    page = solution_page(puzzle, result)
    height = _canvas(puzzle, result.start).pixels() + (_AROUND_BOARD if result.moves else 200)
    frame = (
        f'<div><iframe sandbox="allow-scripts" title="solution" srcdoc="{escape(page)}" '
        f'style="width:100%;max-width:790px;height:{height}px;border:0"></iframe></div>'
    )
    moves = printable(" ".join(result.moves))
    lines = [board(puzzle, result.start), verdict(puzzle, result), moves]
    return Picture("\n".join(filter(None, lines)), page, frame)
