"""One state or goal as a command line gives it: typed, in a foreign notation, or in a file."""

import os
import re
from pathlib import Path
from typing import Any

from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.text import text_lines

_FILE_NAME = re.compile(r"\.(scr|json|txt|csv|tsv)$", re.IGNORECASE)


def read_state(puzzle: Puzzle[Any], text: str) -> Any:
    """What `puzzle` takes as a state or as a goal: its own notation, or else a state."""
    if _names_a_file(puzzle, text):
        return _from_file(puzzle, Path(text))
    if text.startswith(("./", "../")) and (fault := _fault(puzzle, text)):
        raise InputError(f"there is no file {text}, and it is no state: {fault}")
    if re.search(r"scramble|startstate|cpos|\{", text, re.IGNORECASE):
        from permsearch.formats.translator import Translator, is_foreign
        from permsearch.permutation.puzzle import PermutationPuzzle

        if isinstance(puzzle, PermutationPuzzle) and is_foreign(text):
            translator = Translator.of(puzzle)
            return translator.native(puzzle, translator.tokens(text))
    if "\n" in text or "\r" in text or not text.isascii():
        from permsearch.formats.states.syntax import Syntax

        if not Syntax(puzzle).uses_hash:
            return "\n".join(line for _, line in text_lines(text))
    return text


def _names_a_file(puzzle: Puzzle[Any], text: str) -> bool:
    """A name without a dot is a file's only if it means nothing to the puzzle."""
    if _FILE_NAME.search(text):
        return True
    if not os.path.exists(text) or os.path.isdir(text):  # a pipe, as from <(...), is a file too
        return False
    return "." in text or _fault(puzzle, text) is not None


def _fault(puzzle: Puzzle[Any], text: str) -> InputError | None:
    """Why `text` is no state, if it is no goal either."""
    try:
        puzzle.state(text)
    except InputError as error:
        try:
            puzzle.variant(goals=[text])
        except InputError:
            return error
    return None


def _from_file(puzzle: Puzzle[Any], path: Path) -> Any:
    from permsearch.formats.states.batch import read_queries
    from permsearch.model.result import Query

    found: list[Any] = []
    for line, query in read_queries(path, puzzle):
        if isinstance(query, InputError):
            raise InputError(f"{path}, line {line}: {query}")
        if found or isinstance(query, Query):
            raise InputError(
                f"{path}, line {line}: only one state fits here: solve several with --file"
            )
        found.append(query)
    if not found:
        raise InputError(f"{path} holds no state")
    return found[0]
