"""The method that serves any group: word tables, and a beam across their levels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from permsearch import kernels, quick
from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.quick.method import Best, Method

_WORTH_A_TRY = 3  # seconds left, when another method has a solution already


class Words(Method):
    """It solves every position, but a method made for the puzzle's kind does better."""

    name = "words"

    def suits(self, puzzle: Puzzle[Any], context: Context) -> bool:
        return context.compilable(puzzle) is not None

    def prepare(self, puzzle: Puzzle[Any], context: Context) -> None:
        assert puzzle.compiled_form
        with kernels.running(context):
            quick.factorising.prepare(puzzle.compiled_form, context)

    def rounds(
        self, puzzle: Puzzle[Any], start: Any, best: Best, context: Context
    ) -> Iterator[None]:
        assert puzzle.compiled_form
        if best.moves is not None and not _WORTH_A_TRY < context.seconds_left < math.inf:
            return
        kernels.load()
        rounds = quick.factorising.rounds(puzzle.compiled_form, start, best, context)
        while True:
            with kernels.running(context):
                if next(rounds, None) is None:
                    return
            yield
