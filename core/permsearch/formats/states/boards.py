"""States that are typed one to a line, or as boards over several lines."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from permsearch.formats.translator import Translator
from permsearch.model.errors import InputError, excerpt
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query
from permsearch.model.text import Line, require_unicode, split_labels
from permsearch.permutation.notation.variables import written_labels
from permsearch.permutation.puzzle import PermutationPuzzle

_MOST_ROWS = 100  # of a board whose size is not known


class Entry(NamedTuple):
    """One question of a batch: text, a state, a `Query`, or the `InputError` of a bad one."""

    line: int
    query: Any


class Notation:
    """What is known of how a puzzle's states look. `slots` is None if they cannot be counted."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.slots: int | None = None
        self.labels: set[str] = set()
        sample = ""
        if isinstance(puzzle, PermutationPuzzle):
            self.labels = written_labels(puzzle.pieces)
            merged = puzzle.merged_from
            while merged:
                self.labels |= written_labels(merged.source)
                merged = merged.earlier
            if puzzle.read is None or isinstance(puzzle.read, Translator):
                self.slots = puzzle.pieces.slots
        else:
            with suppress(InputError):
                sample = puzzle.format(puzzle.home)
        #: Whether `#` belongs to states, and so cannot start a comment.
        self.uses_hash = "#" in sample or any(label[0] == "#" for label in self.labels)
        self._one_character_labels = all(len(label) == 1 for label in self.labels)
        own = "".join([*self.labels, *puzzle._named, sample])
        #: The puzzle's own accented letters, by the byte that a Western spreadsheet saves for each.
        self.accents = {0xDC00 + b: c for c in set(own) for b in c.encode("cp1252", "ignore")}

    def words(self, text: str) -> list[str]:
        """The labels in some text, without their twists."""
        words = split_labels(text)
        if ":" in text:
            return [word.partition(":")[0] for word in words]
        return list("".join(words)) if self._one_character_labels else words

    def is_scramble(self, text: str) -> bool:
        """Whether `text` is plainly moves, and no attempt at a state."""
        with suppress(InputError):
            return self.labels.isdisjoint(text.split()) and bool(self.puzzle._read_moves(text))
        return False

    def fault(self, text: str) -> InputError | None:
        """Why `text` is no state, if it is none."""
        try:
            self.puzzle.state(text)
        except InputError as error:
            return error
        return None


def pair(text: str) -> Any:
    """The `Query` for `START -> GOAL`, or the `InputError` of a bad line."""
    parts = [part.strip() for part in text.split("->")]
    if len(parts) != 2 or not all(parts):
        return InputError("write START -> GOAL on one line, with one arrow")
    return Query(parts[0], parts[1])


def question(notation: Notation, start: Any, goal: Any, wrong: str, played: bool) -> Any:
    """The `Entry.query` of a row or an object. With `played`, `start` is a scramble."""
    if not re.fullmatch(r"[0-9]{0,9}", wrong):
        return InputError(f"the number of wildcards must be a whole number, not {excerpt(wrong)}")
    if played:
        try:
            require_unicode(start)
            start = notation.puzzle.play(start)
        except InputError as error:
            if notation.fault(start):  # some people call the scrambled state a scramble
                return error
    if goal is None and isinstance(start, str) and "->" in start and notation.fault(start):
        if isinstance(both := pair(start), InputError):
            return both
        start, goal = both.start, both.goal
    return Query(start, goal, int(wrong) if wrong else None) if wrong or goal is not None else start


def flattened(value: object) -> str:
    """A state that was written as a list, or a list of rows, as text."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return " ".join(map(flattened, value)) if isinstance(value, list | tuple) else str(value)


class Boards:
    """Joins the rows of a board. A whole state is handed on at once, so a pipe never waits.

    Rows are joined by counting labels, never by trying which lines fit together: that could make
    a state out of the end of one board and the start of the next.
    """

    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._rows: list[Line] = []
        self._total = self._widest = 0  # labels in all the rows, and in the widest

    def add(self, number: int, text: str) -> Iterator[Entry]:
        """The entries that this line completes."""
        notation, slots = self._notation, self._notation.slots
        if slots is None:
            yield from self._add_uncounted(number, text)
            return
        try:
            words = notation.words(text)
        except InputError:  # the puzzle will say the same of it
            words = []
        if not words and not text.strip("[](), \t"):  # the brackets of a list over several lines
            return
        if "->" in text or len(words) >= slots or notation.labels.isdisjoint(words):
            yield from self.flush()
            yield from self._whole(number, text, overlong=len(words) > slots)
            return
        # A row that overfills the board belongs to it only if that fits better than leaving it out.
        lacking = slots - self._total
        if len(words) - lacking > min(lacking, len(words) // 2):
            yield from self.flush()
        self._rows.append((number, text))
        self._total, self._widest = self._total + len(words), max(self._widest, len(words))
        if self._total >= slots:
            yield from self.flush()

    def flush(self) -> Iterator[Entry]:
        """The rows that are waiting: as one entry if they are nearly a board, else one by one."""
        rows, slots = self._rows, self._notation.slots or 0
        nearly = abs(slots - self._total) <= self._widest < 2 * slots / 3
        if len(rows) > 1 and slots and (nearly or self._total == slots):
            rows = [(rows[0][0], "\n".join(text for _, text in rows))]
        self._rows, self._total, self._widest = [], 0, 0
        yield from (Entry(*row) for row in rows)

    def _whole(self, number: int, text: str, overlong: bool) -> Iterator[Entry]:
        """A line that is no row of a board. If `overlong`, it may be a list of several states."""
        if "->" in text:
            yield Entry(number, pair(text))
        elif overlong and (states := self._list(text)):
            yield from (Entry(number, state) for state in states)
        else:
            yield Entry(number, text)

    def _list(self, text: str) -> list[str]:
        """The states in a pasted list of several, if `text` is one."""
        if text[0] != "[":
            return []
        try:
            items = ast.literal_eval(text.rstrip(","))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return []
        states = [flattened(item) for item in items] if isinstance(items, list) else []
        return states if any(self._notation.fault(state) is None for state in states) else []

    def _add_uncounted(self, number: int, text: str) -> Iterator[Entry]:
        """Without a count, only the puzzle can say where a state ends."""
        if self._notation.fault(text) is None:
            yield from self.flush()
            yield Entry(number, text)
        elif "->" in text:
            yield from self.flush()
            yield Entry(number, pair(text))
        elif states := self._list(text):
            yield from self.flush()
            yield from (Entry(number, state) for state in states)
        else:
            self._rows.append((number, text))
            board = "\n".join(text for _, text in self._rows)
            if len(self._rows) > 1 and self._notation.fault(board) is None:
                self._rows = [(self._rows[0][0], board)]
                yield from self.flush()
            elif len(self._rows) >= _MOST_ROWS:
                yield from self.flush()
