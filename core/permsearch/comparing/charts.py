"""A comparison's two charts: work against depth, and time against queries."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import cycle
from os import PathLike
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from permsearch.drawing.plots import INK, LineEnd, chart, whole_ticks
from permsearch.drawing.wording import abbreviated, duration, printable
from permsearch.model.errors import InputError, writing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from permsearch.comparing.results import Comparison

FEW = 6  # lines that a key can tell apart; on a page, more get a wide chart with names beside them
_KEY_WIDTH = 110  # characters across the key of a saved picture


class Pen(NamedTuple):
    """A strategy's colour, and its marker for Matplotlib and as a path for the key."""

    colour: str
    marker: str
    shape: str


_COLOURS = (
    "#e0662f", "#3b7de0", "#19a373", "#c45bc9", "#c79a10",
    "#8791a1", "#e0486e", "#1fb0c4", "#7a62e0", "#8a9c1c",
)  # fmt: skip
_MARKERS = (
    ("o", "M-4 0a4 4 0 108 0a4 4 0 10-8 0"),
    ("s", "M-4-4h8v8h-8z"),
    ("D", "M0-5L5 0L0 5L-5 0z"),
    ("^", "M0-5L5 4H-5z"),
    ("v", "M0 5L5-4H-5z"),
    (">", "M5 0L-4 5V-5z"),
)


def choose_pens(comparison: Comparison) -> dict[str, Pen]:
    """A marker for each strategy, and a colour for each heuristic or strategy without one."""
    colours: dict[str, str] = defaultdict(cycle(_COLOURS).__next__)
    markers: dict[str, tuple[str, str]] = defaultdict(cycle(_MARKERS).__next__)
    return {
        label: Pen(colours[each.heuristic or label], *markers[each.strategy])
        for label, each in comparison.summaries.items()
    }


def draw_work(axes: Axes, comparison: Comparison, pens: Mapping[str, Pen]) -> list[LineEnd]:
    """Nodes against the shortest length that any found. Returns where each line ends."""
    solved = [row for row in comparison.rows if row.verified and not row.flag]
    depths = {row.instance: len(row.moves) for row in sorted(solved, key=lambda r: -len(r.moves))}
    work: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in solved:
        work[row.label][depths[row.instance]].append(row.expanded or 0)
    if not work:
        return []
    wide, ends = len(pens) > FEW, []
    # Strategies often do exactly the same work, so each is set a little to one side.
    span = max(depths.values()) - min(depths.values()) + 1
    nudge = min(span / (150 if wide else 45), 0.8 / len(work))
    for number, (name, nodes) in enumerate(work.items()):
        colour, marker, _ = pens[name]
        aside = nudge * (number - (len(work) - 1) / 2)
        points = sorted({(depth + aside, count) for depth in nodes for count in nodes[depth]})
        axes.plot(*zip(*points, strict=True), ".", color=colour, alpha=0.35, mew=0)
        middles = [(depth + aside, median(nodes[depth])) for depth in sorted(nodes)]
        style: dict[str, Any] = {"marker": marker, "ms": 4.5, "lw": 1.1, "clip_on": False}
        axes.plot(*zip(*middles, strict=True), color=colour, **style)
        ends.append(LineEnd(*middles[-1], name, colour))
    most = max(row.expanded or 0 for row in solved)
    _powers_of_ten(axes, max(most, 1))
    axes.set(xlabel="moves in the solution", ylabel="nodes expanded")
    axes.set_xlim(min(depths.values()) - 0.6, max(depths.values()) + 0.6)
    whole_ticks(axes.xaxis, 11)
    axes.grid()
    return ends


def _powers_of_ten(axes: Axes, most: int) -> None:
    """A logarithmic scale that also has room for no work at all."""
    top = math.floor(math.log10(most)) + 1
    ticks = [0, *(10**power for power in range(top > 7, top + 1, 1 + (top > 7)))]
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set_yticks(ticks, list(map(abbreviated, ticks)))
    axes.set_ylim(0, 10**top)


def draw_time(axes: Axes, comparison: Comparison, pens: Mapping[str, Pen]) -> list[LineEnd]:
    """Build time plus queries times their mean, with a ring where the table overtakes."""
    timed = {
        name: each
        for name, each in comparison.summaries.items()
        if each.projectable and each.total(1)
    }
    if not timed:
        return []
    points = comparison.break_even
    decades = min(math.ceil(math.log10(max([100, *points.values()]) * 5)), 7)
    queries = [10 ** (decades * step / 60) for step in range(61)]
    for number, (name, summary) in enumerate(timed.items()):
        axes.loglog(
            queries,
            list(map(summary.total, queries)),
            color=pens[name].colour,
            marker=pens[name].marker,
            markevery=(2 + 3 * number % 18, 20),
            markersize=5,
            linestyle="-" if summary.complete else "--",
            linewidth=2.6 if name == "table" else 1.5,
        )
    for count in points.values():
        axes.plot(count, timed["table"].total(count), "o", ms=9, mfc="none", mec=INK, mew=1.3)
    axes.set(xlabel="queries", ylabel="total time", xlim=(0.85, 10**decades))
    low, high = map(math.log10, axes.get_ylim())
    if high - low < 2:  # too narrow to hold two labelled powers of ten
        axes.set_ylim(10 ** math.floor(low), 10 ** math.ceil(high))
    axes.xaxis.set_major_formatter(lambda value, _: abbreviated(value))
    axes.yaxis.set_major_formatter(lambda value, _: duration(value).replace(".0 ", " "))
    axes.minorticks_off()
    axes.grid()
    last = queries[-1]
    return [
        LineEnd(last, each.total(last), name, pens[name].colour) for name, each in timed.items()
    ]


def save_charts(comparison: Comparison, path: str | PathLike[str]) -> None:
    """Write both charts side by side, over one key, as a PNG or SVG file by its suffix."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in ("png", "svg"):
        raise InputError(f"{path} must end in .png or .svg")
    pens = choose_pens(comparison)
    names = list(map(printable, pens))
    across = min(len(names), max(_KEY_WIDTH // (max(map(len, names)) + 6), 1))
    with chart(9.4, 4.2 + 0.22 * math.ceil(len(names) / across)) as whole, writing(path):
        figure: Any = whole.figure
        whole.remove()
        left, right = figure.subplots(1, 2)
        for axes, draw, title, otherwise in (
            (left, draw_work, "Work against solution depth (medians)", "No state was solved."),
            (right, draw_time, "Total time, building included", "No query was timed."),
        ):
            axes.set_title(title if draw(axes, comparison, pens) else otherwise, loc="left")
        cut_short = any(s.projectable and not s.complete for s in comparison.summaries.values())
        notes = ["Rings mark break-even."] * bool(comparison.break_even)
        notes += ["Dashed lines hit a limit: too low."] * cut_short
        right.text(0.02, 0.98, "\n".join(notes), va="top", size=8, transform=right.transAxes)
        key = [left.plot([], color=pen.colour, marker=pen.marker)[0] for pen in pens.values()]
        figure.legend(key, names, loc="outside lower center", ncols=across, frameon=False)
        figure.suptitle(f"Strategies on {printable(comparison.puzzle)}", fontweight="bold")
        metadata = {"Date": None} if kind == "svg" else None
        figure.savefig(path, format=kind, dpi=150, metadata=metadata)
