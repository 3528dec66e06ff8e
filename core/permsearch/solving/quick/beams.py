"""The method of `quick` for a puzzle with a good heuristic: beams of growing width."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from permsearch import jit
from permsearch.model.context import Context, own_heuristic
from permsearch.model.costs import least_cost
from permsearch.model.errors import InputError, MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Status
from permsearch.permutation.as_data import as_data, compilable
from permsearch.search.beam import Beam
from permsearch.solving.choose_heuristic import heuristic_choice
from permsearch.solving.escalation import BudgetSpent, runs_compiled
from permsearch.solving.quick.method import Best, Method, Unsolvable
from permsearch.solving.race import clock

_COMPILED_WORK, _PYTHON_WORK = 1_000_000, 10_000  # children, in the first round
_LEAST_DEPTH, _FEW_MOVES = 20, 8
_OVERRUN = 8  # times the work that was planned: a beam that takes more has lost its way
_GROWTH, _SPARE_TIME = 5, 1.5


class Beams(Method):
    """Where a heuristic is near the truth, as on tiles and pancakes, it beats tables of words."""

    name = "beams"

    def suits(self, puzzle: Puzzle[Any], context: Context) -> bool:
        return _guide(puzzle, context) is not NO_HEURISTIC

    def rounds(
        self, puzzle: Puzzle[Any], start: Any, best: Best, context: Context
    ) -> Iterator[None]:
        """The last beam is as wide as the time allows."""
        heuristic = _guide(puzzle, context)
        if heuristic.rules_out(start):
            raise Unsolvable(f"the heuristic {heuristic.name} shows that no goal can be reached")
        compiled = compilable(puzzle, context) is not None and runs_compiled(heuristic)
        depth = max(_LEAST_DEPTH, heuristic(start) // least_cost(puzzle))
        work_a_width = depth * max(2, len(puzzle.successors(start)))
        width = max(1, (_COMPILED_WORK if compiled else _PYTHON_WORK) // work_a_width)
        while True:
            began = clock()
            with suppress(BudgetSpent):
                _sweep(
                    puzzle, start, heuristic, width, _OVERRUN * width * work_a_width, best, context
                )
            seconds = max(clock() - began, 1e-3)
            yield
            if (growth := min(_GROWTH, context.seconds_left / seconds / _SPARE_TIME)) < 1:
                return
            width = int(width * growth) + 1


def _guide(puzzle: Puzzle[Any], context: Context) -> Heuristic:
    """Weak terms are worth a try under guards, which may leave no group to work in.

    So is the count of misplaced pieces where many are alike and the moves are few, as on rings of
    coloured balls: a beam then sees far enough ahead, and any piece of a colour will do.
    """
    data = as_data(puzzle)
    if context.chosen_heuristic or (puzzle.has_heuristic and not data):
        return context.child().heuristic(puzzle)
    if data is None:
        return NO_HEURISTIC
    choice = heuristic_choice(data)
    if choice.own_is_best(context):
        return own_heuristic(puzzle, context)
    if any(case.guard for case in data.cases):
        return choice.terms(context)
    if strong := choice.strong_terms(context):
        return strong
    if len(data.moves) <= _FEW_MOVES and max(map(max, data.pieces.counts)) > 1:
        with suppress(InputError, MemoryLimitError):  # its table would be too large
            from permsearch.heuristics.terms import derived

            return derived.derive("misplaced", data, context)
    return NO_HEURISTIC


def _sweep(
    puzzle: Puzzle[Any],
    start: Any,
    heuristic: Heuristic,
    width: int,
    most: int,
    best: Best,
    context: Context,
) -> None:
    """Offer what a beam finds within `most` children."""

    def watch(stage: Context) -> None:
        if stage.generated > most:
            raise BudgetSpent

    stage = context.child(heuristic=lambda *_: heuristic, watcher=watch)
    try:
        if (data := compilable(puzzle, context)) and runs_compiled(heuristic):
            with jit.running(stage):
                from permsearch.search.compiled import beam

                result = beam.search(
                    data, start, stage.heuristic(data), stage, width, fewest_runs=True
                )
        else:
            result = Beam(width).search(puzzle, start, stage)
    finally:
        stage.expanded += context.expanded
        stage.generated += context.generated
        context.adopt(stage)
    if result.status is Status.UNSOLVABLE:
        raise Unsolvable(result.reason)
    if result.status is Status.SOLVED and result.generated <= most:  # wherever the watcher ran
        best.offer(result.moves)
