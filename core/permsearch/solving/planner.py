"""The planner: every choice between strategies, and every fallback from one to another.

Nothing says in advance how hard a query is, or how many will follow. So the planner measures.
Searches race, and a table is built only once searching has cost about as much as the table would:

    if the table is at hand, or the batch's searches have paid for it: look the state up
    race the likely searches, but give up once their forecast would pay for the table
    build the table, and look the state up
    if the table proves too large: race again, to the end

Under costs, or with a heuristic that the user chose, there is only the race.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from permsearch import jit
from permsearch.model.clock import clock
from permsearch.model.context import Context, own_heuristic
from permsearch.model.costs import has_costs
from permsearch.model.errors import MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import compilable
from permsearch.search.astar import AStar
from permsearch.search.base import TextbookStrategy
from permsearch.search.bfs import Bfs
from permsearch.search.bidirectional import Bidirectional
from permsearch.search.dijkstra import Dijkstra
from permsearch.search.idastar import IdaStar
from permsearch.search.table import TableLookup
from permsearch.solving import shares
from permsearch.solving.choose_heuristic import heuristic_choice
from permsearch.solving.escalation import escalate, runs_compiled
from permsearch.solving.race import Contender, race
from permsearch.tables.choose_builder import table_seconds
from permsearch.tables.table import at_hand


class Planner(Strategy):
    """The strategy `auto`. One instance keeps the account of a whole batch."""

    name = "auto"
    honours_costs = True

    def __init__(self, strategies: Mapping[str, TextbookStrategy]) -> None:
        """`strategies` are the candidates, by the names that their results carry."""
        self._strategies, self._table = strategies, TableLookup()
        self._spent = 0.0  # seconds, in searches that a table would have spared
        self._last_try = 0.0  # seconds, that a table of unknown size was last given

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._strategies,)

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        if has_costs(puzzle) or context.chosen_heuristic:
            # No table serves: it would count moves, or leave the heuristic unused.
            result = race(self._guided_contenders(puzzle, start, context), context, _head_start())
            assert result
            return result
        if self._table.holds(puzzle):
            context.strategy = "table"
            return self._table.search(puzzle, start, context)
        result = None
        if at_hand(puzzle, context.limits.symmetry) or (
            self._spent > shares.NEGLIGIBLE and self._pays(puzzle, context, 0)
        ):
            result = self._look_up(puzzle, start, context)
        return (
            result
            or self._race(puzzle, start, context, may_give_up=True)
            or self._look_up(puzzle, start, context)
            or self._race(puzzle, start, context, may_give_up=False)
            or context.stopped("no search could go on")
        )

    def _pays(self, puzzle: Puzzle[Any], context: Context, seconds: float) -> bool:
        """Whether the searches so far, and `seconds` more, cost as much as the table."""
        if (data := compilable(puzzle, context)) is None:
            # The size is unknown, so a batch tries the table each time that its work has doubled.
            return not (seconds or puzzle.why_not_backward) and self._spent > 2 * self._last_try
        context.check()  # the estimate can take a second on a large puzzle
        cost = table_seconds(data, context)
        return cost < context.seconds_left and shares.TABLE_PRICE * cost <= self._spent + seconds

    def _look_up(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result | None:
        """The table's answer, or None if the table proves too large."""
        seconds = math.inf
        if compilable(puzzle, context):
            self._spent = 0  # whatever comes of it, another table must be paid for anew
        elif not at_hand(puzzle, context.limits.symmetry):
            seconds = self._last_try = self._spent
        context.strategy = "table"
        with suppress(MemoryLimitError), context.stage(seconds=seconds) as stage:
            return self._table.search(puzzle, start, stage)
        return None

    def _race(
        self, puzzle: Puzzle[Any], start: Any, context: Context, may_give_up: bool
    ) -> Result | None:
        contenders, began = self._contenders(puzzle, start, context), clock()

        def give_up(seconds: float) -> bool:
            return may_give_up and self._pays(puzzle, context, seconds)

        try:
            return race(contenders, context, _head_start(), give_up)
        except MemoryLimitError:
            if give_up(math.inf):
                return None
            raise
        finally:
            self._spent += clock() - began

    def _contender(
        self, name: str, puzzle: Puzzle[Any], start: Any, heuristic: Heuristic | None = None
    ) -> Contender:
        strategy = self._strategies[name]
        return Contender(name, lambda runner: escalate(strategy, puzzle, start, runner, heuristic))

    def _contenders(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Iterator[Contender]:
        """The searches worth running, the likeliest first."""
        names = "bfs" if puzzle.why_not_backward else "bidirectional", "astar", "idastar"
        blind, astar, idastar = (self._contender(name, puzzle, start) for name in names)
        data = compilable(puzzle, context)
        if data is None and puzzle.has_heuristic:
            yield from (astar, blind, idastar._replace(reserve=True))
        elif data is None:
            yield blind
        elif data.has_heuristic:
            yield from (idastar, blind)
            if heuristic_choice(data).own_is_best(context):  # so IDA* stays in Python too
                yield self._contender("astar", puzzle, start, own_heuristic(puzzle, context))
        elif heuristic_choice(data).ready(context):
            yield from (idastar._replace(engine="compiled"), blind)
        else:
            yield from (blind, idastar._replace(engine="compiled"))

    def _guided_contenders(
        self, puzzle: Puzzle[Any], start: Any, context: Context
    ) -> Iterator[Contender]:
        """The searches that honour costs and a chosen heuristic, the likeliest first."""
        heuristic = _without_building(puzzle, context)
        blind = heuristic is NO_HEURISTIC and not context.chosen_heuristic
        astar = self._contender("dijkstra" if blind else "astar", puzzle, start, heuristic)
        idastar = self._contender("idastar", puzzle, start)
        if not compilable(puzzle, context):  # in Python, IDA* saves memory but hardly time
            yield from [astar] if blind else [astar, idastar._replace(reserve=True)]
        elif has_costs(puzzle) or heuristic is NO_HEURISTIC or not runs_compiled(heuristic):
            yield from (astar, idastar)  # IDA* needs many passes here, or has no kernel
        else:
            yield from (idastar, astar)


def _without_building(puzzle: Puzzle[Any], context: Context) -> Heuristic:
    """The heuristic of an A* that races with IDA*. Only one of the two may build databases."""
    if context.chosen_heuristic:
        return context.heuristic(puzzle)
    data = compilable(puzzle, context)
    if data and not heuristic_choice(data).own_is_best(context):
        return heuristic_choice(data).terms(context)
    return own_heuristic(puzzle, context) if puzzle.has_heuristic else NO_HEURISTIC


def _head_start() -> float:
    return shares.HEAD_START + shares.BEFORE_KERNELS * (not jit.loaded())


def auto() -> Planner:
    """Pick a strategy from the puzzle, the stored tables, the memory and the work so far."""
    strategies = Bfs(), Bidirectional(), Dijkstra(), AStar(), IdaStar()
    return Planner({type(each).__name__.lower(): each for each in strategies})


def run(strategy: Strategy, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
    """The answer of the strategy that was asked for. No other search supplies a solution.

    A forgetful one would go on for ever from an unsolvable start. So where that is in doubt, a
    search that remembers runs beside it, and may prove that there is no solution.
    """
    if not isinstance(strategy, TextbookStrategy):
        return strategy.search(puzzle, start, context)
    search = partial(escalate, strategy, puzzle, start)
    if not strategy.forgetful or puzzle.solvability(start).solvable:
        return search(context)
    name, blind = ("bfs", Bfs()) if puzzle.why_not_backward else ("bidirectional", Bidirectional())

    def refute(side: Context) -> Result | None:
        result = escalate(blind, puzzle, start, side)
        return result if result.status is Status.UNSOLVABLE else None

    prover = Contender(name, refute, prover=True)
    result = race(iter([Contender(context.strategy, search), prover]), context, shares.NEGLIGIBLE)
    assert result
    return result
