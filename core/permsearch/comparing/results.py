"""A comparison's results: a row for each strategy and state, and a summary of each strategy."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from statistics import fmean
from typing import Any, Self

from attrs import asdict, frozen

from permsearch.model.errors import PermsearchError
from permsearch.model.limits import Limits


@frozen(kw_only=True)
class Row:
    """One strategy on one state: docs/reference/comparing.md describes each field."""

    strategy: str
    instance: int
    state: str
    status: str
    length: int | None = None
    moves: tuple[str, ...] = ()
    optimal: bool = False
    lower_bound: float | None = None
    reason: str = ""
    engine: str | None = None
    expanded: int | None = None
    generated: int | None = None
    seconds: float | None = None
    build_seconds: float | None = None
    compile_seconds: float | None = None
    peak_memory: int | None = None
    verified: bool | None = None
    flag: str = ""
    cost: float | None = None
    heuristic: str | None = None
    estimate: float | None = None
    excess: float | None = None
    label: str
    num_wildcards: int | None = None  # named as in a batch, so that the CSV reads back
    distance: int | None = None
    branching: float | None = None
    cpu_seconds: float | None = None
    pieces: list[str] | None = None

    @property
    def answered(self) -> bool:
        """Whether the row is a solution or a proof that there is none, and is not disproved."""
        return self.status in ("solved", "unsolvable") and not self.flag

    def as_dict(self) -> dict[str, Any]:
        """Plain values, for JSON and pandas."""
        return asdict(self) | {"moves": list(self.moves)}


def plain_number(number: Any) -> Any:
    """A cost or a count as JSON takes it, though it be NumPy's or a fraction. None stays."""
    if number is None:
        return None
    return int(number) if isinstance(number, Integral) else float(number)


def exceeds(cost: float, other: float) -> bool:
    """Whether `cost` is the higher, by more than adding floats in another order could explain."""
    rounded = isinstance(cost, float) or isinstance(other, float)
    return cost > other and not (rounded and math.isclose(cost, other))


def branching_factor(nodes: int, depth: int) -> float | None:
    """The effective branching factor: the b for which b + b**2 + ... + b**depth is `nodes`."""
    if not nodes or not depth:
        return None
    low, high = 0.0, math.pow(nodes, 1 / depth)
    while high - low > 1e-7 * high:
        middle = (low + high) / 2
        total = depth if middle == 1 else middle * (middle**depth - 1) / (middle - 1)
        low, high = (middle, high) if total < nodes else (low, middle)
    return round(high, 4)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


@frozen(kw_only=True)
class Summary:
    """One strategy over all states. Counts and `seconds` are means over the queries it tried."""

    strategy: str
    engine: str
    answered: int
    states: int
    length: float | None
    optimal: bool
    expanded: float | None
    generated: float | None
    seconds: float | None
    build_seconds: float | None
    compile_seconds: float | None
    peak_memory: int | None
    #: False after a crash or a wrong answer, whose time says nothing of the time to be right.
    sound: bool
    cost: float | None
    excess: float | None
    #: The heuristic that was asked for, and its mean value at the start.
    heuristic: str | None
    estimate: float | None
    branching: float | None
    cpu_seconds: float | None

    @classmethod
    def of(cls, rows: Sequence[Row], build: Mapping[str, Any]) -> Self:
        """The summary of one strategy's rows, and of what its process said of the `build`."""
        rows, first = [row for row in rows if row.status != "invalid"], rows[0]
        solved = [row for row in rows if row.verified]
        engines = {row.engine for row in rows if row.engine}
        if build.get("engine") == "compiled":  # a build that did nothing says python
            engines.add("compiled")
        peaks = [row.peak_memory or 0 for row in rows]
        return cls(
            strategy=first.strategy,
            engine="both" if len(engines) > 1 else "".join(engines),
            answered=sum(row.answered for row in rows),
            states=len(rows),
            length=_mean(row.length for row in solved),
            optimal=all(row.optimal for row in solved),
            expanded=_mean(row.expanded for row in rows),
            generated=_mean(row.generated for row in rows),
            seconds=_mean(row.seconds for row in rows),
            build_seconds=first.build_seconds,
            compile_seconds=first.compile_seconds,
            peak_memory=max([build.get("peak_memory") or 0, *peaks]) or None,
            sound=not any(row.flag or row.status == "error" for row in rows),
            cost=_mean(row.cost for row in solved),
            excess=_mean(row.excess for row in solved),
            heuristic=first.heuristic if first.label != first.strategy else None,
            estimate=_mean(row.estimate for row in rows),
            branching=_mean(row.branching for row in solved),
            cpu_seconds=_mean(row.cpu_seconds for row in rows),
        )

    @property
    def complete(self) -> bool:
        """Whether every state was answered. If not, `seconds` is less than an answer takes."""
        return 0 < self.answered == self.states

    @property
    def projectable(self) -> bool:
        """Whether `total` means anything. `auto` changes its method as the queries add up."""
        return self.sound and self.seconds is not None and self.strategy != "auto"

    def total(self, queries: float) -> float:
        """The seconds to build and then answer so many queries."""
        return (self.build_seconds or 0) + queries * (self.seconds or 0)

    def overtakes(self, rival: "Summary") -> int | None:
        """The number of queries from which this takes no longer than `rival`, if there is one."""
        if not self.complete or not rival.projectable:
            return None
        saving, outlay = (rival.seconds or 0) - (self.seconds or 0), self.total(0) - rival.total(0)
        return max(math.ceil(outlay / saving), 1) if saving > 0 else None


@frozen(repr=False)
class Comparison:
    """What `compare` found. `str()` gives the terminal table, and a notebook draws the page."""

    puzzle: str
    rows: Sequence[Row]
    summaries: Mapping[str, Summary]
    #: Why each strategy that did not run does not suit the puzzle.
    skipped: Mapping[str, str]
    limits: Limits
    build_time: float

    @property
    def flagged(self) -> list[Row]:
        """The rows that a replay or another strategy's solution proves wrong."""
        return [row for row in self.rows if row.flag]

    @property
    def by_distance(self) -> dict[tuple[str, int | None], Summary]:
        """A summary for each label and distance. States drawn at no distance come under None."""
        groups: dict[tuple[str, int | None], list[Row]] = {}
        for row in sorted(self.rows, key=lambda row: row.instance):
            if row.status != "invalid":
                groups.setdefault((row.label, row.distance), []).append(row)
        return {key: Summary.of(rows, {}) for key, rows in groups.items()}

    @property
    def break_even(self) -> dict[str, int]:
        """For each strategy that `table` overtakes, the number of queries at which it does."""
        table = self.summaries.get("table")
        return {
            name: queries
            for name, rival in self.summaries.items()
            if table and (queries := table.overtakes(rival))
        }

    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each row, as `pandas.DataFrame` and `json.dumps` take them."""
        return [row.as_dict() for row in self.rows]

    def csv(self) -> str:
        """The records as CSV, with a heading."""
        from permsearch.comparing.tabular import as_csv

        return as_csv(self.records())

    def html(self) -> str:
        """One self-contained page with the table and the charts. Needs the `report` extra."""
        from permsearch.comparing.page import comparison_page

        return comparison_page(self, "page.html")

    def plot(self, path: str | PathLike[str]) -> None:
        """Write the page's two charts as a PNG or SVG file. Needs the `report` extra."""
        from permsearch.comparing.charts import save_charts

        save_charts(self, path)

    def __repr__(self) -> str:
        from permsearch.comparing.tabular import as_text

        return as_text(self)

    def _repr_html_(self) -> str | None:
        from permsearch.comparing.page import comparison_page

        try:
            return comparison_page(self, "comparison.html")
        except PermsearchError:  # without the extra, a notebook shows the text
            return None
