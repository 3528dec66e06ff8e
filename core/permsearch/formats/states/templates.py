"""A puzzle's name that each row of a batch fills in, such as `pancake:{n}` or `santa/{type}.json`.

A batch may come from anyone. So a cell gives only a parameter's value, or the name of a data file
inside the folder that the user wrote: it never chooses what code runs.
"""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from permsearch.formats.states.questions import Questions, titled
from permsearch.formats.states.records import Entry
from permsearch.formats.states.syntax import Syntax
from permsearch.model.errors import InputError, excerpt
from permsearch.model.puzzle import Puzzle
from permsearch.model.text import as_digits, clean

_PUZZLES_KEPT = 64  # with their tables, for later rows
_COLUMN = re.compile(r"\{([^{}]+)\}")
_WORD = r"[\w+-](?:\.?[\w +-])*"  # no comma, colon or equals sign, and never `..`
_DATA_SUFFIXES = (".toml", ".json", ".tws", ".def", ".gap", ".g")


def is_template(spec: str) -> bool:
    """Whether a puzzle's name has a `{COLUMN}` in it."""
    return bool(_COLUMN.search(spec)) and not os.path.exists(spec)


class PuzzleTemplate:
    """Loads the puzzle that a row's `columns` choose, and keeps the latest ones."""

    def __init__(self, spec: str, load: Callable[[str | Path], Puzzle[Any]]) -> None:
        self.columns: list[str] = _COLUMN.findall(spec)
        self._spec, self._load = spec, load
        fixed, ending = spec[: spec.index("{")], spec[spec.rindex("}") :]
        self._names_file = not re.search(r":(?![\\/])", fixed)  # C:\ is a drive
        self._suffix_given = bool(re.search(r"\.\w+$", ending))
        # After FILE.py: comes the name of a function, and only then its parameters.
        names_function = re.search(r"\.py\s*:[^:=]*$", fixed, re.IGNORECASE)
        if names_function or (self._names_file and re.search(r"\.py\b|:", ending, re.IGNORECASE)):
            raise InputError(f"{spec}: a cell may give a parameter or a data file, but not code")

    def entries(self, records: Iterator[Entry], column: str | None) -> Iterator[Entry]:
        """What each record asks, and of which puzzle. `column` holds the start."""

        @lru_cache(_PUZZLES_KEPT)
        def reader(spec: str | Path, titles: tuple[str, ...]) -> Questions:
            return Questions(Syntax(self._load(spec)), column, titles)

        for record in records:
            titles = tuple(title for name in self.columns for title in titled(record.cells, name))
            try:
                if isinstance(record.query, InputError):
                    raise record.query
                questions = reader(self._filled([record.cells[title] for title in titles]), titles)
            except InputError as error:
                if not record.maybe_comment:
                    yield record._replace(query=error)
            else:
                for entry in questions.entries([record]):
                    yield entry._replace(puzzle=questions.syntax.puzzle)

    def _filled(self, cells: list[Any]) -> str | Path:
        """The puzzle's name for a row that has these cells in the `columns`."""
        if len(cells) < len(self.columns) or None in cells:
            raise InputError(f"this entry lacks a value that {self._spec} needs")
        texts = [clean(str(cell)).strip() for cell in cells]
        texts = texts if self._names_file else list(map(as_digits, texts))
        for column, text in zip(self.columns, texts, strict=True):
            if not re.fullmatch(f"{_WORD}(?:/{_WORD})*" if self._names_file else _WORD, text):
                meant = "a file's name within the folder" if self._names_file else "one value"
                raise InputError(f"{excerpt(column)} must hold {meant}, not {excerpt(text)}")
        spec = _COLUMN.sub(lambda _: texts.pop(0), self._spec)
        if not self._names_file:
            return spec
        if not self._suffix_given and not spec.lower().endswith(_DATA_SUFFIXES):
            endings = ", ".join(_DATA_SUFFIXES)
            raise InputError(f"a cell cannot choose {excerpt(spec)}, only a file in {endings}")
        return Path(spec)  # a Path is never taken for a registered name
