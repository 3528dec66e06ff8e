"""What people call the parts of a question, over a column or as the key of a JSON object."""

import re
from typing import NamedTuple

#: These outrank a `scramble` in the same entry, which in turn outranks the other start names.
STATE_NAMES = ("start", "state", "board")
START_NAMES = (*STATE_NAMES, "position", "puzzle", "initial", "input", "from")
GOAL_NAMES = ("goal", "target", "to", "end", "final", "solved state")
WRONG_NAMES = ("num wildcards", "wildcards")  # how many slots may end up wrong
COUNTERS = ("", "id", "index", "name", "no", "nr", "number", "case", "row", "#")
_OPTION = re.compile(
    r"\b(goals?|targets?|scramble|wildcards|wrong|metric|generators|slack|timeout"
    r"|(max|maximum|allowed) (depth|moves|length)|(depth|move|time) limit)[0-9 ]*$"
)


class Field(NamedTuple):
    """One cell or value, under its `title` as written and the `name` that `heading` makes of it."""

    title: str
    name: str
    text: str


def heading(title: str) -> str:
    """`Start state`, `start_board` and `startState` as `start`."""
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower())
    if not words[1:] or words[-1] not in START_NAMES:
        return " ".join(words)
    name = " ".join(words[:-1])
    # Alone, `solution` would head moves and `solved` a yes or no.
    return "solved state" if name in ("solution", "solved", "central") else name


def looks_like_an_option(name: str) -> bool:
    """Whether whoever wrote this heading would expect it to change the answer."""
    return bool(_OPTION.search(name))
