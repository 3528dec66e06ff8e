"""The commands that make or number states: `apply`, `rank`, `unrank` and `random`."""

from __future__ import annotations

from itertools import tee
from typing import TYPE_CHECKING, Any

import click

from permsearch import api
from permsearch.cli.options import json_option, limit_options, puzzle_argument, state_of
from permsearch.cli.output import draw, emit, emit_json, flush, write
from permsearch.model.errors import InputError

if TYPE_CHECKING:
    from permsearch.model.interfaces import Ranker
    from permsearch.model.puzzle import Puzzle


@click.command()
@puzzle_argument
@click.argument("sequence", metavar="MOVES", nargs=-1, required=True)
@click.option("--from", "start", metavar="STATE", help="Default: the home state.")
@click.option("--show", is_flag=True, help="Draw the board as well.")
@json_option
def apply(
    puzzle: Puzzle[Any], sequence: tuple[str, ...], start: str | None, show: bool, as_json: bool
) -> None:
    """Play MOVES and print the state that they reach."""
    state = puzzle.play("\n".join(sequence), None if start is None else state_of(puzzle, start))
    if as_json:
        emit_json({"state": puzzle.format(state), "solved": bool(puzzle.is_goal(state))})
        return
    emit(puzzle.format(state))
    if show:
        write(draw(puzzle, state))


@click.command()
@puzzle_argument
@click.argument("state", nargs=-1, required=True)
@json_option
def rank(puzzle: Puzzle[Any], state: tuple[str, ...], as_json: bool) -> None:
    """Print the number of STATE, counting from 0."""
    ranker, given = _ranker(puzzle), state_of(puzzle, " ".join(state))
    try:
        index = ranker.rank(given)
    except ValueError as error:
        raise InputError(str(error)) from error
    _print(str(index), {"rank": str(index), "state": puzzle.format(given)}, as_json)


@click.command()
@puzzle_argument
@click.argument("index", metavar="N", type=int)
@json_option
def unrank(puzzle: Puzzle[Any], index: int, as_json: bool) -> None:
    """Print the state whose number is N."""
    ranker = _ranker(puzzle)
    if not 0 <= index < ranker.size:
        raise InputError(f"the rank {index} is out of range: it must be 0 to {ranker.size - 1}")
    text = puzzle.format(ranker.unrank(index))
    _print(text, {"rank": str(index), "state": text}, as_json)


def _ranker(puzzle: Puzzle[Any]) -> Ranker[Any]:
    if puzzle.ranker is None:
        raise InputError(f"{puzzle.name} has no ranker")
    return puzzle.ranker


@click.command()
@puzzle_argument
@click.option("-n", "count", type=click.IntRange(0), default=1, metavar="N", help="How many.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same states.")
@click.option(
    "--distance", type=click.IntRange(0), metavar="D", help="Exactly D moves from a goal."
)
@click.option("--scrambles", is_flag=True, help="Print the moves that lead to each from home.")
@json_option
@limit_options
def random(puzzle: Puzzle[Any], count: int, scrambles: bool, as_json: bool, **options: Any) -> None:
    """Print uniformly random solvable states."""
    states = api.random_states(puzzle, count, **options)
    if not scrambles:
        for text in map(puzzle.format, states):
            _print(text, {"state": text}, as_json)
        return
    states, ends = tee(states)
    found = api.scrambles(puzzle, ends, limits=options["limits"], progress=options["progress"])
    for state, moves in zip(states, found, strict=True):
        _print(" ".join(moves), {"state": puzzle.format(state), "scramble": moves}, as_json)
        flush()


def _print(text: str, fields: dict[str, Any], as_json: bool) -> None:
    if as_json:
        emit_json(fields)
    else:
        emit(text)
