"""`solve --trace` and `compare --trace`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource
from rich.cells import cell_len

from permsearch.cli.answers import sentence
from permsearch.cli.options import state_of
from permsearch.cli.output import emit, emit_json, save, say
from permsearch.drawing.wording import counted, printable
from permsearch.model.costs import has_costs
from permsearch.model.errors import InputError
from permsearch.tracing.traces import side_by_side, trace, traceable

if TYPE_CHECKING:
    from permsearch.model.puzzle import Puzzle
    from permsearch.model.result import Result

_ROW = "{:>6} {:>7} {:>7} {:>9}  {}"
#: The options of `compare` that choose many states, or write their table.
_FOR_TABLES = (
    "--file",
    "--examples",
    "--random",
    "--seed",
    "--distance",
    "--json",
    "--csv",
    "--plot",
    "--build-timeout",
    "--scheduler",
)
_COMPARE_SECONDS, _COMPARE_MEMORY = 5, "1G"  # as in any comparison


def trace_one(
    puzzle: Puzzle[Any], state: Any, search: dict[str, Any], as_json: bool, html: Path | None
) -> Result:
    """Print each expansion of one search, and write its page."""
    settings = _in_python(search)
    del settings["first"]
    traced, bound = trace(puzzle, state, **settings), None
    for step in traced:
        if step.number == 1 and step.frontier is None:
            say("this strategy does not tell its frontier; g is the cheapest way that it has seen")
        if as_json:
            emit_json(step.as_dict())
            continue
        if step.number == 1:
            emit(_ROW.format("", "g", "h", "frontier", "state"))
        if step.bound != bound:
            emit(f"bound {_figure(bound := step.bound)}")
        text = _one_line(step.text) + "  (backward)" * step.backward
        emit(_ROW.format(step.number, *map(_figure, (step.g, step.h, step.frontier)), text))
    if html:
        save(html, traced.html())
    return traced.result


def trace_several(
    puzzle: Puzzle[Any],
    states: Sequence[str],
    strategies: Sequence[str],
    heuristics: Sequence[str],
    search: dict[str, Any],
    html: Path | None,
) -> None:
    """Print a column of expansions for each strategy, or write their page; then the answers."""
    from attrs import evolve

    from permsearch.comparing.entrants import choose_entrants

    command = click.get_current_context()
    for option in command.command.params:
        typed = command.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if typed and option.opts[-1] in _FOR_TABLES:
            raise click.UsageError(f"--trace cannot be combined with {option.opts[-1]}")
    if len(states) > 1 or (not states and puzzle.start is None):
        raise click.UsageError(f"--trace takes one STATE, not {len(states)}")
    start = state_of(puzzle, states[0]) if states else puzzle.start
    entrants, skipped = choose_entrants(puzzle, strategies or None, heuristics or None, True)
    for label, why in skipped.items() if strategies else ():
        say(f"skipped: {label} {why}")
    limits = _in_python(search)["limits"]
    limits = evolve(
        limits, time=limits.time or _COMPARE_SECONDS, memory=limits.memory or _COMPARE_MEMORY
    )
    settings: dict[str, Any] = {"limits": limits, "progress": search["progress"]}
    traces = [
        trace(puzzle, start, strategy=each.strategy_name, heuristic=each.heuristic_name, **settings)
        for each in entrants.values()
        if strategies or traceable(each.strategy)
    ]
    records = [each._recorded() for each in traces]
    if html:
        save(html, side_by_side(traces))
    else:
        _print_columns([[each.label, *map(_one_line, each.expanded())] for each in records])
    for each in records:
        cut = f", of which {each.tracer.recorded} are shown" * each.tracer.cut
        work = counted(each.result.expanded, "expansion") + cut
        emit(f"{each.label}: {work}; {sentence(each.result, has_costs(puzzle))}")


def _in_python(search: dict[str, Any]) -> dict[str, Any]:
    if search["engine"] == "compiled":
        raise InputError("--trace runs the python engine, so it cannot take --engine compiled")
    return {name: value for name, value in search.items() if name != "engine"}


def _print_columns(columns: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in columns]
    for number, row in enumerate(zip_longest(*columns, fillvalue="")):
        cells = (
            text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)
        )
        emit(f"{number or '':>3}  {'   '.join(cells)}".rstrip())


def _one_line(text: str) -> str:
    return printable(" / ".join(text.splitlines()))


def _figure(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{float(value):.7g}"
