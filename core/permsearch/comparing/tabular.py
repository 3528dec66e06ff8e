"""A comparison in words and cells, which the terminal and the page share, and as CSV."""

from __future__ import annotations

import csv
import io
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from permsearch.drawing.terminal import columns
from permsearch.drawing.wording import abbreviated, counted, duration, printable
from permsearch.formats.states.sheets import spreadsheet_cell
from permsearch.model.limits import format_size

if TYPE_CHECKING:
    from permsearch.comparing.results import Comparison, Row, Summary

_LEFT_ALIGNED = ("strategy", "heuristic", "engine")
_MAX_NOTES = 3  # for one strategy; the rows have the rest
_MAX_RIVALS = 4  # of more than these, the break-even sentence names only the first and the last
_WIDTH = 96  # of a paragraph: about that of the table above it


def shown(value: Any, write: Callable[[Any], str]) -> str:
    """A cell, with a dash for what was not measured."""
    return "-" if value is None else write(value)


def _setup_time(seconds: float) -> str:
    """Calling a `prepare` that does nothing takes microseconds, which would only distract."""
    return duration(seconds if seconds >= 1e-4 else 0)


def _cells(summary: Summary, distance: int | None) -> dict[str, str]:
    """A line of the table, by heading."""
    cut_short = ">" if summary.sound and not summary.complete else ""
    tenths, unproven = "{:.1f}".format, "" if summary.optimal else "*"
    return {
        "strategy": printable(summary.strategy),
        "heuristic": shown(summary.heuristic, printable),
        "distance": shown(distance, str),
        "engine": printable(summary.engine) or "-",
        "answered": f"{summary.answered}/{summary.states}",
        "length": shown(summary.length, lambda mean: tenths(mean) + unproven),
        "cost": shown(summary.cost, tenths),
        "excess": shown(summary.excess, tenths),
        "estimate": shown(summary.estimate, tenths),
        "expanded": shown(summary.expanded, abbreviated),
        "generated": shown(summary.generated, abbreviated),
        "branching": shown(summary.branching, "{:.2f}".format),
        "memory": shown(summary.peak_memory, format_size),
        "compile": shown(summary.compile_seconds, _setup_time),
        "build": shown(summary.build_seconds, _setup_time),
        "query": shown(summary.seconds, lambda mean: cut_short + duration(mean)),
        "cpu": shown(summary.cpu_seconds, duration),
    }


def table(comparison: Comparison) -> dict[tuple[str, int | None], dict[str, str]]:
    """The cells by label and distance, then by heading, without columns that would say nothing."""
    summaries = comparison.summaries.values()
    crossed = any(each.heuristic for each in summaries)
    useful = {
        "distance": _has_distances(comparison),
        "branching": _has_distances(comparison),
        "heuristic": crossed,
        "estimate": crossed,
        "cost": any(each.cost != each.length for each in summaries),
        "excess": not all(each.optimal for each in summaries),
    }
    whole = {(label, None): summary for label, summary in comparison.summaries.items()}
    lines: Mapping[Any, Summary] = comparison.by_distance if useful["distance"] else whole
    return {
        (label, distance): {
            head: cell for head, cell in _cells(summary, distance).items() if useful.get(head, True)
        }
        for (label, distance), summary in lines.items()
    }


def _has_distances(comparison: Comparison) -> bool:
    return any(row.distance is not None for row in comparison.rows)


def setting(comparison: Comparison) -> str:
    """How many states, under which limits."""
    limits = comparison.limits
    states = next(iter(comparison.summaries.values())).states
    depth = "" if limits.depth is None else f", depth {limits.depth}"
    nodes = "" if limits.nodes is None else f", {counted(limits.nodes, 'node')}"
    return (
        f"{counted(states, 'state')}; limits: {limits.time:g} s a query, "
        f"{comparison.build_time:g} s to build, {format_size(limits.memory or 0)}{depth}{nodes}"
    )


def legend(comparison: Comparison) -> str:
    """How to read the table."""
    text = "Length, nodes and query time are means; memory is the peak of the whole process."
    if _has_distances(comparison):
        text += " Branching is the b for which b + b^2 + ... + b^length nodes are generated."
    if any(summary.heuristic for summary in comparison.summaries.values()):
        text += " Estimate is the heuristic's mean value at the start."
    if not all(summary.optimal for summary in comparison.summaries.values()):
        text += " * Not proven shortest; excess is the mean over the best solution that any found."
    return text


def payoff(comparison: Comparison) -> str:
    """When the table pays for itself, or nothing if it did not take part."""
    table = comparison.summaries.get("table")
    if table is None or len(comparison.summaries) == 1:
        return ""
    if not table.complete:
        return "The table did not answer every state, so there is no break-even point."
    text, points = f"The table takes {duration(table.total(0))} to build", comparison.break_even
    rivals = sorted(points, key=points.__getitem__)
    many = len(rivals) > _MAX_RIVALS
    for place, name in enumerate([rivals[0], rivals[-1]] if many else rivals):
        number = f"{points[name]:,}" if place else counted(points[name], "query", "queries")
        bound = "" if comparison.summaries[name].complete else "at most "
        text += ", " if place else ", and pays for itself after "
        text += f"{bound}{number} against {printable(name)}"
    text += f", and in between against the {len(rivals) - 2} others" * many
    ahead = [
        printable(name)
        for name, rival in comparison.summaries.items()
        if rival is not table and rival.complete and rival.projectable and name not in points
    ]
    text += f". It never overtakes {' or '.join(ahead)}." if ahead else "."
    return f"{text} {_caveats(comparison)}"


def _caveats(comparison: Comparison) -> str:
    """What the break-even points do not take into account."""
    rivals = comparison.summaries.items()
    text = "That leaves out memory and the time to load code"
    if any(rival.excess for _, rival in rivals):
        text += ", and that some solutions are longer than the table's"
    absent = [
        f"{printable(label)} ({'it changes its method' if rival.sound else 'it failed'})"
        for label, rival in rivals
        if not rival.projectable
    ]
    return f"{text}. Not projected: {', '.join(absent)}." if absent else f"{text}."


def verdict(comparison: Comparison) -> str:
    """What the replays and the cross-checks found."""
    if flagged := comparison.flagged:
        return f"WRONG: {counted(len(flagged), 'answer')} did not pass the checks."
    replayed = sum(bool(row.verified) for row in comparison.rows)
    if not replayed:
        return "There was no solution to replay."
    return f"Replayed {counted(replayed, 'solution')}: no faults, and no disagreement."


def notes(comparison: Comparison) -> list[tuple[str, str]]:
    """The kind and text of a line for each fault, set of databases and strategy left out."""
    grouped: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    first = next(iter(comparison.summaries))
    for row in sorted(comparison.rows, key=lambda row: not row.flag):
        if row.status == "invalid":
            if row.label == first:
                grouped["invalid", ""][row.reason].append(row.instance)
        elif not row.answered:
            grouped[outcome(row), row.label][row.flag or row.reason].append(row.instance)
    sharing: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (kind, name), reasons in grouped.items():
        texts = [f"{_states(numbers)}: {reason}" for reason, numbers in reasons.items()]
        if len(texts) > _MAX_NOTES + 1:
            texts[_MAX_NOTES:] = [
                f"{sum(map(len, list(reasons.values())[_MAX_NOTES:]))} more states"
            ]
        for text in texts:
            sharing[kind, text] += [name] if name else []
    lines = [
        (kind, f"{', '.join(names)} on {text}" if names else text)
        for (kind, text), names in sharing.items()
    ]
    followed = {row.label: row.pieces for row in comparison.rows if row.pieces}
    lines += [("databases", f"{name}: {' / '.join(each)}") for name, each in followed.items()]
    lines += [("skipped", f"{name}: {reason}") for name, reason in comparison.skipped.items()]
    return [(kind, printable(text)) for kind, text in lines]


def outcome(row: Row) -> str:
    """A row's status, unless it was proved wrong."""
    return "wrong" if row.flag else row.status


def _states(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"state {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"states {numbers[0]}-{numbers[-1]}"
    more = f" and {len(numbers) - 5} more" if len(numbers) > 5 else ""
    return f"states {', '.join(map(str, numbers[:5]))}{more}"


def as_text(comparison: Comparison) -> str:
    """The table and its conclusions, for a terminal."""
    rows = list(table(comparison).values())
    numeric = [head not in _LEFT_ALIGNED for head in rows[0]]
    grid = columns([rows[0].keys(), *(row.values() for row in rows)], numeric)
    lines = [f"{printable(comparison.puzzle)}: {setting(comparison)}", "", grid, ""]
    remarks = notes(comparison)
    lines += [f"{kind}: {text}" for kind, text in remarks if kind == "databases"]
    for paragraph in (legend(comparison), verdict(comparison), payoff(comparison)):
        lines += textwrap.wrap(paragraph, _WIDTH, break_on_hyphens=False)
    if faults := [f"{kind}: {text}" for kind, text in remarks if kind != "databases"]:
        lines += ["", *faults]
    return "\n".join(lines)


def as_csv(records: Sequence[Mapping[str, Any]]) -> str:
    """Records with a heading. Text that a spreadsheet would evaluate gets an apostrophe."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    file.write(",".join(records[0]) + "\n")
    writer.writerows(map(_csv_cell, record.values()) for record in records)
    return file.getvalue()


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " ".join(value)
    return spreadsheet_cell(printable(value)) if isinstance(value, str) else value
