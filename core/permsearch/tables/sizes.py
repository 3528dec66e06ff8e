"""How large a search will be, as far as that is known without making it."""

import math
from typing import Any, TypeVar

from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.numberings import Key

Number = TypeVar("Number", int, float)


def ball(puzzle: Puzzle[Any], depth: int | None) -> float:
    """An upper bound on the number of states within `depth` of the goals."""
    if depth is None or depth > 128 or not (data := as_data(puzzle)):
        return math.inf
    return int(data.goals.bound * sum(len(puzzle.moves) ** n for n in range(depth + 1)))


def keyed_bytes(puzzle: PermutationPuzzle, keys: Number) -> Number:
    """The bytes that so many keys take, with about 10 each for their index."""
    return keys * (Key.of(puzzle.pieces).length + 10)


def known_count(puzzle: Puzzle[Any]) -> int | None:
    """The number of solvable states, where asking is cheap."""
    return puzzle.count() if puzzle.count_is_quick else None
