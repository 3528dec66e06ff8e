"""Choosing a strategy, by trying the cheap ones first.

Nothing says in advance how hard a query is or how many will follow. So `auto` rents before it
buys: it builds a table only once searching has cost about as much as the table would.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from permsearch.heuristics.library import prepared_sets
from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.astar import AStar
from permsearch.search.bfs import Bfs
from permsearch.search.bidirectional import Bidirectional
from permsearch.search.engines import python_effort, trial
from permsearch.search.idastar import WaryIdaStar
from permsearch.search.table import TableLookup
from permsearch.tables.engine import compilable
from permsearch.tables.methods import table_seconds
from permsearch.tables.table import at_hand

_QUICK_TABLE = 3  # seconds
_MEETING_EFFORT = 4_000_000  # states: a quarter of a second
_INFORMED_RATE = 20_000_000  # nodes a second
_OWN_HEURISTIC_EFFORT = 500_000
_FIRST_TRY = 20_000  # states
_NEGLIGIBLE = 0.02  # seconds


class _Step(NamedTuple):
    """A strategy to try. With an `effort`, it gives way at that many states or at a full memory."""

    name: str
    effort: float | None = None
    engine: str = ""


def _table_cost(puzzle: PermutationPuzzle, context: Context) -> float:
    """In seconds, and infinite where the query's time limit would cut the building short."""
    seconds, limit = table_seconds(puzzle, context), context.limits.time
    return seconds if limit is None or seconds <= limit else math.inf


class Auto(Strategy):
    """Pick a strategy from the puzzle, the stored tables, the memory and the work so far."""

    def __init__(self) -> None:
        self._table, self._idastar = TableLookup(), WaryIdaStar()
        self._strategies = {
            "bfs": Bfs(),
            "bidirectional": Bidirectional(),
            "astar": AStar(),
            "table": self._table,
            "idastar": self._idastar,
        }
        self._spent = 0.0  # seconds, in searches that a table would have spared
        self._generated = self._tried_at = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        generated = context.generated
        try:
            for step in self._plan(puzzle, context):
                if result := self._attempt(step, puzzle, start, context):
                    return result
            raise AssertionError("every plan ends with a step that does not give up")
        finally:
            self._generated += context.generated - generated

    def _attempt(
        self, step: _Step, puzzle: Puzzle[Any], start: Any, context: Context
    ) -> Result | None:
        search, asked = self._strategies[step.name].search, context.engine
        context.strategy, context.engine = step.name, step.engine or asked
        context.engine_used, began = "python", context.seconds
        try:
            if step.effort is None:
                return search(puzzle, start, context)
            return trial(lambda: search(puzzle, start, context), context, step.effort)
        finally:
            context.engine = asked
            self._spent += 0 if step.name == "table" else context.seconds - began

    def _plan(self, puzzle: Puzzle[Any], context: Context) -> Iterator[_Step]:
        """Steps to try in turn. It is lazy, so that an easy query pays for no planning."""
        data = compilable(puzzle, context)
        if self._table.holds(puzzle) or at_hand(puzzle):
            yield _Step("table", math.inf)
        blind = "bfs" if puzzle.why_not_backward else "bidirectional"
        if data is not None:
            yield from self._plan_for_data(data, blind, context)
        # The size of a hand-written space is unknown, so try the table each time the work doubles.
        if blind != "bfs" and self._generated > max(_FIRST_TRY, 2 * self._tried_at):
            self._tried_at = self._generated
            yield _Step("table", self._generated)
        if puzzle.has_heuristic:
            yield _Step("astar", math.inf)
        yield _Step("idastar" if puzzle.has_heuristic else blind)

    def _plan_for_data(
        self, puzzle: PermutationPuzzle, blind: str, context: Context
    ) -> Iterator[_Step]:
        if self._spent > _NEGLIGIBLE and self._spent >= _table_cost(puzzle, context):
            self._spent = 0  # whatever comes of it, another table must be paid for anew
            yield _Step("table", math.inf)
        informed = self._idastar.holds(puzzle)
        own = puzzle.has_heuristic and context.engine == "auto"
        if own:
            yield _Step("astar", _OWN_HEURISTIC_EFFORT)
        elif context.engine == "auto" and not informed:
            yield _Step(blind, python_effort(), "python")
        cost = _table_cost(puzzle, context)
        if not (own or informed or prepared_sets(puzzle, context)):
            yield _Step(blind, min(cost, 1) * _MEETING_EFFORT, "compiled")
        if cost < math.inf:
            if cost > _QUICK_TABLE:
                yield _Step("idastar", cost * _INFORMED_RATE, "compiled")
            yield _Step("table", math.inf)
        yield _Step("idastar", engine="" if own else "compiled")
