"""The python engine's table builder: the reference for the compiled ones."""

from collections.abc import Iterator
from sys import getsizeof
from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle

_ENTRY_OVERHEAD = 120  # bytes: a share of a dictionary, a list and a link


def footprint(state: Any) -> int:
    """About what one more state costs a search that remembers it."""
    parts = (
        state if isinstance(state, tuple | frozenset) else getattr(state, "__dict__", {}).values()
    )
    nested = sum(getsizeof(part) for part in parts if not isinstance(part, int | str))
    return getsizeof(state) + nested + _ENTRY_OVERHEAD


def goal_states(puzzle: Puzzle[Any], context: Context) -> list[Any]:
    """The goals without repeats. There may be millions, so listing them obeys the limits."""
    found: dict[Any, None] = {}
    for number, goal in enumerate(puzzle.goals, 1):
        found[goal] = None
        if number % 1024 == 0:
            context.require(len(found) * footprint(goal), "listing the goals")
            context.report("listing the goals", 0, number)
    return list(found)


def levels(puzzle: Puzzle[Any], context: Context) -> Iterator[list[Any]]:
    """The states at distance 0, 1, 2 and so on from the nearest goal."""
    level = goal_states(puzzle, context)
    seen, depth = set(level), 0
    size = footprint(level[0]) if level else 0
    while level:
        yield level
        context.report("building the table", depth, len(seen))
        below, depth = [], depth + 1
        for state in level:
            parents = puzzle.predecessors(state)
            context.expand(len(parents), len(seen) * size)
            for _, parent in parents:
                if parent not in seen:
                    seen.add(parent)
                    below.append(parent)
        level = below
