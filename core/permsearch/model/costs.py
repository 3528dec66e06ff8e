"""What moves cost. A shortest solution is a cheapest one, and by default every move costs 1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

from permsearch.model.derived import derived
from permsearch.model.errors import InputError

if TYPE_CHECKING:
    from permsearch.model.puzzle import Puzzle

MAX_COST = 1_000_000


def checked_cost(name: str, cost: object) -> int:
    """The `cost` of the move `name`, if it is one that a move may have."""
    if isinstance(cost, bool) or not isinstance(cost, Integral) or not 1 <= int(cost) <= MAX_COST:
        raise InputError(
            f"move {name} costs {cost!r}, but a cost is a whole number from 1 to {MAX_COST:,}"
        )
    return int(cost)


@derived
def _declared(puzzle: Puzzle[Any]) -> dict[str, int | Callable[[Any], int]]:
    return {
        move.name: move.cost if callable(move.cost) else checked_cost(move.name, move.cost)
        for move in puzzle.moves
    }


@derived
def has_costs(puzzle: Puzzle[Any]) -> bool:
    """Whether any move may cost something other than 1."""
    return puzzle._overrides("move_cost") or any(cost != 1 for cost in _declared(puzzle).values())


@derived
def least_cost(puzzle: Puzzle[Any]) -> int:
    """What every move costs at least."""
    if puzzle._overrides("successors") or puzzle._overrides("move_cost"):
        return 1
    return min((1 if callable(cost) else cost for cost in _declared(puzzle).values()), default=1)


def move_cost(puzzle: Puzzle[Any], state: Any, name: str) -> int:
    """The `cost` of the `Move` with that name. A move that only `successors` names costs 1."""
    cost = _declared(puzzle).get(name, 1)
    return checked_cost(name, cost(state)) if callable(cost) else cost


def cost_function(puzzle: Puzzle[Any]) -> Callable[[Any, str], int]:
    """The puzzle's `move_cost` for a search's inner loop: checked, and quick for unit costs."""
    if puzzle._overrides("move_cost"):
        return lambda state, name: checked_cost(name, puzzle.move_cost(state, name))
    return partial(move_cost, puzzle) if has_costs(puzzle) else lambda state, name: 1


def solution_cost(puzzle: Puzzle[Any], start: Any, names: Sequence[str]) -> int:
    """What it costs to play these legal moves from `start`."""
    if not has_costs(puzzle):
        return len(names)
    return sum(map(cost_function(puzzle), puzzle._trail(start, names), names))


def require_unit_costs(puzzle: Puzzle[Any], what: str) -> None:
    """Refuse a puzzle with costs, on behalf of `what`, which counts only moves."""
    if has_costs(puzzle):
        raise InputError(f"{what} counts only moves, and the moves of {puzzle.name} have costs")
