"""One backward search from all goals, then look-ups."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import compilable
from permsearch.tables.table import Table, obtain

_KEPT = 64  # open tables


class TableLookup(Strategy):
    """Build the distance of every state once, and answer each query by walking downhill."""

    name = "table"
    in_move_order = True

    def __init__(self) -> None:
        self._tables: dict[int, Table] = {}  # by the id of a puzzle, which its table keeps alive

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def unsuited(self, puzzle: Puzzle[Any]) -> str | None:
        return puzzle.why_not_backward

    def prepare(self, puzzle: Puzzle[Any], context: Context) -> None:
        self.table(puzzle, context)

    def holds(self, puzzle: Puzzle[Any]) -> bool:
        """Whether the puzzle's table is open."""
        return id(puzzle) in self._tables

    def table(self, puzzle: Puzzle[Any], context: Context) -> Table:
        """The puzzle's complete table: a depth limit bounds solutions, not this."""
        if not self.holds(puzzle):
            compilable(puzzle, context)
            if len(self._tables) == _KEPT:
                self._tables.clear()
            with context.building() as builder:
                try:
                    self._tables[id(puzzle)] = obtain(puzzle, builder)
                finally:
                    context.adopt(builder)
        return self._tables[id(puzzle)]

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        table = self.table(puzzle, context)
        moves = table._repairing(table._solution, start, context)
        if moves is None:
            return context.unsolvable("the table of all solvable states does not hold it")
        context.expanded += len(moves)
        context.reach(len(moves))
        return context.solved(moves)
