"""A file of states to solve. Its head decides its form, and then it streams, entry by entry.

    bytes -> lines -> records (CSV or JSON, on the text as saved) -> a question -> a cleaned cell

Look-alike characters are replaced last, so that a curly quote in a note is never CSV's quote.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, tee
from typing import Any

from permsearch.formats.input import Source, every_line, source_name
from permsearch.formats.states.boards import Boards, Entry
from permsearch.formats.states.questions import START_NAMES, Questions, identity, titled
from permsearch.formats.states.records import (
    NO_DELIMITER,
    Record,
    csv_records,
    delimiter_of,
    json_records,
    split_row,
)
from permsearch.formats.states.scrambles import read_scrambles, starts_scrambles
from permsearch.formats.states.syntax import Syntax
from permsearch.formats.states.templates import PUZZLES_KEPT, PuzzleTemplate
from permsearch.model.errors import InputError, excerpt
from permsearch.model.puzzle import Puzzle
from permsearch.model.text import PADDING, Line, clean, uncommented

_OBJECT = r"\[?\s*\{"
_HEAD = 20  # lines, blank ones and comments aside, that may come before a header: a title, say
_FEW_MOVES = 12  # words: too few to be a mistyped board of stickers that are named like moves


def read_queries(source: Source, puzzle: Puzzle[Any]) -> Iterator[tuple[int, Any]]:
    """The line and the query of each entry, for a caller that needs nothing else."""
    return ((entry.line, entry.query) for entry in read_batch(source, puzzle))


def read_batch(
    source: Source,
    puzzle: Puzzle[Any] | PuzzleTemplate,
    column: str | None = None,
    settings: bool = False,
) -> Iterator[Entry]:
    """Each entry of a batch. Only a fault that spoils all that follows is raised.

    `column` holds the start. Without `settings`, those of a scramble file are refused.
    """
    lines, file = every_line(source), source_name(source)
    if column is None and not isinstance(puzzle, PuzzleTemplate):
        return read_lines(lines, puzzle, file, settings)
    return _read_columns(lines, puzzle, column, file)


def read_lines(
    lines: Iterator[Line], puzzle: Puzzle[Any], file: str, settings: bool = False
) -> Iterator[Entry]:
    """The entries of a batch in any form. Lines are plain until one in the head shows otherwise."""
    syntax = Syntax(puzzle)
    boards, head = Boards(syntax), _HEAD
    while line := next(lines, None):
        number, saved = line
        if not (text := _content(saved, syntax.uses_hash)):
            yield from () if saved.lstrip().startswith(("#", "//")) else boards.blank_line()
            continue
        if head:
            head, rest, entries = head - 1, chain([line], lines), None
            if starts_scrambles(text, syntax):
                entries = read_scrambles(rest, puzzle, file, settings)
            elif _starts_objects(text, syntax):
                entries = _entries(json_records(rest, file), syntax, "key")
            elif _starts_sequences(text, syntax):
                entries, boards.rows = _read_sequences(chain(boards.rows, rest), syntax), []
            elif header := _header(saved, syntax):
                lines, below = tee(lines)
                if titled(header, *START_NAMES, "state 0") or _heads(saved, below, syntax):
                    entries = _entries(csv_records(lines, header, delimiter_of(saved)), syntax)
                del below  # or it would keep every line
            if entries:
                yield from chain(boards.flush(), entries)
                return
        for entry in boards.add(number, text):
            if head and isinstance(entry.query, str) and not syntax.fault(entry.query):
                head = 0
            yield entry
    left = " ".join(text for _, text in boards.rows)
    if not boards.given and len(left.split()) <= _FEW_MOVES and syntax.is_scramble(left):
        yield from _read_sequences(iter(boards.rows), syntax)
    else:
        yield from boards.finish()


def _content(line: str, uses_hash: bool = False) -> str:
    """`line` cleaned and without its comment, or "" for a spreadsheet's empty row or `sep=;`."""
    line = clean(line)
    hash_heads_a_column = line[:2] in ("#,", "#;", "#\t") and line[2:].strip(PADDING)
    text = (line if uses_hash or hash_heads_a_column else uncommented(line)).strip()
    return text if text.strip(PADDING) and not re.fullmatch("sep=.?", text) else ""


def _starts_objects(text: str, syntax: Syntax) -> bool:
    """Whether `text` opens JSON objects. A puzzle written by hand may have braces of its own."""
    if not re.match(_OBJECT, text) or "{" in syntax.labels:
        return False
    return bool(syntax.labels or (re.match(_OBJECT + r'\s*("|$)', text) and syntax.fault(text)))


def _starts_sequences(text: str, syntax: Syntax) -> bool:
    """Whether `text` is moves, and cannot be a row of stickers too, as `U R F` can."""
    marked = syntax.countable or re.search(r"[0-9'\[(-]", text)
    return bool(marked and syntax.is_scramble(text) and syntax.fault(text))


def _cells(line: str) -> list[str]:
    return [clean(cell).strip() for cell in split_row(line, delimiter_of(line))]


def _header(line: str, syntax: Syntax) -> list[str]:
    """The cells of `line` if they name a start, or are all words and no attempt at a state."""
    cells = _cells(line)
    if cells[1:] and cells == ["", *map(str, range(syntax.slots))]:  # as pandas writes an array
        return ["", *(f"state {cell}" for cell in cells[1:])]
    if "->" in line or not syntax.fault(clean(line).strip()):
        return []
    if titled(cells, *START_NAMES):
        return cells
    for cell in filter(None, cells):
        words = syntax.words(cell)
        state_like = len(words) > syntax.slots / 2 and syntax.labels.issuperset(words)
        worded = re.search(r"[^\W\d]|#", cell) and cell not in syntax.labels
        if state_like or not worded or not syntax.fault(cell):
            return []
    return cells if len(cells) > 1 else []


def _heads(line: str, below: Iterator[Line], syntax: Syntax) -> bool:
    """Whether a line of unknown words is the header of the lines `below`, and not a title."""
    titles = _cells(line)
    for _, row in islice(below, _HEAD):
        cells = [clean(cell).strip() for cell in split_row(row, delimiter_of(line))]
        fits, runs_on = 1 < len(cells) <= len(titles), row.count('"') % 2 == 1
        if runs_on or (fits and not all(map(syntax.fault, cells))):
            return True
        if _content(row):  # then the first row is bad, or has a column for each slot
            board = all(len(cell) == 1 for cell in titles + cells)
            slot_each = syntax.countable and len(titles) >= syntax.slots
            return fits and (slot_each or not board) and not titled(cells, *START_NAMES)
    return False


def _entries(records: Iterator[Record], syntax: Syntax, kind: str = "column") -> Iterator[Entry]:
    return filter(None, map(Questions(syntax, kind).entry, records))


def _read_sequences(lines: Iterator[Line], syntax: Syntax) -> Iterator[Entry]:
    return _entries(csv_records(lines, ["scramble"], NO_DELIMITER), syntax)


def _read_columns(
    lines: Iterator[Line], puzzle: Puzzle[Any] | PuzzleTemplate, column: str | None, file: str
) -> Iterator[Entry]:
    """A batch that must have certain columns: the start's, or those that choose the puzzle."""
    choosing = puzzle.columns if isinstance(puzzle, PuzzleTemplate) else []
    wanted, above = [column] * (column is not None) + choosing, []
    for number, saved in islice((line for line in lines if _content(line[1]).strip("[")), _HEAD):
        if re.match(_OBJECT, _content(saved)):
            kind, records = "key", json_records(chain([(number, saved)], lines), file)
            break
        if all(titled(_cells(saved), name or "") for name in wanted):
            kind, records = "column", csv_records(lines, _cells(saved), delimiter_of(saved))
            break
        above.append(Record(number, {}, InputError(f"{excerpt(saved)} is above the header")))
    else:
        raise InputError(f"{file} has no header that names {' and '.join(map(repr, wanted))}")

    readers: dict[tuple[int, tuple[str, ...]], Questions] = {}  # each keeps its puzzle alive
    for record in chain(above, records):
        titles = tuple(title for name in choosing for title in titled(record.cells, name))
        try:
            if not isinstance(puzzle, PuzzleTemplate):
                chosen = puzzle
            elif record.fault:
                raise record.fault
            else:
                chosen = puzzle.choose([record.cells[title] for title in titles])
        except InputError as error:
            if not record.maybe_comment:
                yield Entry(record.line, error, record.cells, identity(record.cells))
        else:
            if (key := (id(chosen), titles)) not in readers:
                readers = dict(list(readers.items())[-PUZZLES_KEPT:])
                readers[key] = Questions(Syntax(chosen), kind, column, titles)
            if entry := readers[key].entry(record):
                yield entry._replace(puzzle=chosen)
