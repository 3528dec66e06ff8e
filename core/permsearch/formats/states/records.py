"""The rows of a CSV file and the objects of a JSON file, parsed from the text as it was saved."""

import csv
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from permsearch.formats.values import load_json
from permsearch.model.bounds import MAX_FILE_BYTES, MAX_LINE, at_most
from permsearch.model.errors import InputError, excerpt
from permsearch.model.text import PADDING, Line, clean, uncommented

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # the module has no limit per reader

#: Under a header of one cell, commas and semicolons belong to the state.
NO_DELIMITER = "\x1f"
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_JSON_TOKEN = re.compile(_STRING + r'|(?://|#).*|[{}]|[^\s\[\],{}"]+')


class Record(NamedTuple):
    """A row's cells or an object's values, by title, and what is wrong with its structure."""

    line: int
    cells: dict[str, Any]
    fault: InputError | None = None
    maybe_comment: bool = False  # it begins as one, but so may a cell of notes


def split_row(text: str, delimiter: str) -> list[str]:
    """The cells of one line, without the empty ones at its end."""
    return _trimmed(next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), []))


def delimiter_of(header: str) -> str:
    """The sign that gives the most cells. csv.Sniffer would split `id;start;a, b` at the comma."""
    present = [sign for sign in ",;\t\uff0c\uff1b" if sign in header]
    return max(present, key=lambda sign: len(split_row(header, sign)), default=NO_DELIMITER)


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not clean(cells[-1]).strip():
        cells.pop()
    return cells


def csv_records(lines: Iterator[Line], header: list[str], delimiter: str) -> Iterator[Record]:
    """The rows under `header`, but for empty ones and the header repeated."""
    titles: list[str] = []
    for title in header:
        titles.append(f"{title} ({len(titles) + 1})" if title in titles else title)
    taken: list[Line] = []  # the lines of the current row, since a quoted cell may hold several

    def texts() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield re.sub(r'" +$', '"', line[1]) + "\n"

    rows = csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            cells, fault = _trimmed(next(rows)), None
        except StopIteration:
            return
        except csv.Error as error:
            cause = "a cell is too long" if "limit" in str(error) else "the quotes are wrong"
            extent = f", which runs to line {taken[-1][0]}" * (len(taken) > 1)
            cells, fault = [], InputError(f"{cause} in this row{extent} ({error})")
        number, text = taken[0][0], clean(taken[0][1]).strip()
        if len(cells) > len(titles):
            fault = InputError(
                f"the row has {len(cells)} cells but the header has {len(titles)}: "
                f'put straight quotes (") round a cell that holds {delimiter!r}'
            )
        plain = [clean(cell).strip() for cell in cells]
        if fault or ("".join(plain).strip(PADDING) and plain != header):
            numbered = delimiter in text and not text.startswith(("# ", "//"))  # as in `#7,...`
            comment = bool(text) and len(taken) == 1 and not numbered and not uncommented(text)
            cells += [""] * (len(titles) - len(cells))
            yield Record(number, dict(zip(titles, cells, strict=False)), fault, comment)


def json_records(lines: Iterator[Line], file: str) -> Iterator[Record]:
    """Objects: alone, one after another, or in a list. A bad one spoils no other."""
    parts: list[str] = []
    depth = start = size = 0
    for number, saved in lines:
        text = re.sub(f'({_STRING})|[^"]+', lambda found: found[1] or clean(found[0]), saved)
        begin = 0
        for found in _JSON_TOKEN.finditer(text):
            if found[0] == "{":
                if not depth:
                    start, begin, size = number, found.start(), 0
                depth += 1
            elif found[0] == "}" and depth:
                depth -= 1
                if not depth:
                    whole, parts = "\n".join([*parts, text[begin : found.end()]]), []
                    try:
                        yield Record(start, load_json(whole))
                    except InputError as error:
                        yield Record(start, {}, error)
            elif not depth and not found[0].startswith(("#", "//")):
                yield Record(number, {}, InputError(f"{excerpt(text)} is outside any JSON object"))
                break
        if depth:
            parts.append(text[begin:])
            size += len(parts[-1]) + 1
            at_most(size, MAX_FILE_BYTES // 16, f"characters in the entry at {file}, line {start}")
    if depth:
        yield Record(start, {}, InputError("this JSON object is not closed before the file ends"))
