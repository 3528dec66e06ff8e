"""States that are typed one to a line, or as boards over several lines."""

import ast
import re
from collections.abc import Iterator

from permsearch.formats.states.records import Entry
from permsearch.formats.states.syntax import Syntax
from permsearch.formats.values import flattened
from permsearch.model.errors import InputError
from permsearch.model.text import Line

_MOST_ROWS = 100  # of a board whose size is not known
_SIZE = re.compile(r"[0-9]{1,4}(?:\s*[x ,]\s*[0-9]{1,2})?[,;]*")  # or a count: `3`, `3 4`, `3x4`
_NUMBERED = re.compile(r"([0-9]+)([.:)]?[\s,;]+)(.+)")


def _entry(number: int, text: str) -> Entry:
    return Entry(number, None if "->" in text else text, {"state": text})


def _board(rows: list[Line]) -> str:
    return "\n".join(text for _, text in rows)


class Boards:
    """Joins the rows of a board. A whole state is handed on at once, so a pipe never waits.

    Rows are joined by counting labels, never by trying which lines fit together: that could make
    a state out of the end of one board and the start of the next.
    """

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self.rows: list[Line] = []  # of the board that is not yet whole
        self._widths: list[int] = []  # the number of labels in each, where that can be counted
        self.given = 0  # entries
        self._count: Line | None = None  # that stood above the first board

    def add(self, number: int, text: str) -> Iterator[Entry]:
        """The entries that this line completes."""
        syntax = self._syntax
        words = syntax.words(text) if syntax.countable else []
        bracket = not text.strip("[](), \t") if syntax.countable else text == "[" and not self.rows
        if bracket:  # of a list over several lines
            return
        if self._drop_size([*self.rows[1:], (number, text)]):
            self.rows.append((number, text))
            yield from self.flush(whole=True)
        elif entries := self._whole(number, text, words):
            yield from self.flush()
            self.given += len(entries)
            yield from entries
        elif syntax.countable:
            # A row that overfills a board belongs to it only if that fits better than leaving it.
            lacking = syntax.slots - sum(self._widths)
            if len(words) - lacking > min(lacking, len(words) // 2):
                yield from self.flush()
            self.rows.append((number, text))
            self._widths.append(len(words))
            if sum(self._widths) >= syntax.slots:
                yield from self.flush(whole=sum(self._widths) == syntax.slots)
        else:  # only the puzzle can say where a state ends
            self.rows.append((number, text))
            whole = len(self.rows) > 1 and not syntax.fault(_board(self.rows))
            if whole or len(self.rows) >= _MOST_ROWS:
                yield from self.flush(whole)

    def blank_line(self) -> Iterator[Entry]:
        """A blank line ends a board, but may follow its size."""
        if len(self.rows) != 1 or not _SIZE.fullmatch(self.rows[0][1]):
            yield from self.flush()

    def flush(self, whole: bool = False) -> Iterator[Entry]:
        """The rows that are waiting: as one entry if they are nearly a board, else one by one."""
        rows, slots, widest = self.rows, self._syntax.slots, max(self._widths, default=0)
        nearly = abs(slots - sum(self._widths)) <= widest < 2 * slots / 3
        if rows and (whole or nearly):
            rows = [(rows[0][0], _board(rows))]
        self.rows, self._widths, self.given = [], [], self.given + len(rows)
        return (_entry(*row) for row in rows)

    def finish(self) -> Iterator[Entry]:
        """The last rows, and an error if there were not as many boards as the file's count said."""
        yield from self.flush()
        if self._count and int(count := self._count[1].strip(",;")) != self.given:
            cause = f"{count} is neither the boards' size nor their number, which is {self.given}"
            yield Entry(self._count[0], InputError(cause), {})

    def _drop_size(self, below: list[Line]) -> bool:
        """Drop the first row if it is the size or the count of the whole board `below` it."""
        if len(below) < 2 or not _SIZE.fullmatch(self.rows[0][1]):
            return False
        text, syntax = self.rows[0][1], self._syntax
        if syntax.fault(_board(below)) or not syntax.fault(_board([self.rows[0], *below])):
            return False
        numbers = list(map(int, re.findall("[0-9]+", text)))
        if not set(numbers) <= {len(below), len(syntax.words(below[0][1])), syntax.slots}:
            if self.given or len(numbers) > 1:
                return False
            self._count = self.rows[0]
        del self.rows[0]
        return True

    def _whole(self, number: int, text: str, words: list[str]) -> list[Entry]:
        """The entries in a line that is no row of a board: one state, or a pasted list of them."""
        syntax = self._syntax
        if syntax.countable and len(words) == syntax.slots and '"' not in text:
            return [_entry(number, text)]  # the usual case, which is not worth parsing here
        fault = syntax.fault(text)
        if found := _NUMBERED.fullmatch(text):
            row, gap, rest = found.groups()
            quoted = re.fullmatch(r'"[^"]+[ ,;][^"]+"[,;]*', rest) and not self.rows
            if quoted or (fault and not syntax.fault(rest)):
                # With the same gap as between labels, this could be a larger puzzle's state.
                advice = f"{fault}. If {row} numbers the row, put a tab or a colon after it"
                query = rest if quoted or gap not in rest else InputError(advice)
                return [Entry(number, query, {"id": row, "state": rest})]
        if fault and text[0] == "[" and (states := self._list(text)):
            return [_entry(number, state) for state in states]
        foreign = syntax.labels.isdisjoint(words) and not _SIZE.fullmatch(text)
        no_row = syntax.countable and (len(words) >= syntax.slots or foreign)
        return [_entry(number, text)] if no_row or not fault or "->" in text else []

    def _list(self, text: str) -> list[str]:
        """The states in a pasted list of several, if `text` is one."""
        try:
            items = ast.literal_eval(text.rstrip(","))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return []
        states = [flattened(item) for item in items] if isinstance(items, list) else []
        return states if any(self._syntax.fault(state) is None for state in states) else []
