"""What moves cost. A shortest solution is a cheapest one, and by default every move costs 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from permsearch.model.derived import derived
from permsearch.model.errors import InputError
from permsearch.model.steps import yields_only_pairs

if TYPE_CHECKING:
    from permsearch.model.puzzle import Puzzle

MAX_COST = 1_000_000


def checked_cost(name: str, cost: object) -> int:
    """The `cost` of the move `name`, if it is one that a puzzle given as data may have."""
    if isinstance(cost, bool) or not isinstance(cost, Integral) or not 1 <= int(cost) <= MAX_COST:
        raise InputError(
            f"move {name} costs {cost!r}, but a cost is a whole number from 1 to {MAX_COST:,}"
        )
    return int(cost)


def any_cost(name: str, cost: Any) -> Any:
    """The `cost` of the move `name`, if it is one that a puzzle written in Python may have."""
    if hasattr(cost, "dtype") and not cost.ndim:  # a NumPy number, whose sums could overflow
        cost = cost.item()
    if not isinstance(cost, (int, float, Real)) or not 0 <= cost < math.inf:  # type: ignore[operator]
        raise InputError(f"move {name} costs {cost!r}, but a cost is a finite number of at least 0")
    return cost


@derived
def _declared(puzzle: Puzzle[Any]) -> dict[str, Any]:
    """The `cost` of each `Move` that has one other than 1: a number, or a function of the state."""
    return {
        move.name: move.cost if callable(move.cost) else any_cost(move.name, move.cost)
        for move in puzzle.moves
        if move.cost != 1
    }


@derived
def _declares_costs(puzzle: Puzzle[Any]) -> bool:
    """Whether it has costs that show without a search. Its first steps are read on the way."""
    if puzzle._overrides("successors"):
        with suppress(Exception):  # a goal need not have moves, and a search will report a fault
            for state in islice(puzzle.goals, 1) if puzzle.start is None else [puzzle.start]:
                puzzle.successors(state)
    return puzzle._overrides("move_cost") or bool(_declared(puzzle))


def has_costs(puzzle: Puzzle[Any]) -> bool:
    """Whether any move may cost something other than 1. It turns true once a step shows a cost."""
    return _declares_costs(puzzle) or puzzle._reader.met_cost


def may_hide_costs(puzzle: Puzzle[Any]) -> bool:
    """Whether no step has shown a cost yet, but one could, and even a cost under 1.

    A count of moves then bounds the cost only once the steps of all nearer states have been seen.
    """
    return _steps_are_unknown(puzzle) and not has_costs(puzzle)


@derived
def _steps_are_unknown(puzzle: Puzzle[Any]) -> bool:
    own = puzzle._overrides("successors") and not hasattr(puzzle, "array_rules")
    return own and not yields_only_pairs(puzzle._as_written("successors"))


def whole_costs(puzzle: Puzzle[Any]) -> bool:
    """Whether every cost is known to be a whole number, so that a bound may be rounded up."""
    return puzzle.given_as_data or not (has_costs(puzzle) or may_hide_costs(puzzle))


def least_cost(puzzle: Puzzle[Any]) -> int:
    """What every move of a puzzle given as data costs at least. For any other, it is 1 or 0."""
    if puzzle.given_as_data:
        return puzzle._derived.get(
            least_cost, lambda: min((m.cost for m in puzzle.moves), default=1)
        )
    return 1 if whole_costs(puzzle) else 0


def move_cost(puzzle: Puzzle[Any], state: Any, name: str) -> Any:
    """The cost that `successors` gives with that move, or that of its `Move`, or else 1."""
    if puzzle._overrides("successors"):
        steps = puzzle._reader.named(puzzle._as_written("successors"), state, name)
        if any(len(step) == 3 for step in steps):  # of two alike, a search takes the cheaper
            return min(any_cost(name, step[2]) if len(step) == 3 else 1 for step in steps)
    return _declared_cost(_declared(puzzle), state, name)


def _declared_cost(declared: dict[str, Any], state: Any, name: str) -> Any:
    cost = declared.get(name, 1)
    return any_cost(name, cost(state)) if callable(cost) else cost


def priced_steps(puzzle: Puzzle[Any], state: Any) -> list[tuple[str, Any, Any]]:
    """The name, the child and the cost of each legal move, all checked."""
    steps = puzzle._as_written("successors")(state)
    if not puzzle.given_as_data:
        steps = puzzle._reader.read(steps, state)
    if puzzle._overrides("move_cost"):
        return [(n, child, any_cost(n, puzzle.move_cost(state, n))) for n, child, *_ in steps]
    declared = _declared(puzzle)
    return [
        (name, child, any_cost(name, cost[0]) if cost else _declared_cost(declared, state, name))
        for name, child, *cost in steps
    ]


def cost_function(puzzle: Puzzle[Any]) -> Callable[[Any, str], Any]:
    """The puzzle's `move_cost`: checked, and quick for unit costs."""
    if puzzle._overrides("move_cost"):
        return lambda state, name: any_cost(name, puzzle.move_cost(state, name))
    return partial(move_cost, puzzle) if has_costs(puzzle) else lambda state, name: 1


def path_cost(puzzle: Puzzle[Any], states: Sequence[Any], names: Sequence[str]) -> Any:
    """What it costs to play each of these moves in its state. Floats are rounded only once."""
    if not has_costs(puzzle):
        return len(names)
    each = list(map(cost_function(puzzle), states, names))
    return math.fsum(each) if isinstance(total := sum(each), float) else total


def solution_cost(puzzle: Puzzle[Any], start: Any, names: Sequence[str]) -> Any:
    """What it costs to play these legal moves from `start`."""
    return path_cost(puzzle, puzzle._trail(start, names), names)


def written_cost(cost: Any) -> str:
    """A cost as a person reads it: a float without the noise of its last digits."""
    return f"{cost:.12g}" if isinstance(cost, float) else str(cost)


def require_unit_costs(puzzle: Puzzle[Any], what: str) -> None:
    """Refuse a puzzle with costs, on behalf of `what`, which counts only moves."""
    if has_costs(puzzle):
        raise InputError(f"{what} counts only moves, and the moves of {puzzle.name} have costs")
