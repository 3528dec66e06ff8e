"""`solve`: one state, a scramble, or a batch."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from permsearch import api
from permsearch.cli.answers import Answers
from permsearch.cli.options import (
    OutputFile,
    completes,
    json_option,
    puzzle_argument,
    scheduler_option,
    search_options,
    state_of,
)
from permsearch.cli.output import save, say
from permsearch.cli.solutions import Listing, listing_options, with_slack
from permsearch.model.result import Interrupted, Result

if TYPE_CHECKING:
    from permsearch.model.puzzle import Puzzle


@click.command()
@puzzle_argument
@click.argument("start", nargs=-1, metavar="[START]")
@click.option("--scramble", metavar="MOVES", help="Start where these moves lead from home.")
@click.option(
    "--file",
    type=click.Path(allow_dash=True, readable=False),
    metavar="FILE",
    help="A batch: START or START -> GOAL on each line; - is stdin.",
)
@click.option(
    "--strategy",
    default="auto",
    metavar="NAME",
    shell_complete=completes("strategies"),
    help="The algorithm. Default: auto.",
)
@click.option("--quick", is_flag=True, help="A good solution soon, and a better one by --timeout.")
@click.option(
    "--heuristic",
    metavar="NAME",
    shell_complete=completes("heuristics"),
    help="What guides the search. Default: whatever prunes best for its cost.",
)
@click.option("--first", is_flag=True, help="The first shortest solution in move order.")
@listing_options
@click.option("--print", "bare", type=click.Choice(["length", "moves"]), help="Print only this.")
@json_option
@click.option("--show", is_flag=True, help="Draw the board after each step.")
@click.option(
    "--html", type=OutputFile(drawn_by=["jinja2"]), help="Write a page that plays the solution."
)
@search_options
@scheduler_option
def solve(
    puzzle: Puzzle[Any],
    start: tuple[str, ...],
    scramble: str | None,
    file: str | None,
    strategy: str,
    quick: bool,
    heuristic: str | None,
    first: bool,
    listing: Listing | None,
    bare: str | None,
    as_json: bool,
    show: bool,
    html: Path | None,
    cluster: str | None,
    **search: Any,
) -> None:
    """Find a shortest solution of START, a scramble or a batch."""
    several = {listing.flag: True} if listing else {}
    if not start and scramble is None and file is None:
        raise click.UsageError("give a START, --scramble MOVES or --file FILE")
    if cluster and file is None:
        raise click.UsageError("--scheduler spreads a batch, so it needs --file")
    _at_most_one({"START": start, "--scramble": scramble is not None, "--file": file is not None})
    _at_most_one({"--print": bare, "--json": as_json, "--show": show})
    _at_most_one({"--html": html, "--file": file is not None})
    _at_most_one({"--html": html, "--scheduler": cluster, **several})
    _at_most_one({"--first": first, **several})
    _at_most_one({"--heuristic": heuristic, **several})
    _at_most_one({"--quick": quick, "--strategy": strategy != "auto"})
    _at_most_one({"--quick": quick, "--first": first, **several})
    strategy = "quick" if quick else strategy

    answers = Answers(puzzle, bare or ("json" if as_json else "boards" if show else "text"))
    if listing and strategy != "auto":
        from permsearch.registry.loader import current

        current().strategy(strategy)
        say(f"solutions are listed by a search of their own, and not by {strategy}")
    if file is not None:
        from permsearch.cli.batch import Batch

        batch, limits = Batch(puzzle, file, answers), search["limits"]
        for metric, own_slack, depth in batch.sections():
            asked = puzzle.variant(metric=metric) if metric else puzzle
            search["limits"] = limits if depth is None else evolve(limits, depth=depth)
            if listed := with_slack(listing, own_slack):
                for query in batch:
                    batch.answer(listed.results(asked, query, search))
            else:
                options = {"strategy": strategy, "first": first, "cluster": cluster, **search}
                with _best_so_far(lambda result: batch.answer([result])):
                    for result in api.solve_many(asked, batch, heuristic=heuristic, **options):
                        batch.answer([result])
    else:
        state = state_of(puzzle, " ".join(start)) if start else puzzle.play(scramble or "")
        if listing:
            for result in listing.results(puzzle, state, search):
                answers.add(result)
        else:
            with _best_so_far(answers.add):
                result = api.solve(
                    puzzle, state, strategy=strategy, first=first, heuristic=heuristic, **search
                )
            answers.add(result)
            if html:
                _write_page(puzzle, result, html)
    raise click.exceptions.Exit(answers.status)


@contextmanager
def _best_so_far(answer: Callable[[Result], None]) -> Iterator[None]:
    """On Ctrl-C, give the solution that `quick` had found."""
    try:
        yield
    except Interrupted as stop:
        answer(stop.result)
        raise


def _at_most_one(options: dict[str, object]) -> None:
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{given[0]} cannot be combined with {given[1]}")


def _write_page(puzzle: Puzzle[Any], result: Result, path: Path) -> None:
    from permsearch.drawing.player import solution_page

    save(path, solution_page(puzzle, result))
