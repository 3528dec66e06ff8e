"""The command `algorithms`."""

from functools import partial
from typing import Any

import click

from permsearch.cli.options import json_option, limit_options, puzzle_argument
from permsearch.cli.output import emit_json, write
from permsearch.drawing.terminal import columns
from permsearch.model.context import Context
from permsearch.model.errors import LimitError
from permsearch.model.puzzle import Puzzle
from permsearch.solving.algorithms.algorithms import Algorithm, find


@click.command()
@puzzle_argument
@click.option(
    "--pieces",
    type=click.IntRange(1),
    metavar="N",
    help="Disturb at most N. Default: 4, or as few as any sequence does.",
)
@json_option
@limit_options
def algorithms(puzzle: Puzzle[Any], pieces: int | None, as_json: bool, **search: Any) -> None:
    """List short sequences that disturb few pieces.

    Each is the shortest found for its kind of effect. With --timeout it looks until time is up.
    """
    found = find(puzzle, pieces, Context(**search), on_interrupt=partial(_print, as_json=as_json))
    if not found:
        raise LimitError("found no algorithm: allow more with --pieces, --max-depth or --timeout")
    _print(found, as_json)


def _print(found: list[Algorithm], as_json: bool) -> None:
    if as_json:
        for each in found:
            emit_json(each.as_dict())
    elif found:
        measure = "cost" if any(each.cost != each.length for each in found) else "length"
        rows = [(each.pieces, each.cost, each.effect, each.notation) for each in found]
        heading = ("pieces", measure, "effect", "algorithm")
        write(columns([heading, *rows], numeric=[True, True, False, False]))
