"""The method that serves any group: word tables, and a beam across their levels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from permsearch import jit
from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data, compilable
from permsearch.solving.quick.method import Best, Method
from permsearch.solving.quick.phases.two_phase import TwoPhase

_SECONDS_TO_TRY = 3  # that must be left, when another method has a solution already
_FAR_FROM_SHORTEST = 4  # times the lower bound


class Words(Method):
    """It solves every position, but a method made for the puzzle's kind does better."""

    name = "words"

    def suits(self, puzzle: Puzzle[Any], context: Context) -> bool:
        return compilable(puzzle, context) is not None

    def prepare(self, puzzle: Puzzle[Any], context: Context) -> None:
        data = as_data(puzzle)
        assert data
        with jit.running(context):
            from permsearch.solving.quick.words import factorising

            factorising.prepare(data, context)

    def rounds(
        self, puzzle: Puzzle[Any], start: Any, best: Best, context: Context
    ) -> Iterator[None]:
        data = as_data(puzzle)
        assert data
        if best.moves is not None and not _may_improve(puzzle, best, context):
            return
        jit.load()
        from permsearch.solving.quick.words import factorising

        rounds = factorising.rounds(data, start, best, context)
        while True:
            with jit.running(context):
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
