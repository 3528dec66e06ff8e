"""`solve --file`: a file's queries in, and their answers out, in the file's order."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import click
from attrs import evolve

from permsearch.cli.answers import Answers
from permsearch.cli.output import say
from permsearch.formats.input import source_name
from permsearch.formats.states.batch import read_queries
from permsearch.formats.states.boards import Entry, Notation
from permsearch.formats.states.scrambles import Settings
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status

#: The options that ask for one solution, found in a certain way, and so for no listing.
_ONE_SOLUTION = ("first", "quick", "heuristic", "cluster")


class Batch:
    """Streams a file's readable queries, and prints answers and bad lines in the file's order."""

    def __init__(self, puzzle: Puzzle[Any], file: str, answers: Answers) -> None:
        self._entries = read_queries(file, puzzle, settings=True)
        self._name, self._answers = source_name(file), answers
        self._waiting: deque[Entry] = deque()  # read, but not yet answered
        self._upcoming: Settings | None = Settings()
        self._notation, self._empty = Notation(puzzle), True

    def sections(self) -> Iterator[Settings]:
        """A scramble file's settings, each time that they change. Other files have one section."""
        overruled: set[str] = set()
        while (settings := self._upcoming) is not None:
            self._upcoming = None
            unused = _overruled(settings, click.get_current_context().params)
            for name in sorted(unused - overruled):
                say(f"{self._name}: the options take the place of its {name.replace('_', ' ')}")
            overruled |= unused
            yield settings._replace(**dict.fromkeys(unused))
        if self._empty:
            say(f"{self._name} holds no state")

    def __iter__(self) -> Iterator[Any]:
        """The queries of the current section."""
        for entry in self._entries:
            if isinstance(entry.query, Settings):
                self._upcoming = entry.query
                return
            self._empty = False
            self._waiting.append(entry)
            if isinstance(entry.query, InputError):
                self._report_unreadable()
            else:
                yield entry.query

    def answer(self, results: Iterable[Result]) -> None:
        """Print the results of the oldest query that has none."""
        entry = self._waiting.popleft()
        for result in results:
            self._add(result, entry)
        self._report_unreadable()

    def _report_unreadable(self) -> None:
        while self._waiting and isinstance(self._waiting[0].query, InputError):
            entry = self._waiting.popleft()
            self._add(Result(status=Status.INVALID, reason=str(entry.query)), entry)

    def _add(self, result: Result, entry: Entry) -> None:
        if result.status is Status.INVALID:
            reason = f"{self._name}, line {entry.line}: {result.reason}"
            if isinstance(entry.query, str) and self._notation.is_scramble(entry.query):
                reason += ". To solve scrambles, begin the file with the line `scramble`"
            result = evolve(result, reason=reason)
        self._answers.add(result, entry.line, entry.query)


def _overruled(settings: Settings, options: dict[str, Any]) -> set[str]:
    """The settings against which the command line says something else."""
    given = {name: value for name, value in settings._asdict().items() if value is not None}
    unused = {name for name, value in given.items() if options[name] not in (None, value)}
    if "slack" in given and (options["strategy"] != "auto" or any(map(options.get, _ONE_SOLUTION))):
        unused.add("slack")
    return unused
