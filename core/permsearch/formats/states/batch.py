"""A file of states to solve, in whichever form it was saved. It streams, entry by entry."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from permsearch.formats.input import Source, every_line, source_name
from permsearch.formats.states.boards import Boards, Entry, Notation
from permsearch.formats.states.columns import read_header, read_rows
from permsearch.formats.states.objects import read_objects
from permsearch.formats.states.scrambles import read_scrambles
from permsearch.formats.translator import KEYWORDS, SETTINGS
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.text import Line, uncommented
from permsearch.permutation.puzzle import PermutationPuzzle

_HEADER_WITHIN = 20  # lines, blank ones and comments aside: a title may come first


def read_queries(source: Source, puzzle: Puzzle[Any], settings: bool = False) -> Iterator[Entry]:
    """Each entry of a batch, with its line. A bad entry is, or will give, an `InputError`.

    Only a fault that spoils all that follows is raised, with the file and the line. A caller that
    can honour a scramble file's `Settings` asks for them with `settings`, and gets them as entries.
    """
    notation, lines = Notation(puzzle), every_line(source)
    opening: list[Line] = []
    for number, line in lines:
        if text := _content(line, notation):
            opening.append((number, line))
            if text != "[" or len(opening) > 1:
                break
    lines = chain(opening, lines)
    text = " ".join(_content(line, notation) for _, line in opening)
    if isinstance(puzzle, PermutationPuzzle):
        if str(source).lower().endswith(".scr") or _starts_scrambles(text, notation):
            return read_scrambles(lines, puzzle, source_name(source), settings)
        if re.match(r"\[?\s*\{", text) and "{" not in notation.labels:
            return read_objects(lines, puzzle, source_name(source))
    elif _starts_scrambles(text, notation):
        raise InputError(
            f"{source_name(source)} is a scramble file, but {puzzle.name} is written by hand "
            "and has no sets"
        )
    return read_plain(lines, notation)


def _content(line: str, notation: Notation) -> str:
    """`line` without its comment, or "" for a spreadsheet's empty row or its `sep=;` line."""
    hash_heads_a_column = line[:2] in ("#,", "#;") and line[2:].strip(",; ")
    text = (line if notation.uses_hash or hash_heads_a_column else uncommented(line)).strip()
    return text if text.strip(',;"\t ') and not re.fullmatch("sep=.?", text) else ""


def _starts_scrambles(text: str, notation: Notation) -> bool:
    """A keyword and a name. `Scramble` alone, or before a tab or a comma, heads a column."""
    word, _, name = text.partition(" ")
    keyword = KEYWORDS.get(word.lower())
    return bool(keyword and (name or keyword in SETTINGS) and notation.fault(text))


def read_plain(lines: Iterator[Line], notation: Notation) -> Iterator[Entry]:
    """The entries of lines that hold states, boards or a spreadsheet."""
    boards, tries_left = Boards(notation), _HEADER_WITHIN
    lines = ((n, line if line.isascii() else line.translate(notation.accents)) for n, line in lines)
    for number, line in lines:
        text = _content(line, notation)
        if not text:
            if not line.lstrip().startswith(("#", "//")):  # a blank line ends a board
                yield from boards.flush()
            continue
        if tries_left:
            if header := read_header(line.strip(" "), notation):
                yield from boards.flush()
                yield from read_rows(header, lines, notation)
                return
            tries_left -= 1
        for entry in boards.add(number, text):
            if tries_left and isinstance(entry.query, str) and notation.fault(entry.query) is None:
                tries_left = 0
            yield entry
    yield from boards.flush()
