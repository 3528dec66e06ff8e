"""Warnings for a batch's unread columns or keys that hold a state or are named like an option."""

from collections.abc import Iterable
from contextlib import suppress

from permsearch.formats.input import notice
from permsearch.formats.states.boards import Notation
from permsearch.formats.states.headings import COUNTERS, Field, looks_like_an_option
from permsearch.model.errors import InputError, excerpt

_MOST_NOTICES = 10
_ADVICE = "a start is read from 'start', a goal from 'goal', and the rest from the options"


class Unused:
    """Gives one notice for each such field. Notes, counters and earlier results get none."""

    def __init__(self, notation: Notation, kind: str) -> None:
        self._notation, self._kind = notation, kind  # "column" or "key"
        self._reported: set[str] = set()

    def check(self, line: int, fields: Iterable[Field], start: str) -> None:
        """Look at the `fields` of one entry that were left over once its `start` was read."""
        one_label = []  # a state may be spread over a column for each slot
        for title, name, text in fields:
            if (
                title in self._reported
                or text in ("", start)
                or (name in COUNTERS and text.isdigit())
            ):
                continue
            if text in self._notation.labels or text == "?":
                one_label.append(title)
            if self._is_state(text, start):
                self._report(line, [title], "holds a state, but is not used")
            elif looks_like_an_option(name) or text in self._notation.puzzle.named_goals:
                self._report(line, [title], "is not used")
        if 1 < (self._notation.slots or 0) <= len(one_label):
            self._report(line, one_label, "and others hold a state, but are not used")

    def _is_state(self, text: str, start: str) -> bool:
        """A state or a goal, in the puzzle's labels or in the merged ones of this `start`."""
        notation = self._notation
        if notation.slots is None:
            return notation.fault(text) is None
        with suppress(InputError):
            if len(words := notation.words(text)) == notation.slots:
                return set(words) <= {"?", *notation.labels, *notation.words(start)}
        return False

    def _report(self, line: int, titles: list[str], what: str) -> None:
        if len(self._reported) < _MOST_NOTICES and titles[0] not in self._reported:
            notice(f"line {line}: the {self._kind} {excerpt(titles[0])} {what}: {_ADVICE}")
            self._reported.update(titles)
