"""The method that serves any group: word tables, and a beam across their levels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from permsearch import kernels, quick
from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.quick.method import Best, Method
from permsearch.quick.phases import TwoPhase

_SECONDS_TO_TRY = 3  # that must be left, when another method has a solution already
_FAR_FROM_SHORTEST = 4  # times the lower bound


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
        if best.moves is not None and not _may_improve(puzzle, best, context):
            return
        kernels.load()
        rounds = quick.factorising.rounds(puzzle.compiled_form, start, best, context)
        while True:
            with kernels.running(context):
                if next(rounds, None) is None:
                    return
            yield


def _may_improve(puzzle: Puzzle[Any], best: Best, context: Context) -> bool:
    """Whether to build and search the tables although another method has a solution.

    With no time limit the effort must stay small, so they run only for a solution far above the
    lower bound. A two-phase solution is short however low that bound is, so it is left alone.
    """
    if context.limits.time is not None:
        return context.seconds_left > _SECONDS_TO_TRY
    far = best.cost > _FAR_FROM_SHORTEST * context.lower_bound
    return far and not TwoPhase().suits(puzzle, context)
