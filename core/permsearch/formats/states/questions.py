"""From a record to what it asks: which of its cells hold the start, the goal and the id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from permsearch.formats.input import notice
from permsearch.formats.states.boards import Entry, flattened, pair
from permsearch.formats.states.records import Record
from permsearch.formats.states.syntax import Syntax
from permsearch.formats.translator import Translator
from permsearch.model.errors import InputError, excerpt
from permsearch.model.result import Query
from permsearch.model.text import as_digits, clean, require_unicode
from permsearch.permutation.puzzle import PermutationPuzzle

#: These outrank a `scramble` in the same record, which in turn outranks the other start names.
_STATE_NAMES = ("start", "state", "board")
START_NAMES = (*_STATE_NAMES, "scramble", "position", "puzzle", "initial", "input", "from")
_GOAL_NAMES = ("goal", "target", "to", "end", "final", "solved state")
_WRONG_NAMES = ("num wildcards", "wildcards")  # how many slots may end up wrong
_COUNTERS = ("", "id", "index", "name", "no", "nr", "number", "case", "row", "#")
_OPTION = re.compile(  # whoever wrote such a heading would expect it to change the answer
    r"\b(goals?|targets?|scramble|wildcards|wrong|metric|generators|slack|timeout"
    r"|(max|maximum|allowed) (depth|moves|length)|(depth|move|time) limit)[0-9 ]*$"
)
_MOST_NOTICES = 10
_ADVICE = "a start is read from 'start', a goal from 'goal', and the rest from the options"


class AmbiguousColumn(InputError):
    """Several columns could be the start, so no row of the batch can be answered."""


class Roles(NamedTuple):
    """The titles of the cells that make up each part of a question, and of the other cells."""

    start: list[str]
    goal: list[str]
    wrong: list[str]
    others: list[str]


@lru_cache(maxsize=4096)
def heading(title: str) -> str:
    """`Start state`, `start_board` and `startState` as `start`."""
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", clean(title)).lower())
    if not words[1:] or words[-1] not in START_NAMES or words[-1] == "scramble":
        return " ".join(words)
    name = " ".join(words[:-1])
    # Alone, `solution` would head moves and `solved` a yes or no.
    return "solved state" if name in ("solution", "solved", "central") else name


def titled(titles: Iterable[str], *names: str) -> list[str]:
    """The title that is the first of `names` to occur, however it is spelt, or an empty list."""
    for name in names:
        if matching := [title for title in titles if heading(title) == heading(name)]:
            return [name] if name in matching else matching[:1]
    return []


def identity(cells: dict[str, Any]) -> dict[str, Any]:
    """A record's `id` and `name`. A name stands in for a missing id."""
    filled = {heading(title): it for title, it in reversed(cells.items()) if it not in (None, "")}
    ids = [filled[name] for name in ("id", "name", "case") if name in filled]
    return {"id": ids[0], "name": filled.get("name")} if ids else {}


def _numbered(titles: list[str], slots: int, stems: Sequence[str] | None) -> list[str]:
    """The one set of titles such as `cell1`, `cell2`, ... that fills the slots, in that order."""
    by_stem = defaultdict(list)
    for title in titles:
        if numbers := re.findall("[0-9]{1,9}", heading(title)):
            stem = re.sub("[0-9 ]+", "", heading(title))
            by_stem[stem].append((list(map(int, numbers)), title))
    full = [by_stem[stem] for stem in stems or by_stem if len(by_stem.get(stem, ())) == slots > 0]
    return [title for _, title in sorted(full[0])] if len(full) == 1 else []


class Questions:
    """Reads the records of one puzzle. Messages call a title a `kind`: "column" or "key".

    `column` is the start's title, if the user gave it. The `reserved` ones chose the puzzle.
    """

    def __init__(
        self, syntax: Syntax, kind: str, column: str | None = None, reserved: Sequence[str] = ()
    ) -> None:
        self._syntax, self._kind, self._column, self._reserved = syntax, kind, column, reserved
        self._roles: dict[tuple[str, ...], Roles] = {}  # for the titles that were seen last
        self._reported: set[str] = set()

    def entry(self, record: Record) -> Entry | None:
        """What `record` asks, or None if it proves to be a comment."""
        try:
            query = record.fault or self._query(record)
        except AmbiguousColumn:
            raise
        except InputError as error:
            query = error
        except RecursionError:
            query = InputError("brackets are nested too deeply")
        start = query.start if isinstance(query, Query) else query
        if record.maybe_comment and not self._syntax.uses_hash:
            read = not isinstance(start, str) or self._holds_state(start, start)
            if len(record.cells) < 2 or isinstance(start, InputError) or not read:
                return None
        return Entry(record.line, query, record.cells, identity(record.cells))

    def _query(self, record: Record) -> Any:
        syntax, puzzle = self._syntax, self._syntax.puzzle
        cells = {title: value for title, value in record.cells.items() if value is not None}
        if self._is_pattern(cells):
            return self._read(cells)
        roles = self._roles.get(tuple(cells)) or self._find_roles(cells)
        start, goal, wrong = (self._joined(cells, each) if each else "" for each in roles[:3])
        played = heading(roles.start[0]) == "scramble"
        if start == "" and not (played and self._kind == "key"):
            raise InputError(f"the {self._kind} {excerpt(roles.start[0])} is empty")
        if not re.fullmatch(r"[0-9]{0,9}", wrong := str(wrong)):
            raise InputError(
                f"the number of wildcards must be a whole number, not {excerpt(wrong)}"
            )
        if not record.maybe_comment:
            self._report_unused(record.line, {title: cells[title] for title in roles.others}, start)
        if isinstance(start, str):
            require_unicode(start)
            if played:  # some people call the scrambled state a scramble
                played = bool(syntax.fault(start)) or syntax.is_spaced_moves(start)
            elif self._column:
                played = bool(syntax.fault(start)) and syntax.is_scramble(start)
            start = puzzle.play(start) if played else start
        if goal == "" and isinstance(start, str) and "->" in start and syntax.fault(start):
            start, goal = pair(start)
        if goal == wrong == "":
            return start
        return Query(start, None if goal == "" else goal, int(wrong) if wrong else None)

    def _is_pattern(self, cells: dict[str, Any]) -> bool:
        """Whether a JSON object is a KPuzzle pattern, perhaps with its orbits misspelt."""
        puzzle = self._syntax.puzzle
        if self._kind != "key" or self._column or not isinstance(puzzle, PermutationPuzzle):
            return False
        nested = {type(value) for value in cells.values()} == {dict}
        named = "patternData" in cells or puzzle.pieces.orbits[0].name in cells
        return named or (nested and not titled(cells, *START_NAMES))

    def _find_roles(self, cells: dict[str, Any]) -> Roles:
        """Titles decide, and failing them the first record in which some cell is a state."""
        slots = self._syntax.slots
        left = [title for title in cells if title not in self._reserved]

        def take(titles: list[str]) -> list[str]:
            left[:] = [title for title in left if title not in titles]
            return titles

        start = take(titled(left, self._column)) if self._column else []
        goal = take(titled(left, *_GOAL_NAMES) or _numbered(left, slots, _GOAL_NAMES))
        wrong = take(titled(left, *_WRONG_NAMES))
        if not self._column:
            start = titled(left, *_STATE_NAMES) or _numbered(left, slots, START_NAMES)
            start = start or titled(left, *START_NAMES) or _numbered(left, slots, None)
        texts = {t: self._text(cells[t]) for t in left if heading(t) not in _COUNTERS}
        if not start and not self._column and texts:
            start = self._find_start(texts, str(self._joined(cells, goal)))
            likest = max(texts, key=lambda title: len(self._syntax.words(texts[title])))
            if not start and not self._syntax.labels.isdisjoint(self._syntax.words(texts[likest])):
                return Roles([likest], goal, wrong, [])  # for this row's error; the next may tell
        if not start:
            wanted = excerpt(self._column) if self._column else "'state' or 'scramble'"
            raise InputError(f"this entry has no {wanted}, and no other {self._kind} with a state")
        self._roles = {tuple(cells): Roles(take(start), goal, wrong, left)}
        return self._roles[tuple(cells)]

    def _find_start(self, texts: dict[str, str], goal: str) -> list[str]:
        """The one title over a state, or else a title for each slot, as in `a,b,c,d`."""
        found = [title for title, text in texts.items() if self._holds_state(text, goal)]
        if len(found) > 1:
            titles = " and ".join(map(excerpt, found))
            raise AmbiguousColumn(f"{titles} each hold a state: choose the start with --column")
        sized = heading(next(iter(texts))) in ("n", "size")
        each_slot = list(texts)[sized:]
        one_word = all(len(text.split()) == 1 and "," not in text for text in texts.values())
        return found or (each_slot if one_word and len(each_slot) == self._syntax.slots else [])

    def _holds_state(self, text: str, like: str) -> bool:
        """Whether `text` is a state, or a full set of the labels, or of those merged in `like`."""
        syntax, words = self._syntax, self._syntax.words(text)
        if not syntax.countable:
            return bool(text) and not syntax.fault(text)
        return len(words) == syntax.slots and set(words) <= {
            "?",
            *syntax.labels,
            *syntax.words(like),
        }

    def _joined(self, cells: dict[str, Any], titles: list[str]) -> Any:
        """The value under one title, or the labels under a title for each slot."""
        values = [self._read(cells[title], heading(title) == "scramble") for title in titles]
        return values[0] if len(values) == 1 else " ".join(map(str, values)).strip()

    def _read(self, value: Any, moves: bool = False) -> Any:
        """A cell as clean text, without a spreadsheet's `.0`, `E+00` or apostrophe in `'-2 1`."""
        syntax, puzzle = self._syntax, self._syntax.puzzle
        if isinstance(value, dict) and isinstance(puzzle, PermutationPuzzle):
            translator = Translator.of(puzzle)
            return translator.native(puzzle, translator.pattern(value))
        text = clean(flattened(value, "\n" if moves else " ")).strip()  # a comment ends at "\n"
        if text in syntax.labels:
            return text
        if re.match(r"'\s*[-+=@]", text) and syntax.fault(text):
            return text[1:]
        return as_digits(text) if syntax.labels else text

    def _text(self, value: Any) -> str:
        """A cell that may hold anything, as a state's text if it is a pattern."""
        with suppress(InputError):
            state = self._read(value)
            return state if isinstance(state, str) else self._syntax.puzzle.format(state)
        return ""

    def _report_unused(self, line: int, cells: dict[str, Any], start: Any) -> None:
        """Warn, once for each title, of cells that hold a state or are headed like an option."""
        syntax, one_label = self._syntax, []
        for title in [title for title in cells if title not in self._reported]:
            text, name = self._text(cells[title]), heading(title)
            if text in ("", start) or (name in _COUNTERS and text.isdigit()):
                continue
            if text in syntax.labels or text == "?":
                one_label.append(title)
            if self._holds_state(text, str(start)):
                self._report(line, [title], "holds a state, but is not used")
            elif _OPTION.search(name) or text in syntax.puzzle.named_goals:
                self._report(line, [title], "is not used")
        if syntax.countable and 1 < syntax.slots <= len(one_label):
            self._report(line, one_label, "and others hold a state, but are not used")

    def _report(self, line: int, titles: list[str], what: str) -> None:
        if len(self._reported) < _MOST_NOTICES:
            notice(f"line {line}: the {self._kind} {excerpt(titles[0])} {what}: {_ADVICE}")
            self._reported.update(titles)
