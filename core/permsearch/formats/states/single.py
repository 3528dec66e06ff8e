"""One state or goal as a command line gives it: typed, in a foreign notation, or in a file."""

import os
import re
from pathlib import Path
from typing import Any

from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query
from permsearch.model.text import text_lines

_FILE_NAME = re.compile(r"\.(scr|json|txt|csv|tsv)$", re.IGNORECASE)


def read_state(puzzle: Puzzle[Any], text: str) -> Any:
    """What `puzzle` takes as a state or as a goal: its own notation, or else a state."""
    exists = os.path.exists(text) and not os.path.isdir(text)  # a pipe, as from <(...), counts
    # A name without a dot is a file's only if it means nothing to the puzzle.
    if _FILE_NAME.search(text) or (exists and ("." in text or _fault(puzzle, text))):
        return _from_file(puzzle, Path(text))
    if text.startswith(("./", "../")) and (fault := _fault(puzzle, text)):
        raise InputError(f"there is no file {text}, and it is no state: {fault}")
    if text.isascii() and not re.search(r"scramble|startstate|cpos|[{\r\n]", text, re.IGNORECASE):
        return text  # the usual case, for which the rest is not worth importing
    from permsearch.formats.states.syntax import Syntax
    from permsearch.formats.translator import Translator, is_foreign
    from permsearch.permutation.puzzle import PermutationPuzzle

    if isinstance(puzzle, PermutationPuzzle) and is_foreign(text):
        return Translator.of(puzzle).native(puzzle, text)
    return text if Syntax(puzzle).uses_hash else "\n".join(line for _, line in text_lines(text))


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

    found: list[Any] = []
    for line, query in read_queries(path, puzzle):
        if found or isinstance(query, Query):
            query = InputError("only one state fits here: solve several with --file")
        if isinstance(query, InputError):
            raise InputError(f"{path}, line {line}: {query}")
        found.append(query)
    if not found:
        raise InputError(f"{path} holds no state")
    return found[0]
