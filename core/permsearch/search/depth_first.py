"""The depth-first walk that `iddfs` and `idastar` share on the python engine."""

from collections.abc import Iterator
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import cost_function
from permsearch.model.puzzle import Puzzle
from permsearch.tables.tree import footprint


class DepthFirst:
    """A depth-first walk over the paths from `start` that repeat no state.

    Iterating gives each path's last state and its cost. The walk goes below that state only if the
    loop calls `expand`. It keeps its own stack, since a path may be thousands of moves long.
    """

    def __init__(self, puzzle: Puzzle[Any], start: Any, context: Context) -> None:
        self._puzzle, self._context = puzzle, context
        self._state_bytes, self._move_cost = footprint(start), cost_function(puzzle)
        self._current = "", start, 0  # the last move, the state that it led to, and the path's cost
        self._ancestors: dict[Any, str] = {}  # in order: each state, and the move that led to it
        self._untried = [iter([self._current])]  # for each depth

    def __iter__(self) -> Iterator[tuple[Any, int]]:
        while self._untried:
            if (step := next(self._untried[-1], None)) is None:
                self._untried.pop()
                if self._ancestors:
                    self._ancestors.popitem()
            elif step[1] not in self._ancestors:
                self._current = step
                yield step[1:]

    def expand(self) -> None:
        """Visit the children of the current state next."""
        puzzle, (name, state, cost) = self._puzzle, self._current
        self._ancestors[state] = name
        steps = [
            (move, child, cost + self._move_cost(state, move))
            for move, child in puzzle.successors(state)
        ]
        self._context.expand(len(steps), len(self._ancestors) * len(steps) * self._state_bytes)
        self._untried.append(iter(steps))

    def moves(self) -> list[str]:
        """The names of the moves from the start to the current state."""
        return [*self._ancestors.values(), self._current[0]][1:]
