"""A file of states to solve. Its head decides its form, and then it streams, entry by entry.

    bytes -> lines -> records (CSV or JSON, on the text as saved) -> a question -> a cleaned cell

Look-alike characters are replaced last, so that a curly quote in a note is never CSV's quote.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, tee
from typing import Any

from permsearch.formats.input import Source, every_line, source_name
from permsearch.formats.states.boards import Boards
from permsearch.formats.states.questions import START_NAMES, Questions, titled
from permsearch.formats.states.records import (
    Entry,
    cells_of,
    csv_records,
    delimiter_of,
    json_records,
)
from permsearch.formats.states.scrambles import read_scrambles, starts_scrambles
from permsearch.formats.states.syntax import Syntax
from permsearch.model.errors import InputError, excerpt
from permsearch.model.puzzle import Puzzle
from permsearch.model.text import Line, clean, content

_OBJECT = r"\[?\s*\{"
_HEAD = 20  # lines, blank ones and comments aside, that may come before a header: a title, say


def read_queries(source: Source, puzzle: Puzzle[Any]) -> Iterator[tuple[int, Any]]:
    """The line and the query of each entry, for a caller that needs nothing else."""
    entries = read_batch(every_line(source), puzzle, source_name(source))
    return ((entry.line, entry.query) for entry in entries)


def read_batch(
    lines: Iterator[Line], puzzle: Puzzle[Any], file: str, settings: bool = False
) -> Iterator[Entry]:
    """Each entry of a batch. Lines are plain until one in the head shows otherwise.

    Only a fault that spoils all that follows is raised, as a setting is unless `settings` is true.
    """
    syntax = Syntax(puzzle)
    boards, ask, head = Boards(syntax), Questions(syntax).entries, _HEAD
    while line := next(lines, None):
        number, saved = line
        if not (text := _content(saved, syntax.uses_hash)):
            yield from () if saved.lstrip().startswith(("#", "//")) else boards.blank_line()
            continue
        if head:
            lines, below = tee(lines)
            head, rest, entries = head - 1, chain([line], lines), None
            if starts_scrambles(text, syntax):
                entries = read_scrambles(rest, puzzle, file, settings)
            elif _starts_objects(text, syntax):
                entries = ask(json_records(rest, file))
            elif _starts_sequences(text, syntax):
                entries, boards.rows = ask(csv_records("scramble", chain(boards.rows, rest))), []
            elif _is_header(saved, below, syntax):
                entries = ask(csv_records(saved, lines))
            del below  # or it would keep every line
            if entries:
                yield from chain(boards.flush(), entries)
                return
        for entry in ask(boards.add(number, text)):
            if head and isinstance(entry.query, str) and not syntax.fault(entry.query):
                head = 0
            yield entry
    yield from boards.finish()


def records_with(titles: list[str], lines: Iterator[Line], file: str) -> Iterator[Entry]:
    """The records of a batch whose form needs no guess, since the user has named its columns."""
    above: list[Entry] = []
    for number, saved in islice((line for line in lines if _content(line[1]).strip("[")), _HEAD):
        if re.match(_OBJECT, _content(saved)):
            return chain(above, json_records(chain([(number, saved)], lines), file))
        if all(titled(cells_of(saved), title) for title in titles):
            return chain(above, csv_records(saved, lines))
        above.append(Entry(number, InputError(f"{excerpt(saved)} is above the header"), {}))
    raise InputError(f"{file} has no header that names {' and '.join(map(repr, titles))}")


def _content(line: str, uses_hash: bool = False) -> str:
    """`line` without its comment. A `#` that heads a column starts none."""
    return content(line, uses_hash or (line[:2] in ("#,", "#;", "#\t") and bool(content(line[2:]))))


def _starts_objects(text: str, syntax: Syntax) -> bool:
    """Whether `text` opens JSON objects. A puzzle written by hand may have braces of its own."""
    if not re.match(_OBJECT, text) or "{" in syntax.labels:
        return False
    return bool(syntax.labels or (re.match(_OBJECT + r'\s*("|$)', text) and syntax.fault(text)))


def _starts_sequences(text: str, syntax: Syntax) -> bool:
    """Whether `text` is moves, and cannot be a row of stickers too, as `U R F` can."""
    marked = syntax.countable or re.search(r"[0-9'\[(-]", text)
    return bool(marked and syntax.is_scramble(text) and syntax.fault(text))


def _is_header(line: str, below: Iterator[Line], syntax: Syntax) -> bool:
    """Whether `line` names a start, or is words that the rows `below` fit, unlike a title."""
    titles = cells_of(line)
    if titles[1:] and titles == ["", *map(str, range(syntax.slots))]:  # as pandas writes an array
        return True
    if "->" in line or not syntax.fault(clean(line).strip()):
        return False
    if titled(titles, *START_NAMES):
        return True
    if len(titles) < 2 or not all(map(syntax.is_title, filter(None, titles))):
        return False
    for _, row in islice(below, _HEAD):
        cells = cells_of(row, delimiter_of(line))
        fits, runs_on = 1 < len(cells) <= len(titles), row.count('"') % 2 == 1
        if runs_on or (fits and not all(map(syntax.fault, cells))):
            return True
        if _content(row):  # then the first row is bad, or has a column for each slot
            board = all(len(cell) == 1 for cell in titles + cells)
            slot_each = syntax.countable and len(titles) >= syntax.slots
            return fits and (slot_each or not board) and not titled(cells, *START_NAMES)
    return False
