"""Puzzles whose every slot is a variable: a disc's peg, a light, the water in a jug.

A variable is an orbit of one slot, whose twist is its value. No engine needs to know more, and an
abstraction can forget each variable apart from the others.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from permsearch.model.bounds import MAX_MODULUS, MAX_SLOTS, at_most
from permsearch.model.errors import InputError
from permsearch.model.text import split_labels
from permsearch.permutation.notation.definition import Options, about
from permsearch.permutation.pieces import Orbit, Pieces
from permsearch.permutation.tokens import read_tokens

#: The values of one variable: words in a text, the characters of a single word, or a list.
Names = str | Iterable[str | int]
#: The values that all slots share, or a list of values for each slot.
Values = Names | Iterable[Iterable[str | int]]


def reusable(values: Values) -> Values:
    """`values` with every generator among them made a list, so that they can be read twice."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return values
    given: list[Any] = list(values)
    return [list(each) if isinstance(each, Iterator) else each for each in given]


def with_variables(values: Values, goals: Sequence[str], options: Options) -> Options:
    """`options`, with an orbit for each variable and, if no goal is whole, a home."""
    if options.get("orbits"):
        raise InputError("give values or orbits, not both: one orbit can have values of its own")
    with about("values"):
        each = _for_each_slot(values, goals[0])
        at_most(len(each), MAX_SLOTS, "slots")
        orbits = [Orbit(f"V{n}", 1, len(names), names) for n, names in enumerate(each)]
    options = {**options, "orbits": orbits}
    if "home" not in options and all("?" in goal for goal in goals):
        options["home"] = " ".join(names[0] for names in each)
    return options


def joined_values(goals: list[str], values: Values) -> list[str]:
    """`goals`, but `["on", "off"]` is one state of two variables, and not two states of one."""
    if len(goals) < 2 or any(len(split_labels(goal)) != 1 for goal in goals):
        return goals
    with about("values"):
        each = _for_each_slot(values, joined := " ".join(goals))
    named = all(goal in ("?", *names) for goal, names in zip(goals, each, strict=False))
    return [joined] if named and len(each) == len(goals) else goals


def written_labels(pieces: Pieces) -> set[str]:
    """The labels that a state's text may hold, where a variable's are its values."""
    orbits = zip(pieces.orbits, pieces.labels, strict=True)
    return {label for orbit, labels in orbits for label in orbit.values or labels}


def _for_each_slot(values: Values, goal: str) -> list[tuple[str, ...]]:
    if not isinstance(values, Iterable):
        raise InputError(f'list them, like "a b c" or range(4), not {values!r}')
    if not isinstance(values, str):
        listed: list[Any] = list(values)
        if listed and all(isinstance(n, Iterable) and not isinstance(n, str) for n in listed):
            return list(map(_names, listed))
        values = listed
    names = _names(values)
    words = [token.label for token in read_tokens(goal, None)]
    runs = all(len(name) == 1 for name in names) and "?=" not in goal
    return [names] * (sum(map(len, words)) if runs else len(words))


def _names(given: object) -> tuple[str, ...]:
    if isinstance(given, str):
        words = split_labels(given)
        names = list(words[0]) if len(words) == 1 else words
    else:
        assert isinstance(given, Iterable)
        names = list(map(str, given))
    if not names:
        raise InputError("a variable needs at least one")
    at_most(len(names), MAX_MODULUS, "values of one variable")
    return tuple(names)
