"""From a query to its result: the verdict, the search, and what a limit makes of it."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import define, evolve, field

from permsearch.model.context import Context, Progress
from permsearch.model.errors import InputError, LimitError, PermsearchError
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query, Result, Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.relabelling import searchable
from permsearch.search.listing import Lister
from permsearch.search.posing import Posed, pose
from permsearch.tables.engine import compilable


@define
class Solver:
    """One puzzle, one strategy and their settings, for any number of queries."""

    puzzle: Puzzle[Any]
    strategy: Strategy
    name: str
    engine: str = "auto"
    limits: Limits | None = None
    progress: Callable[[Progress], None] | None = None
    first: bool = False
    _lister: Lister = field(init=False, factory=Lister)

    def context(self) -> Context:
        """A fresh account, under the limits."""
        context = Context(self.limits, self.engine, self.progress)
        context.strategy = self.name
        return context

    def check(self) -> None:
        """Refuse settings that would make every query of a batch invalid."""
        compilable(self.puzzle, self.context())
        self._suit(searchable(self.puzzle))

    def answer(self, query: Any) -> Result:
        """As `solve`, for an entry of a batch: bad input is a result too."""
        try:
            if isinstance(query, Query):
                return self.solve(query.start, query.goal)
            return self.solve(query)
        except InputError as error:
            return Result(status=Status.INVALID, reason=str(error), strategy=self.name)

    def solve(self, start: Any, goal: Any = None) -> Result:
        """Search from `start`, to the puzzle's goals or to `goal`."""
        context = self.context()
        posed = self._pose(start, goal)
        try:
            result = self._search(posed, context)
            if self.first and result.status is Status.SOLVED and not self._in_order(result):
                moves = next(self._lister.paths(posed.puzzle, posed.state, context, result))
                result = evolve(context.solved(moves), strategy=result.strategy)
        except LimitError as error:
            result = context.stopped(str(error))
        except MemoryError:
            result = context.stopped("the system ran out of memory: try a lower memory limit")
        return evolve(result, start=posed.start, strategy=result.strategy or self.name)

    def solutions(self, start: Any, goal: Any, slack: int) -> Iterator[Result]:
        """Every solution within `slack` of the shortest, by length and then in move order."""
        context = self.context()
        posed = self._pose(start, goal)

        def results() -> Iterator[Result]:
            best = self._search(posed, context)
            solved = best.status is Status.SOLVED
            for moves in (
                self._lister.paths(posed.puzzle, posed.state, context, best, slack)
                if solved
                else ()
            ):
                optimal = len(moves) == best.length
                yield evolve(
                    context.solved(moves, optimal), start=posed.start, strategy=best.strategy
                )

        return results()

    def _in_order(self, result: Result) -> bool:
        return self.strategy.in_move_order or (self.name, result.strategy) == ("auto", "table")

    def _search(self, posed: Posed, context: Context) -> Result:
        if posed.puzzle.is_goal(posed.state):
            return context.solved([])
        verdict = posed.verdict()
        if verdict.solvable is False:
            return context.unsolvable(verdict.reason)
        result = self.strategy.search(posed.puzzle, posed.state, context)
        if not isinstance(result, Result):
            raise PermsearchError(f"the strategy {self.name} returned {result!r}, not a Result")
        return result

    def _pose(self, start: Any, goal: Any) -> Posed:
        posed = pose(self.puzzle, start, goal)
        self._suit(posed.puzzle)
        return posed

    def _suit(self, puzzle: Puzzle[Any]) -> None:
        if why := self.strategy.unsuited(puzzle):
            raise InputError(f"{self.name} cannot search {puzzle.name}: {why}")
