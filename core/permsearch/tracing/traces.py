"""Running a strategy under a tracer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import copy_context
from copy import copy
from typing import Any

from attrs import evolve
from greenlet import getcurrent, greenlet

from permsearch import api
from permsearch.model.context import Context, own_heuristic
from permsearch.model.costs import has_costs
from permsearch.model.errors import InputError
from permsearch.model.heuristic import ChosenHeuristic, Heuristic
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data
from permsearch.search.base import TextbookStrategy
from permsearch.search.table import TableLookup
from permsearch.solving.choose_heuristic import heuristic_choice
from permsearch.solving.planner import Planner
from permsearch.solving.quick.strategy import Quick
from permsearch.solving.solver import Solver
from permsearch.tracing import page
from permsearch.tracing.silent import Overheard
from permsearch.tracing.tracer import Expansion, Tracer


def trace(
    puzzle: Puzzle[Any],
    start: Any = None,
    *,
    goal: Any = None,
    wrong: int | None = None,
    strategy: str | Strategy = "auto",
    heuristic: api.HeuristicSpec = None,
    limits: Limits | None = None,
    progress: api.Listener = None,
) -> Trace:
    """The expansions of one search on the python engine, lazily, and then its `result`.

    Here `auto` is `astar`, or without a heuristic `dijkstra` or `bfs`.
    """
    puzzle = api._checked(puzzle)
    if goal is not None or wrong:  # `solve` would rename the pieces, and show other states
        puzzle = puzzle.variant(goals=None if goal is None else [goal], wrong=wrong)
    if start is None and puzzle.start is None:
        raise InputError(f"{puzzle.name} has no start of its own: give a state")
    start = puzzle.state(puzzle.start if start is None else start)
    puzzle.successors(start)  # which shows whether its moves have costs
    if strategy == "auto":
        guided = heuristic is not None or puzzle.has_heuristic or as_data(puzzle)
        strategy = "astar" if guided else "dijkstra" if has_costs(puzzle) else "bfs"
    solver = api._solver(puzzle, strategy, "python", limits, progress, heuristic=heuristic)
    if not traceable(solver.strategy):
        raise InputError(f"{solver.name} is no single search, so it has no trace: try astar or bfs")
    escalates = isinstance(solver.strategy, TextbookStrategy) and solver.strategy.informed
    if escalates and heuristic is None and as_data(puzzle):
        solver = evolve(solver, heuristic=ChosenHeuristic("default", _plain_heuristic))
    solver.check()
    return Trace(solver, start)


def traceable(strategy: Strategy) -> bool:
    """Whether it is one search, and not a look-up or a choice among several."""
    return not isinstance(strategy, Planner | Quick | TableLookup)


def _plain_heuristic(puzzle: Puzzle[Any], context: Context) -> Heuristic:
    """One that a reader can work out by hand. Left to itself, a search changes it on the way."""
    if puzzle.has_heuristic or not (data := as_data(puzzle)):
        return own_heuristic(puzzle, context)
    return heuristic_choice(data).terms(context)


class _Abandoned(BaseException):
    """Unwinds a search whose expansions are no longer wanted."""


class Trace:
    """A search to watch. Iterating runs it, and yields each `Expansion`.

    Its `result` and its page are those of the latest whole run, or else of one that is made then.
    """

    def __init__(self, solver: Solver, start: Any) -> None:
        self._solver, self._start = solver, start
        self._record: page.Record | None = None

    def __iter__(self) -> Iterator[Expansion]:
        paused: Any

        def hand_over(expansion: Expansion) -> None:
            nonlocal paused
            paused = getcurrent()  # which is another, if the search is in a race
            search.parent.switch(expansion)

        search = paused = greenlet(lambda: self._run(hand_over))
        search.gr_context = copy_context()
        try:
            while True:
                search.parent = getcurrent()
                if (expansion := paused.switch()) is None:
                    return
                yield expansion
        finally:
            if not search.dead:
                with suppress(_Abandoned):
                    paused.throw(_Abandoned)

    @property
    def result(self) -> Result:
        """What the search found, as `solve` gives it."""
        return self._recorded().result

    def html(self) -> str:
        """A page that steps through the search."""
        return side_by_side([self])

    def _repr_html_(self) -> str:
        return page.framed(self.html(), 1)

    def __repr__(self) -> str:
        return f"<trace of {self._solver.name} on {self._solver.puzzle.name}>"

    def _recorded(self) -> page.Record:
        if self._record is None:
            self._run(None)
        assert self._record
        return self._record

    def _run(self, listener: Callable[[Expansion], None] | None) -> None:
        strategy = self._solver.strategy
        tracer = Tracer(self._solver.puzzle, listener)

        def search(puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
            nonlocal tracer
            if tracer.recorded > 1:
                context.notice("the search starts again, and so does its trace")
            context.tracer = tracer = Tracer(puzzle, listener)
            if strategy.tells_tracer:
                return strategy.search(puzzle, start, context)
            return _overhear(strategy, puzzle, start, context, tracer)

        watched = copy(strategy)
        watched.search = search  # type: ignore[method-assign]
        result = evolve(self._solver, strategy=watched).solve(self._start)
        tracer.flush()
        self._record = page.Record(self._solver.puzzle, tracer, result)


def _overhear(
    strategy: Strategy, puzzle: Puzzle[Any], start: Any, context: Context, tracer: Tracer
) -> Result:
    heuristic = context.heuristic(puzzle) if strategy.informed else None
    stand_in: Any = Overheard(puzzle, start, heuristic, tracer)
    with context.stage(heuristic=heuristic) as stage:
        return strategy.search(stand_in, start, stage)
    raise AssertionError("a stage with no budget does not end early")


def side_by_side(traces: Sequence[Trace]) -> str:
    """A page that steps through all of these searches together."""
    return page.trace_page([each._recorded() for each in traces])
