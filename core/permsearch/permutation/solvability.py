"""What the group of the moves says about a puzzle."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from permsearch.model.result import Verdict
from permsearch.permutation.pieces import Board

if TYPE_CHECKING:
    from permsearch.permutation.puzzle import PermutationPuzzle


class Analysis:
    def __init__(self, puzzle: PermutationPuzzle) -> None:
        self._puzzle = puzzle

    def verdict(self, state: Board) -> Verdict:
        return Verdict(None)

    def count(self) -> int | None:
        return None

    def random_state(self, random: Random) -> Board | None:
        return None
