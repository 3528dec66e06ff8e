"""The commands that visit every state: `table` and `census`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from permsearch import api
from permsearch.cli.options import (
    Command,
    OutputFile,
    json_option,
    puzzle_argument,
    scheduler_option,
    search_options,
    stack,
)
from permsearch.cli.output import emit, emit_json, flush, has_unicode, say, write
from permsearch.drawing.terminal import histogram
from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError
from permsearch.model.limits import Limits, format_size
from permsearch.permutation.as_data import as_data

if TYPE_CHECKING:
    from permsearch.heuristics.patterns.database import PatternDatabase
    from permsearch.model.puzzle import Puzzle
    from permsearch.tables.levels import Census
    from permsearch.tables.table import Table


def _sweep_options(command: Command) -> Command:
    return stack(
        command,
        click.option(
            "--workdir",
            type=click.Path(file_okay=False, path_type=Path),
            metavar="DIR",
            help="Keep the search on disk here, and resume it from here.",
        ),
        scheduler_option,
        click.option(
            "--plot",
            type=OutputFile(".png", ".svg", drawn_by=["matplotlib"]),
            help="Draw the counts as PNG or SVG.",
        ),
        json_option,
        search_options,
    )


@click.command()
@puzzle_argument
@click.option(
    "--patterns", metavar="SIZE", help="Build instead the best pattern databases of this size."
)
@click.option("--quick", is_flag=True, help="Build instead what `solve --quick` needs.")
@_sweep_options
def table(
    puzzle: Puzzle[Any],
    patterns: str | None,
    quick: bool,
    plot: Path | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Build and store the table of every state's distance."""
    if patterns is None and not quick:
        built = api.table(puzzle, **search)
        _print_table(built, as_json)
        _plot(built, plot, puzzle)
        return
    if patterns is not None and quick:
        raise click.UsageError("--patterns cannot be combined with --quick")
    if plot or search["workdir"] or search["cluster"] or search["engine"] == "python":
        raise click.UsageError(
            f"{'--quick' if quick else '--patterns'} cannot be combined with --plot, --workdir, "
            "--scheduler or --engine python"
        )
    if patterns is None:
        size = api.quick_tables(puzzle, limits=search["limits"], progress=search["progress"])
        if as_json:
            emit_json({"size": size})
        else:
            emit(f"ready for `solve --quick`, with {format_size(size)} of tables")
        return
    databases = api.patterns(puzzle, patterns, limits=search["limits"], progress=search["progress"])
    if not databases:
        why = _why_no_database(puzzle, search["limits"])
        raise InputError(f"no pattern database of {puzzle.name} fits in {patterns}{why}")
    for database in databases:
        if not as_json:
            emit(f"pieces: {database.pieces}{', additive' * database.additive}")
        _print_table(database, as_json, pieces=database.pieces, additive=database.additive)


def _why_no_database(puzzle: Puzzle[Any], limits: Limits | None) -> str:
    from permsearch.heuristics import require_data
    from permsearch.heuristics.patterns.choose_abstractions import why_none

    why = why_none(require_data(puzzle), Context(limits))
    return why and f": {why}"


@click.command()
@puzzle_argument
@click.option("--from", "start", metavar="STATE", help="Count forward from this state instead.")
@click.option("--edges", type=OutputFile(), help="Also write the graph as an edge list.")
@_sweep_options
def census(
    puzzle: Puzzle[Any], edges: Path | None, plot: Path | None, as_json: bool, **search: Any
) -> None:
    """Count the states at each distance, storing nothing."""
    if search["start"] is not None and (data := as_data(puzzle)) and data.wrong:
        say("wrong slots play no part in a count from a state")
    found = api.census(puzzle, **search)
    farthest = [puzzle.format(state) for state in found.farthest]
    if as_json:
        emit_json({**_counts(found), "farthest": farthest, "reason": found.reason})
    elif found.counts:  # a limit can come before the first level
        _print_counts(found)
        for state in farthest:
            emit(f"farthest: {state}")
    _plot(found, plot, puzzle)
    if found.reason:
        raise LimitError(found.reason)
    if edges:
        flush()
        shared = {name: search[name] for name in ("start", "limits", "progress")}
        written = api.write_edges(puzzle, edges, **shared)
        say(f"wrote {written:,} edges to {edges}")


def _counts(found: Table | PatternDatabase | Census) -> dict[str, Any]:
    return {
        "counts": [int(count) for count in found.counts],
        "total": int(found.total),
        "complete": bool(found.complete),
    }


def _print_counts(found: Table | PatternDatabase | Census) -> None:
    write(histogram(found.counts, unicode=has_unicode()))
    rest = "" if found.complete else f" within {len(found.counts) - 1} moves; there may be more"
    emit(f"total: {found.total:,} states{rest}")


def _print_table(built: Table | PatternDatabase, as_json: bool, **more: object) -> None:
    if as_json:
        path = built.path and str(built.path)
        emit_json({**_counts(built), "path": path, "size": built.size, **more})
        return
    _print_counts(built)
    emit(f"stored: {built.path} ({format_size(built.size)})" if built.path else "not stored")


def _plot(found: Table | Census, path: Path | None, puzzle: Puzzle[Any]) -> None:
    if path and found.counts:
        flush()
        from permsearch.drawing.plots import plot_counts

        plot_counts(found.counts, path, puzzle.name)
