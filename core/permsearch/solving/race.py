"""Several searches of one query, taking turns until one of them answers.

Every optimal search raises a lower bound, and the first to reach the true distance wins. So the
turn goes to the search that, by its own progress so far, will prove the next bound soonest. Each
runs in a greenlet, which pauses at a progress report and loses nothing. They share one budget.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import NamedTuple

from greenlet import greenlet

from permsearch import jit
from permsearch.model import clock as _clock
from permsearch.model.clock import clock, paused
from permsearch.model.context import Context
from permsearch.model.errors import DepthLimitError, MemoryLimitError
from permsearch.model.result import Result
from permsearch.solving import shares

__all__ = ["Entrant", "clock", "race"]
_clock.load_times = jit.load_times


class Entrant(NamedTuple):
    """A search, which may withdraw by returning None.

    A `prover` is there only to show that there is no solution, and gets a small share of the time.
    A `reserve` starts only when another has run out of memory.
    """

    name: str
    search: Callable[[Context], Result | None]
    engine: str = ""
    prover: bool = False
    reserve: bool = False


class _Runner:
    """An entrant under way."""

    def __init__(self, entrant: Entrant, parent: Context, memory: Callable[[_Runner], int]) -> None:
        self.entrant, self.seconds = entrant, 0.0
        self.context = parent.child(
            strategy=entrant.name,
            engine=entrant.engine,
            limits=parent.limits,  # with no bound yet, so that its progress is its own
            watcher=self._watch,
            memory=lambda: memory(self),
        )
        self._milestones: list[tuple[int, float]] = []  # each bound, and when it was reached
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
        return self.entrant.search(self.context)

    def _watch(self, context: Context) -> None:
        self.seconds = clock() - self._began
        if context.lower_bound > (self._milestones[-1][0] if self._milestones else 0):
            self._milestones.append((context.lower_bound, max(self.seconds, 1e-4)))
        if self.seconds >= self._turn_ends:
            with paused():
                self.coroutine.parent.switch(None)

    def forecast(self, bound: int) -> float:
        """The seconds that it will have run when it proves `bound`, if its cost grows as lately."""
        if len(self._milestones) < 2:
            return 2 * self.seconds
        *earlier, (last, when) = self._milestones
        first, then = next((each for each in earlier[::-1] if each[1] <= when / 4), earlier[0])
        growth = math.log(when / then) / (last - first)
        return max(self.seconds, when * math.exp(min(growth * (bound - last), 50)))


def race(
    favourite: Entrant,
    rivals: Callable[[], Iterable[Entrant]],
    context: Context,
    head_start: float = 0,
    give_up: Callable[[float], bool] = lambda _: False,
) -> Result | None:
    """The first answer. The rivals are asked for only once the favourite has used its head start.

    Before each later turn, `give_up` is told the least time that the race is likely to take, and
    may end it with None. `context` adopts the work of the search that answered or got furthest.
    """
    runners: list[_Runner] = []

    def memory(runner: _Runner) -> int:
        return context.memory - sum(each.context.claimed for each in runners if each is not runner)

    runners.append(runner := _Runner(favourite, context, memory))
    waiting: list[Entrant] | None = None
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
            if not runner.entrant.prover and runner.context.lower_bound >= context.lower_bound:
                context.adopt(runner.context)
            context.check()
            waiting = list(rivals()) if waiting is None else waiting
            runners += [
                _Runner(each, context, memory) for each in waiting if full or not each.reserve
            ]
            waiting = [each for each in waiting if each.reserve and not full]
            if all(each.entrant.prover for each in runners):
                assert full
                raise full
            runner, forecast = _next_runner(runners, context.lower_bound + 1)
            spent = sum(each.seconds for each in runners)
            if give_up(max(spent, forecast)):
                return None
            turn = max(shares.NEGLIGIBLE, shares.TURN_SHARE * runner.seconds)
    except DepthLimitError:  # which is a proof, whoever met it
        context.lower_bound = max(context.lower_bound, runner.context.lower_bound)
        raise
    finally:
        if not runner.entrant.prover and runner.context.lower_bound >= context.lower_bound:
            context.adopt(runner.context)
        for each in runners:
            each.coroutine.throw()


def _next_runner(runners: list[_Runner], bound: int) -> tuple[_Runner, float]:
    """One that has had less than its share of time, else the likeliest; and the best forecast."""
    best = min(
        (each for each in runners if not each.entrant.prover), key=lambda each: each.forecast(bound)
    )
    most = max(each.seconds for each in runners)
    for each in runners:
        if each.seconds < most * (
            shares.PROVER_SHARE if each.entrant.prover else shares.RIVAL_SHARE
        ):
            return each, best.forecast(bound)
    return best, best.forecast(bound)
