"""The strategy `quick`: its methods, and the exact search that proves what is cheap to prove."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve

from permsearch import jit
from permsearch.model.context import Context
from permsearch.model.costs import has_costs, least_cost, solution_cost
from permsearch.model.errors import DepthLimitError, MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.permutation.as_data import as_data, compilable
from permsearch.search.astar import AStar
from permsearch.search.bfs import Bfs
from permsearch.search.bidirectional import Bidirectional
from permsearch.solving.escalation import BudgetSpent, run_stage
from permsearch.solving.planner import auto
from permsearch.solving.quick.beams import Beams
from permsearch.solving.quick.method import Best, Method, Unsolvable
from permsearch.solving.quick.phases.two_phase import TwoPhase
from permsearch.solving.quick.strategy import Quick
from permsearch.solving.quick.words.words import Words
from permsearch.solving.race import clock
from permsearch.tables.table import at_hand

# In states of a usual size that a compiled search generates: at first, and to finish a proof.
_GLANCE, _PROOF, _USUAL_SLOTS = 150_000, 10_000_000, 32
_PYTHON_IS_SLOWER, _TOO_FEW_TO_COMPILE = 50, 1_500
_OVERRUN = 20  # times its budget, at which a search that was misjudged is stopped
_FIRST_SECONDS, _GROWTH = 0.1, 4


def quick(improve: bool = True) -> Quick:
    """A good solution soon, not always a shortest. With a time limit, the best found by then.

    Without `improve` the effort is small and fixed, and a time limit only stops it.
    """
    return Quick(ExactSearch(), [Beams(), TwoPhase(), Words()], improve)


class ExactSearch(Method):
    """Two rounds of blind search, by counted work. Later rounds are the planner's, by the clock."""

    name = "exact"

    def suits(self, puzzle: Puzzle[Any], context: Context) -> bool:
        return True

    def rounds(
        self, puzzle: Puzzle[Any], start: Any, best: Best, context: Context
    ) -> Iterator[None]:
        search = _Exact(puzzle, start, best, context)
        if at_hand(puzzle, context.limits.symmetry) and not has_costs(puzzle):
            search.plan(math.inf)
        search.deepen(_GLANCE)
        yield
        if best.moves is None or best.cost - 1 <= search.within_reach(_PROOF * _GROWTH):
            search.deepen(_PROOF)
        yield
        if context.limits.time is None:
            if best.moves is not None:
                return
            search.deepen(_PROOF * _GROWTH)
            yield
            if not puzzle.solvability(start).solvable:
                return
        seconds = _FIRST_SECONDS
        while True:
            search.plan(seconds)
            seconds *= _GROWTH
            yield


class _Exact:
    """Optimal searches of one query, each cut short, and the depth that they have cleared."""

    def __init__(self, puzzle: Puzzle[Any], start: Any, best: Best, context: Context) -> None:
        self._puzzle, self._start, self._best, self._context = puzzle, start, best, context
        self._data = None if has_costs(puzzle) else compilable(puzzle, context)
        self._depth, self._generated = 0, 0
        data = as_data(puzzle)
        self._slowness = max(data.pieces.slots / _USUAL_SLOTS, 1) if data else 1
        self._slowness *= 1 if self._data else _PYTHON_IS_SLOWER

    def within_reach(self, budget: float) -> int:
        """The depth that so many states would clear, if they multiply as they have so far."""
        if not self._depth:
            return least_cost(self._puzzle)
        gain = math.log(budget / self._slowness) / math.log(max(self._generated, 2))
        return int(self._depth * min(gain, _GROWTH))

    def deepen(self, budget: int) -> None:
        """Search to ever greater depths, for as long as each is expected to fit the budget.

        A depth, unlike a count, ends a search at the same point on any number of threads.
        """
        limit = self._context.depth_limit
        with suppress(BudgetSpent, MemoryLimitError):
            while True:
                most = min(2 * self._depth or math.inf, self._best.cost - 1, limit)
                depth = int(min(self.within_reach(budget), most))
                if depth <= self._depth:
                    return
                self._clear(depth, budget / self._slowness)

    def _clear(self, depth: int, states: float) -> None:
        def watch(stage: Context) -> None:
            if stage.generated > _OVERRUN * states:
                raise BudgetSpent

        context = self._context
        stage = context.child(
            limits=evolve(context.limits, depth=depth),
            heuristic=lambda *_: NO_HEURISTIC,
            watcher=watch,
        )
        try:
            self._take(self._blind_search(stage, depth, states), stage)
        except DepthLimitError:
            context.reach(stage.lower_bound)
        finally:
            context.expanded += stage.expanded
            context.generated += stage.generated
        self._depth, self._generated = max(depth, stage.lower_bound - 1), stage.generated

    def _blind_search(self, stage: Context, depth: int, states: float) -> Result:
        stage.check()  # setting up a search of a huge puzzle takes seconds
        puzzle, data = self._puzzle, as_data(self._puzzle)
        if has_costs(puzzle):
            return AStar().search(puzzle, self._start, stage)
        goals = data.goals.bound if data else 1
        expected = max(self._generated, len(puzzle.moves)) ** (depth / max(self._depth, 1))
        algorithm = (
            Bfs()
            if puzzle.why_not_backward or goals > states / _PYTHON_IS_SLOWER
            else Bidirectional()
        )
        if self._data and (expected > _TOO_FEW_TO_COMPILE or stage.engine == "compiled"):
            with jit.running(stage):
                return algorithm.search_compiled(self._data, self._start, stage)
        return algorithm.search(puzzle, self._start, stage)

    def plan(self, seconds: float) -> None:
        """Let the planner search for so long."""
        deadline, context = clock() + seconds, self._context

        def watch(stage: Context) -> None:
            if clock() > deadline or stage.lower_bound >= self._best.cost:
                raise BudgetSpent

        with suppress(BudgetSpent):
            search = partial(auto().search, self._puzzle, self._start)
            self._take(run_stage(search, context, watcher=watch), context)

    def _take(self, result: Result, stage: Context) -> None:
        if result.status is Status.UNSOLVABLE:
            raise Unsolvable(result.reason)
        if result.status is Status.SOLVED:
            self._best.offer(result.moves)
            self._context.engine_used = stage.engine_used
            if result.optimal:
                self._context.reach(solution_cost(self._puzzle, self._start, result.moves))
