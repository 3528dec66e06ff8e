"""`info`: a puzzle's rules and size."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import click

from permsearch import api
from permsearch.cli.options import json_option, puzzle_argument, search_options
from permsearch.cli.output import draw, emit, emit_json, flush, write
from permsearch.drawing.wording import counted
from permsearch.groups.budgets import heeding
from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data, over_arrays
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import searchable

_GOALS_SHOWN, _MOVES_SHOWN = 12, 120  # about half a screen each; --json has more
_INDENT = 10  # room for the longest name of a field


@click.command()
@puzzle_argument
@click.option("--count", is_flag=True, help="Count the states even where that takes long.")
@json_option
@search_options
def info(puzzle: Puzzle[Any], count: bool, as_json: bool, **search: Any) -> None:
    """Show the rules, moves, goals, symmetries and number of solvable states."""
    facts = _facts(puzzle)
    if not as_json:
        _describe(puzzle, facts)
        flush()  # the rest may take a while
    symmetries, all_found = _symmetries(puzzle)
    if symmetries and not as_json:
        some = f"{'' if all_found else 'at least '}{symmetries} symmetries, counting the identity"
        _field("symmetry", [some if symmetries > 1 else "none" if all_found else "none found"])
        flush()
    with heeding(Context(**search)):
        slow = not count and not puzzle.count_is_quick
        states = None if slow else puzzle.count()
        order = None
        if as_json and isinstance(puzzle, PermutationPuzzle):
            order = puzzle.group_order(quick=not count)
    if states is None and count:
        census = api.census(puzzle, **search)
        if census.reason:
            raise LimitError(census.reason)
        states = census.total if census.complete else None
    if as_json:
        facts |= {"symmetries": symmetries, "symmetries_exact": all_found}
        emit_json({**facts, "states": _decimal(states), "group_order": _decimal(order)})
    elif states is not None:
        _field("states", [f"{states} solvable"])
    else:
        obstacle = "the group is large" if slow else "it takes a search"
        _field("states", [f"not counted, since {obstacle}" + ("" if count else ": use --count")])


def _symmetries(puzzle: Puzzle[Any]) -> tuple[int | None, bool]:
    """How many were found in a puzzle given as data, and whether there can be no others."""
    if (data := as_data(searchable(puzzle))) is None:
        return None, False
    from permsearch.permutation.symmetries import symmetry_count

    return symmetry_count(data)


def _decimal(number: int | None) -> str | None:
    """The number as text, since readers of JSON round large numbers."""
    return None if number is None else str(number)


def _facts(puzzle: Puzzle[Any]) -> dict[str, Any]:
    data = puzzle if isinstance(puzzle, PermutationPuzzle) else None
    arrays = over_arrays(puzzle)
    if data:
        goals = [_goal_text(data, pattern) for pattern in data.goal_patterns]
    else:
        goals = [puzzle.format(goal) for goal in islice(puzzle.goals, 1000)]
    return {
        "name": puzzle.name,
        "description": puzzle.description,
        "slots": data.pieces.slots if data else None,
        "moves": list(arrays.array_rules.names) if arrays else [move.name for move in puzzle.moves],
        "metric": data.metric if data else None,
        "goals": goals,
        "wrong": data.wrong if data else 0,
        "named_goals": list(puzzle.named_goals),
        "examples": list(puzzle.examples),
    }


def _goal_text(puzzle: PermutationPuzzle, pattern: tuple[int, ...]) -> str:
    """A community's notation need not have a way to write an open slot."""
    return puzzle.format(pattern) if min(pattern) >= 0 else puzzle.pieces.write(pattern)


def _describe(puzzle: Puzzle[Any], facts: dict[str, Any]) -> None:
    emit(puzzle.name)
    _field("rules", [line for text in puzzle.description.splitlines() for line in _wrap(text)])
    if isinstance(puzzle, PermutationPuzzle):
        orbits = puzzle.pieces.orbits
        sizes = [
            f"{orbit.size}"
            + (f" {orbit.name}" if len(orbits) > 1 else "")
            + (f" with {orbit.modulus} twists" if orbit.modulus > 1 else "")
            for orbit in orbits
            if not orbit.values
        ]
        variables = Counter(orbit.values for orbit in orbits if orbit.values)
        sizes += [f"{n} with the values {' '.join(values)}" for values, n in variables.items()]
        _field("slots", _wrap(", ".join(sizes)))
    unlisted = "those that `successors` yields" if puzzle._overrides("successors") else "none"
    _field("moves", _wrap(" ".join(_first(facts["moves"], _MOVES_SHOWN)) or unlisted))
    _field("metric", [facts["metric"]] if facts["metric"] else [])
    _field("goal", _first(facts["goals"], _GOALS_SHOWN) or ["any state that passes its test"])
    if wrong := facts["wrong"]:
        _field("", [f"in all but at most {counted(wrong, 'slot')}"])
    if names := facts["named_goals"]:
        _field("named", _wrap(f"{' '.join(names)} (other goals, for --goal)"))
    _field("examples", _first(facts["examples"], _GOALS_SHOWN))
    _field("start", [] if puzzle.start is None else [puzzle.format(puzzle.start)])
    try:
        home = puzzle.home
    except InputError:
        return
    if not puzzle.is_goal(home) and home != puzzle.start:
        _field("home", [puzzle.format(home)])
    if puzzle.drawing:
        emit("board")
        write(textwrap.indent(draw(puzzle, home), " " * _INDENT))


def _first(items: Sequence[str], most: int) -> list[str]:
    return [*items[:most], *(["and more"] if len(items) > most else [])]


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, 80 - _INDENT, break_long_words=False, break_on_hyphens=False)


def _field(name: str, lines: Sequence[str]) -> None:
    rows = (row for line in lines for row in line.split("\n"))  # a state may be drawn on several
    for number, line in enumerate(rows):
        emit(f"{'' if number else name:<{_INDENT}}{line}")
