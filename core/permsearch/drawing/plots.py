"""Charts, drawn with Matplotlib's objects alone: pyplot and the caller's backend stay untouched."""

from __future__ import annotations

import io
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from permsearch.drawing.wording import abbreviated, counted, printable
from permsearch.model.errors import needs, writing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

INK = "#1b1f27"
_BAR = "#3b7de0"
_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.alpha": 0.12,
    "grid.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "permsearch",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": INK,
    "ytick.color": INK,
}
_drawing = threading.RLock()  # Matplotlib's settings are global


@contextmanager
def chart(width: float, height: float) -> Iterator[Axes]:
    """The axes of a new figure of this size in inches, in our style."""
    with needs("report"):
        from matplotlib import style
        from matplotlib.figure import Figure

    with _drawing, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(figsize=(width, height), layout="constrained").add_subplot()


def whole_ticks(axis: Axis, most: int) -> None:
    """Tick a linear axis at round whole numbers, with at most so many intervals."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))


class LineEnd(NamedTuple):
    """Where a line ends, and how to label it."""

    x: float
    y: float
    name: str
    colour: str


def name_lines(axes: Axes, ends: Sequence[LineEnd]) -> None:
    """Write each name in the right margin, as near its line's height as the others allow."""
    to_fraction = axes.transScale + axes.transLimits
    ends, gap = sorted(ends, key=lambda end: end.y), min(0.052, 1 / len(ends))
    heights: list[float] = []
    for end in ends:
        wanted = to_fraction.transform((end.x, end.y))[1]
        heights.append(max(wanted, heights[-1] + gap if heights else 0))
    for above, (end, height) in enumerate(zip(ends[::-1], heights[::-1], strict=True)):
        axes.annotate(
            printable(end.name)[:40],
            (end.x, end.y),
            (1.04, min(height, 1 - above * gap)),
            textcoords="axes fraction",
            color=end.colour,
            va="center",
            annotation_clip=False,
            arrowprops={"arrowstyle": "-", "color": end.colour, "ls": ":", "relpos": (0, 0.5)},
        )


def inline_svg(axes: Axes) -> str:
    """The figure as an element of a page, drawn in that page's colour and font."""
    file = io.StringIO()
    axes.figure.savefig(file, format="svg", transparent=True)  # type: ignore[union-attr]
    text = file.getvalue()
    text = re.sub(r"<(metadata|style)\b.*?</\1>", "", text[text.index("<svg") :], flags=re.DOTALL)
    text = re.sub(r'font-family: [^;"]*;? ?|(?<=<g) id="[^"]*"', "", text)
    return text.replace(INK, "currentColor")


def plot_counts(counts: Sequence[int], path: Path, title: str) -> None:
    """Write the number of states at each distance as a PNG or SVG file, by its suffix."""
    kind = path.suffix.lower().removeprefix(".")
    metadata = {"Date": None} if kind == "svg" else None
    with _counts_chart(counts, title) as axes, writing(path):
        axes.figure.savefig(path, format=kind, dpi=150, metadata=metadata)  # type: ignore[union-attr]


def counts_svg(counts: Sequence[int], title: str) -> str:
    """The number of states at each distance, as an element of a page."""
    with _counts_chart(counts, title) as axes:
        return inline_svg(axes)


@contextmanager
def _counts_chart(counts: Sequence[int], title: str) -> Iterator[Axes]:
    with chart(7.2, 4.2) as axes:
        _bars(axes, [float(count) for count in counts])
        name = printable(title)
        name = name if len(name) <= 60 else f"{name[:59]}…"
        axes.set_title(name, loc="left", fontweight="bold", pad=22)
        total = f"{counted(sum(map(int, counts)), 'state')}, at distances up to {len(counts) - 1:,}"
        axes.annotate(total, (0, 1), (0, 8), xycoords="axes fraction", textcoords="offset points")
        yield axes


def _bars(axes: Axes, counts: Sequence[float]) -> None:
    """Bars on a linear scale, which shows the shape, and labelled, which shows the small ones."""
    if len(counts) > 100:
        axes.fill_between(range(len(counts)), counts, step="mid", color=_BAR, linewidth=0)
    else:
        bars = axes.bar(range(len(counts)), counts, color=_BAR)
        if len(counts) <= 45:
            labels = [f"{count:.0f}" if count < 1e4 else abbreviated(count) for count in counts]
            axes.bar_label(bars, labels, padding=3, fontsize=8, rotation=90 * (len(counts) > 16))
    axes.margins(x=0.02, y=0.14)
    axes.set(xlabel="moves from the goal", ylabel="states", ylim=(0, None))
    whole_ticks(axes.xaxis, 22 if len(counts) < 100 else 10)
    whole_ticks(axes.yaxis, 6)
    axes.yaxis.set_major_formatter(lambda value, _: abbreviated(value))
    axes.grid(axis="y")
