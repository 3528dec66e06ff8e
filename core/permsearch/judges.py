"""Online judges: input lines in, output lines out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from permsearch import api
from permsearch.formats.input import Source, line_blocks, source_name
from permsearch.model.errors import InputError, LimitError
from permsearch.model.text import PADDING, Line, clean, content, split_labels
from permsearch.registry.loader import current

if TYPE_CHECKING:
    from permsearch.formats.states.records import Entry
    from permsearch.model.context import Progress
    from permsearch.model.limits import Limits
    from permsearch.model.puzzle import Puzzle
    from permsearch.model.result import Result

T = TypeVar("T")
#: A solution's moves, or None where there is no solution.
Moves = tuple[str, ...] | None
_LookUp = Callable[[list[Any]], list[T]]
Judge = Callable[["JudgeInput"], Iterable[str]]
_FAULTS_SHOWN = 100


def judge(
    name: str | Judge,
    source: Source,
    *,
    engine: str = "auto",
    limits: Limits | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Iterator[str]:
    """The output lines of a judge for the file `source`, or for standard input as "-".

    Bad input raises InputError after the last line that can be answered.
    """
    lines = JudgeInput(line_blocks(source), source_name(source), engine, limits, progress)
    return run(name, lines)


def run(name: str | Judge, lines: JudgeInput) -> Iterator[str]:
    """The output of a judge, and then an InputError that lists what was wrong with its input."""
    answer = current().judge(name) if isinstance(name, str) else name
    try:
        yield from answer(lines)
        lines._expect_end()
    except ValueError as error:
        lines._faults.append(lines._located(lines._number, error))
    if lines._unlisted:
        lines._faults.append(f"{lines._unlisted:,} more lines are bad")
    if lines._faults:
        raise InputError("\n".join(lines._faults))


class JudgeInput:
    """What a judge reads: decoded and cleaned lines, without blank ones or comments."""

    def __init__(
        self,
        blocks: Iterator[Line],
        name: str,
        engine: str,
        limits: Limits | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self._blocks, self._name, self._progress = blocks, name, progress
        self._search: dict[str, Any] = {"engine": engine, "limits": limits, "progress": progress}
        self._block: list[str] = []  # the lines that arrived together
        self._taken = 0  # of the block
        self._untidy = False  # whether the block may hold a comment or a look-alike
        self._number = 0  # of the last line taken
        self._count: int | None = None  # the last one read
        self._ended = False  # at a line such as END, after which nothing is waited for
        self._faults: list[str] = []
        self._unlisted = 0

    def __iter__(self) -> Iterator[str]:
        """Each remaining line."""
        return filter(None, (content(line) for _, line in self._raw()))

    def read(self) -> str:
        """The next line, which must exist."""
        for line in self:
            return line
        raise InputError("the input ends too soon")

    def numbers(self, count: int | None = None) -> list[int]:
        """The whole numbers on the next line, which must be `count` many if that is given."""
        line = self.read()
        words = split_labels(line)
        whole = all(re.fullmatch(r"[-+]?\d+", word) for word in words)
        if not whole or count not in (None, len(words)):
            wanted = "1 whole number" if count == 1 else f"{count or 'only'} whole numbers"
            raise InputError(f"expected {wanted}, not {line[:80]!r}")
        return list(map(int, words))

    def count(self) -> int:
        """The next line, as the number of things that follow."""
        (self._count,) = self.numbers(1)
        if self._count < 0:
            raise InputError("a count cannot be negative")
        return self._count

    def distance(self, puzzle: Puzzle[Any], state: Any) -> int:
        """The fewest moves that solve `state`, or -1, by a search within the limits.

        Where moves have costs, it is the least cost.
        """
        cost = self._solve(puzzle, state).cost
        return -1 if cost is None else cost

    def solution(self, puzzle: Puzzle[Any], state: Any, *, first: bool = False) -> Moves:
        """The moves of a shortest solution of `state`, or None, by a search within the limits.

        With `first`, it is the first of them in move order.
        """
        result = self._solve(puzzle, state, first)
        return result.moves if result.status == "solved" else None

    def answers(
        self,
        puzzle: Puzzle[Any],
        wording: Callable[[int], str],
        *,
        count: int | None = None,
        end: str | None = None,
    ) -> Iterator[str]:
        """The `wording` of each state's distance or -1, looked up in the puzzle's table.

        Reads `count` states, or those before the line `end`, or all. A bad one is `invalid`.
        """
        table, wording = api.table(puzzle, **self._search), cache(wording)
        yield from self._each(puzzle, table.distances, wording, count, end)

    def solutions(
        self,
        puzzle: Puzzle[Any],
        wording: Callable[[Moves], str],
        *,
        count: int | None = None,
        end: str | None = None,
    ) -> Iterator[str]:
        """As `answers`, but `wording` is given the moves of a shortest solution, or None."""
        table = api.table(puzzle, **self._search)

        def look_up(states: list[Any]) -> list[Moves]:
            found = map(table.solution, states)
            return [moves and tuple(puzzle.write_moves(moves)) for moves in found]

        yield from self._each(puzzle, look_up, wording, count, end)

    def _solve(self, puzzle: Puzzle[Any], state: Any, first: bool = False) -> Result:
        result = api.solve(puzzle, state, first=first, **self._search)
        if result.status == "limit" or (result.status == "solved" and not result.optimal):
            reason = result.reason or "no solution was proven shortest within the limits"
            raise LimitError(self._located(self._number, reason))
        return result

    def _each(
        self,
        puzzle: Puzzle[Any],
        look_up: _LookUp[T],
        wording: Callable[[T], str],
        count: int | None,
        end: str | None,
    ) -> Iterator[str]:
        done = 0
        while done != count and self._arrived():
            found = self._in_bulk(look_up, None if count is None else count - done, end)
            if found is None:
                break
            yield from map(wording, found)
            done += len(found)
        if done != count and self._arrived():
            for entries in self._entries(puzzle, None if count is None else count - done, end):
                yield from self._worded(look_up, wording, entries)
                done += len(entries)
        if count is not None and done < count:
            follow = "state follows" if done == 1 else "states follow"
            self._faults.append(f"{self._name}: the count is {count}, but {done} {follow}")

    def _arrived(self) -> bool:
        """Whether there is another line, waiting for it if need be."""
        if self._taken == len(self._block) and not self._ended:
            for _, text in islice(self._blocks, 1):
                self._block, self._taken = text.split("\n"), 0
                self._untidy = "#" in text or "//" in text or clean(text) != text
        return self._taken < len(self._block)

    def _advance(self, lines: int) -> None:
        self._taken += lines
        self._number += lines

    def _raw(self, end: str | None = None) -> Iterator[Line]:
        while self._arrived():
            line = self._block[self._taken]
            self._advance(1)
            if end and content(line).strip(PADDING).casefold() == end.casefold():
                self._ended = True
                return
            yield self._number, line

    def _in_bulk(self, look_up: _LookUp[T], most: int | None, end: str | None) -> list[T] | None:
        """The answers to the lines at hand, if each is a whole state. No reader runs per line."""
        lines = self._block[self._taken :][:most]
        if end in lines:
            lines = lines[: lines.index(end)]
        if self._untidy or not lines:
            return None
        try:
            found = look_up(list(filter(None, lines)))
        except InputError:
            return None
        self._advance(len(lines))
        return found

    def _entries(
        self, puzzle: Puzzle[Any], most: int | None, end: str | None
    ) -> Iterator[list[Entry]]:
        """The rest in any form that a batch may have, a list for each block that arrives."""
        lines = self._raw(end)
        first = next(lines, None)
        if first is None:  # the usual END, for which the readers are not worth importing
            return
        from permsearch.formats.states.batch import read_batch

        entries, block = [], self._block
        for number, entry in enumerate(read_batch(chain([first], lines), puzzle, self._name), 1):
            entries.append(entry)
            if number == most:
                break
            if block is not self._block or self._taken == len(block):
                yield entries
                entries, block = [], self._block
        yield entries

    def _worded(
        self, look_up: _LookUp[T], wording: Callable[[T], str], entries: list[Entry]
    ) -> Iterator[str]:
        """Halving the list finds the bad entries, and keeps the rest in bulk."""
        from permsearch.model.result import Query

        queries = [entry.query for entry in entries]
        try:
            for query in queries:
                if isinstance(query, InputError):
                    raise query
                if isinstance(query, Query):
                    raise InputError("a judge takes a state alone, without a goal")
            found = look_up(queries)
        except InputError as error:
            if half := len(entries) // 2:
                yield from self._worded(look_up, wording, entries[:half])
                yield from self._worded(look_up, wording, entries[half:])
                return
            if len(self._faults) < _FAULTS_SHOWN:
                self._faults.append(self._located(entries[0].line, error))
            else:
                self._unlisted += 1
            yield "invalid"
        else:
            yield from map(wording, found)

    def _expect_end(self) -> None:
        if next(iter(self), None) is None:
            return
        if not self._ended:
            read = (
                "the judge reads" if self._count is None else f"the count of {self._count} allows"
            )
            raise InputError(f"more input follows than {read}")
        if self._progress:
            from permsearch.model.context import Progress

            message = self._located(self._number, "what follows the end is not answered")
            self._progress(Progress(message, notice=True))

    def _located(self, number: int, cause: object) -> str:
        named = (f"{self._name}, line", f"{self._name} is", f"cannot read {self._name}")
        if str(cause).startswith(named):  # a fault of the file itself
            return str(cause)
        return f"{self._name}, line {number}: {cause}" if number else f"{self._name}: {cause}"
