"""Puzzles whose every slot is a variable: a disc's peg, a light, the water in a jug.

A variable is an orbit of one slot, whose twist is its value. No engine needs to know more, and an
abstraction can forget each variable apart from the others.
"""

from collections.abc import Iterable

from permsearch.model.bounds import MAX_MODULUS, MAX_SLOTS, at_most
from permsearch.model.errors import InputError
from permsearch.model.text import clean, split_labels
from permsearch.permutation.notation.definition import (
    GoalText,
    Options,
    about,
    as_list,
    goal_texts,
    joined_if_values,
)
from permsearch.permutation.pieces import Orbit, Pieces
from permsearch.permutation.tokens import read_tokens

#: The values of one variable: words in a text, the characters of a single word, or a list.
_OfOneVariable = str | Iterable[str | int]
#: The values that all slots share, or a list of values for each slot.
Values = _OfOneVariable | Iterable[Iterable[str | int]]


def as_variables(
    values: Values, goal: GoalText, options: Options
) -> tuple[list[list[str]], Options]:
    """The goals and the options that define a puzzle whose slots take these `values`.

    Each goal is in a list of its own, or "aaa" and "bbb" would be the two labels of one goal.
    """
    if options.get("orbits"):
        raise InputError("give values or orbits, not both: one orbit can have values of its own")
    goals = goal_texts(goal, may_be_labels=False)
    with about("values"):
        wanted = 'a list of them, like "a b c" or range(4)'
        given = values if isinstance(values, str) else as_list(values, wanted)
        if given and all(isinstance(n, Iterable) and not isinstance(n, str) for n in given):
            each = list(map(value_names, given))
            goals = joined_if_values(goals, each)
        else:
            names = value_names(given)
            goals = joined_if_values(goals, [names] * len(goals))
            words = [token.label for token in read_tokens(goals[0], None)]
            by_letter = all(len(name) == 1 for name in names) and "?=" not in goals[0]
            each = [names] * (sum(map(len, words)) if by_letter else len(words))
        at_most(len(each), MAX_SLOTS, "slots")
        orbits = [Orbit(f"V{n}", 1, len(names), names) for n, names in enumerate(each)]
    options = {**options, "orbits": orbits}
    if "home" not in options and all("?" in text for text in goals):
        options["home"] = " ".join(names[0] for names in each)
    return [[text] for text in goals], options


def written_labels(pieces: Pieces) -> set[str]:
    """The labels that a state's text may hold, where a variable's are its values."""
    orbits = zip(pieces.orbits, pieces.labels, strict=True)
    return {label for orbit, labels in orbits for label in orbit.values or labels}


def value_names(given: object) -> tuple[str, ...]:
    """The values of one variable, as text."""
    if isinstance(given, str):
        words = split_labels(given)
        names = list(words[0]) if len(words) == 1 else words
    else:
        names = [clean(str(name)) for name in as_list(given, "a list of values")]
    if not names:
        raise InputError("a variable needs at least one")
    at_most(len(names), MAX_MODULUS, "values of one variable")
    return tuple(names)
