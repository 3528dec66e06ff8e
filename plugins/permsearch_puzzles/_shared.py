"""What several puzzles of the catalogue need."""

import re
from collections.abc import Iterable

from permsearch import Drawing, InputError

#: The longest row, ring or stack. Its definition takes a few seconds to build.
MOST_PIECES = 1_000


def require_between(what: str, value: int, least: int, most: int = MOST_PIECES) -> None:
    """Refuse a size before anything of that size is made."""
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {value}")


def spaced(labels: Iterable[object]) -> str:
    """A state as text."""
    return " ".join(map(str, labels))


def words(text: str) -> list[str]:
    """The words of a typed state, which may be a pasted list or array."""
    return re.findall(r"""[^\s,;/|\[\]()"']+""", text.strip().removeprefix("array("))


def reversal(length: int, slots: int) -> list[int]:
    """The permutation that reverses the first `length` of `slots` slots."""
    return [*reversed(range(length)), *range(length, slots)]


def from_zero(pieces: int, text: str) -> str:
    """A whole arrangement of 1 to `pieces`, renumbered from 0. Any other text is left alone."""
    labels = words(text)
    if len(labels) != pieces:
        labels = list("".join(labels))
    if len(labels) != pieces or set(labels) != {str(n + 1) for n in range(pieces)}:
        return text
    return spaced(int(label) - 1 for label in labels)


def ring(slots: int) -> Drawing:
    """Slots clockwise round a rectangular track, from its top left."""
    top = (slots + 1) // 2
    places = [(slot, 0) if slot < top else (2 * top - 1 - slot, 1) for slot in range(slots)]
    lines = [(slot, (slot + 1) % slots) for slot in range(slots)]
    return Drawing.at([(1.5 * x, 1.5 * y) for x, y in places], lines)
