"""Pattern databases count moves. Where moves have costs, each counts as the cheapest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from permsearch.model.costs import least_cost
from permsearch.model.heuristic import Heuristic
from permsearch.model.puzzle import Puzzle

if TYPE_CHECKING:
    from permsearch.jit.arrays import Array, CompiledDatabases


class _Priced(Heuristic):
    def __init__(self, moves: Heuristic, cost: int) -> None:
        self._moves, self._cost = moves, cost
        self.name, self.size = moves.name, moves.size

    def __call__(self, state: Any) -> int:
        return self._moves(state) * self._cost

    def of_all(self, states: Array) -> list[int]:
        return [int(moves) * self._cost for moves in self._moves.of_all(states)]

    def rules_out(self, start: Any) -> bool:
        return self._moves.rules_out(start)

    @property
    def compiled_databases(self) -> CompiledDatabases | None:
        """It still counts moves."""
        return self._moves.compiled_databases


def priced(databases: Heuristic, puzzle: Puzzle[Any]) -> Heuristic:
    """`databases` as a bound on the cost of solving `puzzle`."""
    return databases if least_cost(puzzle) == 1 else _Priced(databases, least_cost(puzzle))
