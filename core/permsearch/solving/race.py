"""Several searches of one query, taking turns until one of them answers.

Every optimal search raises a lower bound, and the first to reach the true distance wins. So:

    run the favourite alone for its head start
    until a search answers:
        give a short turn to any search that has had less than its share of the time,
        or else to the one that, by its own progress so far, will prove the next bound soonest

Each runs in a greenlet, which pauses at a progress report and loses nothing. They share one memory
budget, and one that runs out of it drops out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextvars import copy_context
from typing import Any, NamedTuple

from greenlet import greenlet

from permsearch.model import machine
from permsearch.model.clock import clock, paused
from permsearch.model.context import Context
from permsearch.model.errors import DepthLimitError, MemoryLimitError
from permsearch.model.heuristic import Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.search.base import TextbookStrategy
from permsearch.solving import shares
from permsearch.solving.escalation import Escalation
from permsearch.solving.long_search import Milestones


class Contender(NamedTuple):
    """A strategy in a race. Without a `heuristic` it gets the best as it goes.

    A `prover` is there only to show that there is no solution, and gets a small share of the time.
    A `reserve` starts only when another has run out of memory.
    """

    name: str
    strategy: TextbookStrategy
    heuristic: Heuristic | None = None
    engine: str = ""
    prover: bool = False
    reserve: bool = False


class _Runner:
    """A contender under way."""

    def __init__(
        self,
        contender: Contender,
        puzzle: Puzzle[Any],
        start: Any,
        parent: Context,
        rivals: list[_Runner],
    ) -> None:
        self.contender, self.seconds = contender, 0.0
        self.context = parent.child(
            strategy=contender.name,
            engine=contender.engine,
            limits=parent.limits,  # with no bound yet, so that its progress is its own
            watcher=self._watch,
            memory=lambda: parent.memory - sum(r.context.claimed for r in rivals if r is not self),
        )
        self._puzzle, self._start = puzzle, start
        self._milestones = Milestones()  # in seconds
        self._began = 0.0  # by its own clock, which stops between its turns
        self._turn_ends = 0.0
        self.coroutine = greenlet(self._run)
        self.coroutine.gr_context = copy_context()

    def take_turn(self, seconds: float) -> Result | None:
        """Run for about that long, or to the end."""
        self._turn_ends = self.seconds + seconds
        result: Result | None = self.coroutine.switch()
        return result

    def _run(self) -> Result | None:
        self._began = clock()
        search = Escalation(self.contender.strategy, self._puzzle, self._start, self.context)
        result = search.run(self.contender.heuristic)
        return None if self.contender.prover and result.status is not Status.UNSOLVABLE else result

    def _watch(self, context: Context) -> None:
        self.seconds = clock() - self._began
        self._milestones.note(context.lower_bound, self.seconds)
        if self.seconds >= self._turn_ends and not self._is_thin(context):
            with paused():
                self.coroutine.parent.switch(None)

    def _is_thin(self, context: Context) -> bool:
        """Whether it makes levels faster than a rival or a table could start them."""
        by_levels = not (self.contender.strategy.honours_costs or self.contender.prover)
        return by_levels and self.seconds < context.lower_bound * machine.COMPILED_LEVEL

    def forecast(self, bound: int) -> float:
        """The seconds that it will have run when it proves `bound`: twice as many, if in doubt."""
        if not self._milestones.step:
            return 2 * self.seconds
        return max(self.seconds, self._milestones.forecast(bound))


def race(
    contenders: Iterator[Contender],
    puzzle: Puzzle[Any],
    start: Any,
    context: Context,
    head_start: float,
    give_up: Callable[[float], bool] = lambda _: False,
) -> Result | None:
    """The first answer. The first contender is the favourite: no other is made in its head start.

    Before each later turn, `give_up` is told the least time that the race is likely to take, and
    may end it with None. `context` adopts the work of the search that answered or got furthest.
    """
    runners: list[_Runner] = []

    def enter(contender: Contender) -> _Runner:
        return _Runner(contender, puzzle, start, context, runners)

    def adopt_if_ahead(runner: _Runner) -> None:
        if not runner.contender.prover and runner.context.lower_bound >= context.lower_bound:
            context.adopt(runner.context)

    runners.append(runner := enter(next(contenders)))
    waiting: list[Contender] | None = None
    turn, full = head_start, None
    try:
        while True:
            try:
                if result := runner.take_turn(turn):
                    return result
            except (MemoryLimitError, MemoryError) as error:
                full = error.with_traceback(None)  # whose frames hold the search's memory
            if runner.coroutine.dead:
                runners.remove(runner)
            adopt_if_ahead(runner)
            context.check()
            waiting = list(contenders) if waiting is None else waiting
            runners += [enter(each) for each in waiting if full or not each.reserve]
            waiting = [each for each in waiting if each.reserve and not full]
            if all(each.contender.prover for each in runners):
                assert full
                raise full
            context.settled = all(each.context.settled or each.contender.prover for each in runners)
            runner, forecast = _next_runner(runners, context.lower_bound + 1)
            spent = sum(each.seconds for each in runners)
            if give_up(max(spent, forecast)):
                return None
            turn = max(shares.NEGLIGIBLE, shares.TURN_SHARE * runner.seconds)
    except DepthLimitError:  # which is a proof, whoever met it
        context.lower_bound = max(context.lower_bound, runner.context.lower_bound)
        raise
    finally:
        adopt_if_ahead(runner)
        for each in runners:
            each.coroutine.throw()


def _next_runner(runners: list[_Runner], bound: int) -> tuple[_Runner, float]:
    """Whose turn it is, and the least time in which any search is expected to prove `bound`."""
    best = min(
        (each for each in runners if not each.contender.prover),
        key=lambda each: each.forecast(bound),
    )
    most = max(each.seconds for each in runners)
    for each in runners:
        share = shares.PROVER_SHARE if each.contender.prover else shares.RIVAL_SHARE
        if each.seconds < most * share:
            return each, best.forecast(bound)
    return best, best.forecast(bound)
