"""The statements and blocks that twsearch's and ksolve's definitions and scrambles are made of."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from permsearch.model.bounds import at_most
from permsearch.model.errors import InputError, excerpt, suggestion
from permsearch.model.text import Line
from permsearch.permutation.pieces import Orbit

_MOST_NAMES_WITH_COMMAS = 1_000  # each is tried at every word
_NUMBER = re.compile(r"[-+.?]?[0-9].*|\?")
_ROW = re.compile(r"[\s0-9?,;\[\]]*")


class Rows(NamedTuple):
    """What a block says of one set: labels or sources, then twists."""

    line: int
    first: list[int | None]  # None for a `?`
    twists: list[int | None]


class WordReader:
    """The words of a file, one at a time. It reads no further than it is asked to.

    Commas and semicolons part words, as in a spreadsheet, except within one of `names`.
    """

    def __init__(self, lines: Iterable[Line], names: Iterable[str] = ()) -> None:
        self._lines = iter(lines)
        whole = sorted((name for name in names if "," in name or ";" in name), key=len)[::-1]
        at_most(len(whole), _MOST_NAMES_WITH_COMMAS, "names with a comma or a semicolon")
        spelt = "".join(rf"{re.escape(name)}[0-9]*'?(?![^\s,;])|" for name in whole)
        self._word = re.compile(rf"{spelt}[^\s,;]+|,")
        self._ahead: list[str] = []  # the rest of the current line, last word first
        self.line = 1

    def peek(self) -> str:
        """The next word, or "" at the end."""
        while not self._ahead:
            self.line, text = next(self._lines, (self.line, None))
            if text is None:
                return ""
            if _ROW.fullmatch(text):  # a pasted list
                text = text.replace("[", " ").replace("]", " ")
            self._ahead = self._word.findall(text)[::-1]
        return self._ahead[-1]

    def take(self) -> str:
        """The next word that is no comma, or "" at the end."""
        self.skip_commas()
        return self.take_any()

    def take_any(self) -> str:
        """The next word or comma, or "" at the end."""
        return self._ahead.pop() if self.peek() else ""

    def skip_commas(self) -> str:
        """Drop any commas, and return the next word without taking it."""
        while self.peek() == ",":
            self._ahead.pop()
        return self.peek()

    def rest_of_line(self) -> list[str]:
        """The words that are left on the current line, without commas at their end."""
        words, self._ahead = self._ahead[::-1], []
        while words[-1:] == [","]:
            words.pop()
        return words

    def put_back(self, words: list[str]) -> None:
        """Undo `rest_of_line` for these words."""
        self._ahead = words[::-1]

    def fault_at(self, line: int, message: str) -> InputError:
        """An error about an earlier line, to which `self.line` goes back for the message."""
        self.line = line
        return InputError(message)

    def argument(self, usage: str) -> str:
        """The next word, which must be on the current line."""
        if not any(word != "," for word in reversed(self._ahead)):
            raise InputError(f"the line is incomplete: write {usage}")
        return self.take()


def integer(word: str) -> int:
    """A number written as plain digits."""
    if not re.fullmatch(r"[0-9]{1,9}", word):
        raise InputError(f"expected a whole number without a sign, not {excerpt(word)}")
    return int(word)


def read_block(words: WordReader, orbits: Mapping[str, Orbit], wrapping: bool) -> dict[str, Rows]:
    """The sets that a block lists, up to its `End` or the end of the file.

    With `wrapping`, as in ksolve+, line ends mean nothing. Without it, numbers that span several
    lines must start their twists on a new one, so a short row cannot borrow from the next.
    """
    block: dict[str, Rows] = {}
    while (name := words.take()) in orbits or name.lower() not in ("", "end"):
        if name not in orbits:
            raise InputError(
                f"expected End or the name of a set, not {excerpt(name)}: "
                f"{suggestion(name, [*orbits, 'End'])}"
            )
        if name in block:
            raise InputError(f"the set {name} is listed twice in one block")
        block[name] = _read_rows(words, name, orbits, wrapping)
    return block


def _read_rows(words: WordReader, name: str, orbits: Mapping[str, Orbit], wrapping: bool) -> Rows:
    size, start = orbits[name].size, words.line
    numbers: list[int | None] = []
    lines: list[int] = []
    while (word := words.skip_commas()) not in orbits and _NUMBER.fullmatch(word):
        if word[0] == "?" and word[1:]:
            raise InputError(f"{excerpt(word)}, an open place with a sample, is not supported")
        numbers.append(None if words.take() == "?" else integer(word))
        lines.append(words.line)
        if len(numbers) > 4 * size + 100:  # plainly too many, and enough for the message
            break
    joined = len(numbers) == 2 * size and lines[size - 1] == lines[size] and lines[0] != lines[-1]
    if len(numbers) not in (size, 2 * size) or (joined and not wrapping):
        widths = " + ".join(str(lines.count(line)) for line in list(dict.fromkeys(lines))[:8])
        raise words.fault_at(
            lines[0] if lines else start,
            f"the set {name} needs a row of {size} numbers, and may have a row of {size} "
            f"twists, but has {widths or 'none'}",
        )
    return Rows(lines[0], numbers[:size], numbers[size:] or [0] * size)
