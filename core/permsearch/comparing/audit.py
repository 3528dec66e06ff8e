"""Checking what strategies claim: against the rules, and against each other."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from permsearch.comparing.rows import Row
from permsearch.drawing.wording import counted
from permsearch.model.costs import has_costs, solution_cost
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle


def audit(puzzle: Puzzle[Any], start: Any, rows: Sequence[Row]) -> list[Row]:
    """The rows for one state, replayed, and flagged where another's solution disproves them."""
    rows = [_replayed(puzzle, start, row) if row.status == "solved" else row for row in rows]
    best = min((row for row in rows if row.verified), key=lambda row: row.cost or 0, default=None)
    if best is None:
        return rows
    least = best.cost or 0

    def spent(row: Row) -> str:
        return counted(len(row.moves), "move") + f" costing {row.cost}" * has_costs(puzzle)

    def judged(row: Row) -> Row:
        if row.flag:
            return row
        row = evolve(row, excess=None if row.cost is None else row.cost - least)
        if row.status == "unsolvable":
            claim = "calls it unsolvable"
        elif row.optimal and row.excess:
            claim = f"calls {spent(row)} optimal"
        elif (row.lower_bound or 0) > least:
            claim = f"gives a lower bound of {row.lower_bound}"
        else:
            return row
        return evolve(row, flag=f"{claim}, but {best.label} solves it in {spent(best)}")

    return list(map(judged, rows))


def _replayed(puzzle: Puzzle[Any], start: Any, row: Row) -> Row:
    """`row` flagged, or else with its cost and with its moves in the puzzle's notation."""
    try:
        end = puzzle._trail(start, row.moves)[-1]
        fault = "" if puzzle.is_goal(end) else f"it ends at {puzzle.format(end)}, which is no goal"
    except InputError as error:
        fault = str(error)
    if fault:
        return evolve(row, verified=False, flag=f"its solution fails on replay: {fault}")
    cost = solution_cost(puzzle, start, row.moves)
    return evolve(row, verified=True, cost=cost, moves=tuple(puzzle.write_moves(row.moves)))
