"""The method of `quick` for a puzzle with a good heuristic: beams of growing width.

Plainly:

    width = what a fixed number of nodes pays for
    while the last beam was full, and the time left would cover another:
        offer(beam(start, width))
        width *= 5
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from permsearch import jit
from permsearch.model.clock import clock
from permsearch.model.context import Context, own_heuristic
from permsearch.model.costs import least_cost
from permsearch.model.errors import InputError, MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Status
from permsearch.permutation.as_data import as_data, compilable
from permsearch.search.beam import Beam
from permsearch.solving import shares
from permsearch.solving.choose_heuristic import heuristic_choice
from permsearch.solving.escalation import runs_compiled
from permsearch.solving.quick.method import Best, Method, Unsolvable

_LEAST_DEPTH = 20  # moves that a beam is planned for, where the heuristic promises fewer
_FEW_MOVES = 8  # with more, a beam does not see far enough ahead to go by misplaced pieces


class Beams(Method):
    """Where a heuristic is near the truth, as on tiles and pancakes, it beats tables of words."""

    def suits(self, puzzle: Puzzle[Any], context: Context) -> bool:
        return _beam_heuristic(puzzle, context) is not NO_HEURISTIC

    def rounds(
        self, puzzle: Puzzle[Any], start: Any, best: Best, context: Context
    ) -> Iterator[None]:
        heuristic = _beam_heuristic(puzzle, context)
        if heuristic.rules_out(start):
            raise Unsolvable(f"the heuristic {heuristic.name} shows that no goal can be reached")
        data = compilable(puzzle, context) if runs_compiled(heuristic) else None
        depth = max(_LEAST_DEPTH, int(heuristic(start) // (least_cost(puzzle) or 1)))
        work_a_width = depth * max(2, len(puzzle.successors(start)))
        first_work = shares.BEAM_COMPILED_NODES if data else shares.BEAM_PYTHON_NODES
        width = max(1, first_work // work_a_width)
        while True:
            began, most = clock(), shares.BEAM_OVERRUN * width * work_a_width
            with context.stage(nodes=most, heuristic=heuristic) as stage:
                if data:
                    with jit.running(stage):
                        from permsearch.search.compiled.beam import search

                        guide = stage.heuristic(data)
                        result = search(data, start, guide, stage, width, fewest_runs=True)
                else:
                    result = Beam(width).search(puzzle, start, stage)
                if result.status is Status.UNSOLVABLE:
                    raise Unsolvable(result.reason)
                # The stage notices an overrun only at a report, which depends on the machine.
                if result.status is Status.SOLVED and result.generated <= most:
                    best.offer(result.moves)
                if result.expanded < width:
                    return  # it expanded no full level, so a wider beam would do just the same
            seconds = max(clock() - began, 1e-3)
            yield
            affordable = context.seconds_left / seconds / shares.BEAM_SPARE_TIME
            if affordable < 1:
                return
            width = int(width * min(shares.BEAM_GROWTH, affordable)) + 1


def _beam_heuristic(puzzle: Puzzle[Any], context: Context) -> Heuristic:
    """The heuristic that guides the beams, or `NO_HEURISTIC` if none is good enough.

    Word tables may not apply when moves have preconditions, so there even a weak one is used. With
    few moves and many identical pieces, as on rings of coloured balls, the count of misplaced
    pieces is enough: a beam sees far ahead, and any piece of a colour will do.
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
