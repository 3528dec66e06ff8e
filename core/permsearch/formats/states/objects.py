"""A batch of JSON objects."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from permsearch.formats.patterns import load_json
from permsearch.formats.states.boards import Entry, Notation, flattened, question
from permsearch.formats.states.headings import (
    GOAL_NAMES,
    START_NAMES,
    STATE_NAMES,
    WRONG_NAMES,
    Field,
    heading,
)
from permsearch.formats.states.unused import Unused
from permsearch.formats.translator import Translator
from permsearch.model.bounds import MAX_FILE_BYTES, at_most
from permsearch.model.errors import InputError, excerpt
from permsearch.model.text import Line
from permsearch.permutation.puzzle import PermutationPuzzle

_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?://|#).*|[{}]|[^\s\[\],{}"]+')


def read_objects(lines: Iterator[Line], puzzle: PermutationPuzzle, file: str) -> Iterator[Entry]:
    """KPuzzle patterns, or objects with a `state`: alone, one after another, or in a list."""
    objects = _Objects(puzzle)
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
                    yield Entry(start, objects.query(start, whole))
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


class _Objects:
    """Reads one object after another. Their keys are named as a spreadsheet's columns are."""

    def __init__(self, puzzle: PermutationPuzzle) -> None:
        self._puzzle, self._translator = puzzle, Translator.of(puzzle)
        self._notation = Notation(puzzle)
        self._unused = Unused(self._notation, "key")

    def query(self, line: int, text: str) -> Any:
        """What the object in `text` asks, or the InputError of a bad one."""
        try:
            return self._query(line, load_json(text))
        except InputError as error:
            return error
        except RecursionError:
            return InputError("brackets are nested too deeply")

    def _query(self, line: int, data: dict[str, Any]) -> Any:
        left = {key: heading(key) for key, value in data.items() if value is not None}

        def take(*choices: str) -> Any:
            key = next((key for name in choices for key in left if left[key] == name), None)
            left.pop(key or "", None)
            return None if key is None else data[key]

        start = take(*STATE_NAMES)
        played = start is None and "scramble" in left.values()
        start = take("scramble", *START_NAMES) if start is None else start
        if self._puzzle.pieces.orbits[0].name in data or "patternData" in data:
            return self._state(data)
        if start is None:
            if data and all(isinstance(value, dict) for value in data.values()):
                return self._state(data)  # a pattern, whose error names the orbits
            raise InputError("this object has no 'state' or 'scramble', and is no pattern")
        if played and isinstance(start, list):
            start = "\n".join(map(flattened, start))
        start, goal = self._state(start), take(*GOAL_NAMES)
        wrong = "" if (number := take(*WRONG_NAMES)) is None else flattened(number)
        fields = (Field(key, name, self._text(data[key])) for key, name in left.items())
        self._unused.check(line, fields, flattened(start))
        goal = None if goal is None else self._state(goal)
        return question(self._notation, start, goal, wrong, played and isinstance(start, str))

    def _state(self, value: object) -> Any:
        if isinstance(value, dict):
            return self._translator.native(self._puzzle, self._translator.pattern(value))
        return flattened(value)

    def _text(self, value: object) -> str:
        """A value that is not used, as a state's text if it is a pattern."""
        with suppress(InputError):
            state = self._state(value)
            return state if isinstance(state, str) else self._puzzle.format(state)
        return flattened(value)
