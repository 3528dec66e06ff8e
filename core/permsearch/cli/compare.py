"""`compare`: strategies side by side."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from permsearch.cli.options import (
    OutputFile,
    completes,
    json_option,
    puzzle_argument,
    scheduler_option,
    search_options,
    state_of,
)
from permsearch.cli.output import Exit, emit_json, flush, save, say, write
from permsearch.model.errors import InputError

if TYPE_CHECKING:
    from permsearch.comparing.results import Comparison
    from permsearch.model.puzzle import Puzzle


@click.command()
@puzzle_argument
@click.argument("states", nargs=-1, metavar="[STATE]...")
@click.option(
    "--file",
    type=click.Path(allow_dash=True, readable=False),
    metavar="FILE",
    help="START or START -> GOAL on each line; - is stdin.",
)
@click.option("--examples", is_flag=True, help="The puzzle's own examples.")
@click.option("-n", "--random", type=click.IntRange(1), metavar="N", help="N random states.")
@click.option("--seed", type=int, default=0, metavar="S", help="For random states. Default: 0.")
@click.option(
    "--distance",
    type=click.IntRange(0),
    multiple=True,
    metavar="D",
    help="Random states at this distance, in rows of their own; repeatable.",
)
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    metavar="NAME",
    shell_complete=completes("strategies"),
    help="Repeatable. Default: all that suit the puzzle.",
)
@click.option(
    "--heuristic",
    "heuristics",
    multiple=True,
    metavar="NAME",
    shell_complete=completes("heuristics"),
    help="Run each strategy that takes a heuristic with this one; repeatable.",
)
@json_option
@click.option("--csv", "table", type=OutputFile(), help="Write the rows as CSV; - is stdout.")
@click.option(
    "--html",
    type=OutputFile(drawn_by=["jinja2", "matplotlib"]),
    help="Write a page with the table and charts.",
)
@click.option(
    "--plot",
    type=OutputFile(".png", ".svg", drawn_by=["matplotlib"]),
    help="Draw the charts in a PNG or SVG file.",
)
@click.option("--build-timeout", type=float, metavar="SECONDS", help="Stop building after this.")
@click.option("--trace", is_flag=True, help="Their expansions on one STATE, side by side.")
@search_options
@scheduler_option
def compare(
    puzzle: Puzzle[Any],
    states: tuple[str, ...],
    file: str | None,
    examples: bool,
    distance: tuple[int, ...],
    strategies: tuple[str, ...],
    heuristics: tuple[str, ...],
    as_json: bool,
    table: Path | None,
    html: Path | None,
    plot: Path | None,
    build_timeout: float | None,
    trace: bool,
    **options: Any,
) -> None:
    """Run strategies side by side, and check their answers.

    Without states, it takes the puzzle's start and examples, and ten random states. Here the
    limits default to 5 s a query, 20 s to build and 1G, and without --timeout or --max-nodes, a
    strategy that fails twice in a row is not tried further.
    """
    if trace:
        from permsearch.cli.trace import trace_several

        trace_several(puzzle, states, strategies, heuristics, options, html)
        return
    from permsearch.comparing import comparison

    csv_to_stdout = str(table) == "-"
    if as_json and csv_to_stdout:
        raise click.UsageError("--json cannot be combined with --csv -")
    if examples and not puzzle.examples:
        raise InputError(f"{puzzle.name} has no examples: give states, --file or --random")
    given = [*(state_of(puzzle, state) for state in states), *(puzzle.examples if examples else ())]
    if file is not None:
        given += _read(puzzle, file)
    found = comparison.compare(
        puzzle,
        given if given or file is not None else None,
        strategies=strategies or None,
        heuristics=heuristics or None,
        distance=distance or None,
        build_time=build_timeout,
        **options,
    )
    if as_json or csv_to_stdout:
        _print_rows(found, as_json)
    else:
        write(str(found))
    flush()
    if table and not csv_to_stdout:
        save(table, found.csv())
    if html:
        save(html, found.html())
    if plot:
        found.plot(plot)
    if found.flagged:
        raise click.exceptions.Exit(Exit.FAILED)
    if any(row.status == "invalid" for row in found.rows):
        raise click.exceptions.Exit(Exit.BAD_INPUT)


def _read(puzzle: Puzzle[Any], file: str) -> Iterator[Any]:
    """The file's queries, and for a bad one an error that says where it is."""
    from permsearch.comparing.instances import instance
    from permsearch.formats.input import source_name
    from permsearch.formats.states.batch import read_queries

    for line, query in read_queries(file, puzzle):
        fault = instance(puzzle, query).fault
        yield InputError(f"{source_name(file)}, line {line}: {fault}") if fault else query


def _print_rows(found: Comparison, as_json: bool) -> None:
    """Rows for a program on stdout, and what they amount to for a person on stderr."""
    from permsearch.comparing import tabular

    if as_json:
        for record in found.records():
            emit_json(record)
    else:
        write(found.csv().removesuffix("\n"))
    for kind, text in tabular.notes(found):
        if kind in ("wrong", "invalid", "skipped"):
            say(f"{kind}: {text}")
    if payoff := tabular.payoff(found):
        say(payoff)
