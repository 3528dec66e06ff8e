"""A spreadsheet's CSV or TSV: which columns hold the state, and which the goal."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from permsearch.formats.states.boards import Entry, Notation, question
from permsearch.formats.states.headings import (
    COUNTERS,
    GOAL_NAMES,
    START_NAMES,
    STATE_NAMES,
    WRONG_NAMES,
    Field,
    heading,
)
from permsearch.formats.states.unused import Unused
from permsearch.model.bounds import MAX_LINE
from permsearch.model.errors import InputError
from permsearch.model.text import Line, uncommented

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # the module has no limit per reader


class Header(NamedTuple):
    """The columns of a table. With `played`, the start is a scramble to play from home."""

    delimiter: str
    titles: list[str]  # as written
    names: list[str]
    start: list[int]
    goal: list[int]
    wrong: list[int]
    played: bool = False


def read_header(text: str, notation: Notation) -> Header | None:
    """The columns that this line names, or None if it is not plainly a header."""
    try:  # csv.Sniffer would split `id;start;note, if any` at the comma
        splits = {d: next(csv.reader([text], delimiter=d, skipinitialspace=True)) for d in ",;\t"}
    except csv.Error:
        return None
    delimiter, cells = max(splits.items(), key=lambda split: len(split[1]))
    names = [heading(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    # pandas puts an empty cell over its index and numbers the rest, which may look like a state.
    indexed = len(names) - 1 == notation.slots and names == ["", *map(str, range(len(names) - 1))]
    if not indexed and ("->" in text or notation.fault(text) is None):
        return None

    def first(choices: tuple[str, ...]) -> list[int]:
        return next(([names.index(name)] for name in choices if name in names), [])

    wrong = first(WRONG_NAMES)
    goal = first(GOAL_NAMES) or _numbered(names, notation, GOAL_NAMES)
    if start := first(STATE_NAMES) or _numbered(names, notation, START_NAMES):
        return Header(delimiter, cells, names, start, goal, wrong)
    if start := first(("scramble",)):
        return Header(delimiter, cells, names, start, goal, wrong, played=True)
    if start := first(START_NAMES):
        return Header(delimiter, cells, names, start, goal, wrong)
    if not indexed and any(cell.strip() in notation.labels for cell in cells):
        return None
    start = [n for n, name in enumerate(names) if name not in COUNTERS and n not in goal + wrong]
    not_goal = ["" if n in goal else name for n, name in enumerate(names)]
    start = _numbered(not_goal, notation, None) or (start if len(start) == notation.slots else [])
    worded = indexed or all(names[column][0].isalpha() for column in start)
    return Header(delimiter, cells, names, start, goal, wrong) if start[1:] and worded else None


def _numbered(names: list[str], notation: Notation, stems: tuple[str, ...] | None) -> list[int]:
    """The one set of columns such as `cell1`, `cell2`, ... that fills the slots, in that order."""
    stem_of = [re.sub(r"[0-9 ]+", "", name) if re.search("[0-9]", name) else "" for name in names]
    fitting = [
        stem
        for stem, count in Counter(stem_of).items()
        if stem and count == notation.slots and (stems is None or stem in stems)
    ]
    numbers = {
        column: [int(digits) for digits in re.findall("[0-9]{1,9}", names[column])]
        for column, stem in enumerate(stem_of)
        if [stem] == fitting
    }
    return sorted(numbers, key=numbers.__getitem__)


def _is_comment(text: str, header: Header) -> bool:
    """`# note` is a comment, but `#7,...` is a row."""
    is_row = header.delimiter in text and not text.lstrip().startswith(("# ", "//"))
    return bool(text.strip()) and not is_row and not uncommented(text).strip()


def _plain(cell: str, notation: Notation) -> str:
    """A cell without what a spreadsheet adds: `.0`, `E+00`, or the apostrophe in `'-2 1`."""
    if re.match(r"'\s*[-+=@]", cell) and cell not in notation.labels and notation.fault(cell):
        return cell[1:]
    found = re.fullmatch(r"([0-9]+)(?:\.0+)?(?:[Ee]\+0+)?", cell)
    return found[1] if found and notation.labels and cell not in notation.labels else cell


def read_rows(header: Header, lines: Iterator[Line], notation: Notation) -> Iterator[Entry]:
    """The query in each row under `header`. A quoted cell may run over several lines."""
    numbers: list[int] = []  # the first line of the row that is being read

    def texts() -> Iterator[str]:
        for number, text in lines:
            if numbers or notation.uses_hash or not _is_comment(text, header):
                numbers[:] = numbers or [number]
                yield text.rstrip(" ") + "\n"

    rows = csv.reader(texts(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    unused, used = Unused(notation, "column"), {*header.start, *header.goal, *header.wrong}
    while True:
        numbers.clear()
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error as error:
            cause = "a cell is too long" if "limit" in str(error) else "the quotes are wrong"
            yield Entry(numbers[0], InputError(f"{cause} in this row ({error})"))
            continue
        while cells and not cells[-1]:
            cells.pop()
        repeated = [heading(cell) for cell in cells] == header.names and not cells[0].isdigit()
        if cells and not repeated:
            fields = (
                Field(header.titles[n], name, _plain(cells[n], notation))
                for n, name in enumerate(header.names[: len(cells)])
                if n not in used
            )
            unused.check(numbers[0], fields, _joined(cells, header.start, notation))
            yield Entry(numbers[0], _query(header, cells, notation))


def _joined(cells: list[str], columns: list[int], notation: Notation) -> str:
    return " ".join(_plain(cells[n], notation) for n in columns if n < len(cells)).strip()


def _query(header: Header, cells: list[str], notation: Notation) -> Any:
    if len(header.names) == 1:
        cells = [header.delimiter.join(cells)]
    if len(cells) > len(header.names):
        return InputError(
            f"the row has {len(cells)} cells but the header has {len(header.names)}: "
            f"put quotes round a cell that holds {header.delimiter!r}"
        )
    start, goal, wrong = (
        _joined(cells, each, notation) for each in (header.start, header.goal, header.wrong)
    )
    if not start:
        return InputError(f"the column {header.titles[header.start[0]].strip()!r} is empty")
    return question(notation, start, goal or None, wrong, header.played)
