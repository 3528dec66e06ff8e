"""Batches in other programs' notations: scramble files, and runs of JSON objects."""

import re
from collections.abc import Iterator
from typing import Any

from permsearch.formats.blocks import Words, line_of
from permsearch.formats.boards import Entry, flattened
from permsearch.formats.columns import GOAL_NAMES, START_NAMES
from permsearch.formats.patterns import load_json
from permsearch.formats.translator import KEYWORDS, SETTINGS, Translator
from permsearch.model.bounds import MAX_FILE_BYTES, at_most
from permsearch.model.errors import InputError, excerpt
from permsearch.model.result import Query
from permsearch.model.text import Line, uncommented
from permsearch.permutation.puzzle import PermutationPuzzle

_METRICS = {"QTM": "quarter", "HTM": "powers"}
_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?://|#).*|[{}]|[^\s\[\],{}"]+')


def read_scrambles(lines: Iterator[Line], puzzle: PermutationPuzzle, file: str) -> Iterator[Entry]:
    """The entries of a scramble file. A setting that is not met stops it: it governs the rest."""
    translator = Translator.of(puzzle)
    for entry in _entries(lines, puzzle, file):
        start, text = entry[0]
        keyword = KEYWORDS.get(text.split()[0].lower(), "")
        if _METRICS.get(keyword, "") == puzzle.metric and len(text.split()) == 1:
            continue
        words = Words(entry)
        try:
            yield Entry(start, translator.native(puzzle, translator.entry(words)))
        except InputError as error:
            if keyword in SETTINGS:
                raise InputError(f"{file}, line {start}: {error}") from None
            yield Entry(line_of(error, words), error)


def _entries(lines: Iterator[Line], puzzle: PermutationPuzzle, file: str) -> Iterator[list[Line]]:
    """The lines of each entry, so that a fault in one cannot spoil the next."""
    names = {*puzzle.named_cases, *(orbit.name for orbit in puzzle.pieces.orbits)}
    entry: list[Line] = []
    size = 0
    for number, text in lines:
        text = uncommented(text).strip()
        if not (words := text.replace(",", " ").replace(";", " ").split()):
            continue
        keyword = None if words[0] in names and entry else KEYWORDS.get(words[0].lower())
        if keyword and entry:
            yield entry
            entry = []
        size = len(text) + (size if entry else 0)
        at_most(size, MAX_FILE_BYTES // 16, f"characters in the entry at line {number} of {file}")
        entry.append((number, text))
        ended = words[-1].lower() == "end" and words[-1] not in names
        if (ended and not (keyword and len(words) == 2)) or keyword in ("CPOS", *SETTINGS):
            yield entry
            entry = []
    if entry:
        yield entry


def read_objects(lines: Iterator[Line], puzzle: PermutationPuzzle, file: str) -> Iterator[Entry]:
    """KPuzzle patterns, or objects with a `state`: alone, one after another, or in a list."""
    translator = Translator.of(puzzle)
    parts: list[str] = []
    depth = start = size = 0
    for number, text in lines:
        begin = 0
        for found in _BRACE.finditer(text):
            if found[0] == "{":
                if not depth:
                    start, begin, size = number, found.start(), 0
                depth += 1
            elif found[0] == "}" and depth:
                depth -= 1
                if not depth:
                    whole, parts = "\n".join([*parts, text[begin : found.end()]]), []
                    yield Entry(start, _object(whole, puzzle, translator))
            elif not depth and not found[0].startswith(("#", "//")):
                yield Entry(number, InputError(f"{excerpt(text)} is outside any JSON object"))
                break
        if depth:
            parts.append(text[begin:])
            size += len(parts[-1]) + 1
            at_most(
                size, MAX_FILE_BYTES // 16, f"characters in the entry at line {start} of {file}"
            )
    if depth:
        yield Entry(start, InputError("this JSON object is not closed before the end of the file"))


def _object(text: str, puzzle: PermutationPuzzle, translator: Translator) -> Any:
    def state(value: object) -> Any:
        if isinstance(value, dict):
            return translator.native(puzzle, translator.pattern(value))
        return flattened(value)

    try:
        data = load_json(text)
        start = next((data[key] for key in START_NAMES if key in data), None)
        if start is None or puzzle.pieces.orbits[0].name in data:
            return state(data)
        goal = next((data[key] for key in GOAL_NAMES if key in data), None)
        return state(start) if goal is None else Query(state(start), state(goal))
    except InputError as error:
        return error
    except RecursionError:
        return InputError("brackets are nested too deeply")
