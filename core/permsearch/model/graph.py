"""A puzzle as the inner loop of a search in Python calls it.

`Puzzle.successors` checks each step, and leaves out its cost. A search instead calls the puzzle's
own function with nothing in between, and so runs as fast as a loop written for that one puzzle.
A step of an unexpected form then makes it fail, and `searching` runs it again with the checks.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from attrs import evolve

from permsearch.model import costs
from permsearch.model.errors import InputError, PermsearchError
from permsearch.model.puzzle import Puzzle
from permsearch.model.steps import require_hashable

T = TypeVar("T")
_BETWEEN_CHECKS = 64  # states, as between two checks of a search

#: A path: its last state, the name of its last move, and the path before that. A root has neither.
Node = tuple[Any, str | None, Any]


class Graph:
    """The functions of a state that a search needs. Those that give steps may be generators."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self._puzzle = puzzle
        priced, checked = costs.has_costs(puzzle), puzzle._reader.distrusted
        #: Whether a search that counts moves must `look_for_costs` before it claims a bound.
        self.may_hide_costs = costs.may_hide_costs(puzzle)
        #: None if every state is its own key.
        self.key: Callable[[Any], Hashable] | None = puzzle.key if puzzle.has_key else None
        #: Gives `(name, child)` for each move.
        self.children: Callable[[Any], Iterable[tuple[str, Any]]] = self._checked_children
        #: Gives `(name, child, cost)` for each move. A cost may be 0.
        self.steps: Callable[[Any], Iterable[tuple[str, Any, Any]]] = self._checked_steps
        #: Gives `(name, parent)` for each move to a state. The name may be that of its inverse.
        self.parents: Callable[[Any], Iterable[tuple[str, Any]]] = puzzle.predecessors
        if not priced and not checked:
            children = self.children = puzzle._as_written("successors")
            self.steps = lambda state: [(name, child, 1) for name, child in children(state)]
            self.parents = puzzle._as_written("predecessors")
        elif puzzle._reader.met_cost and not checked and not puzzle._overrides("move_cost"):
            self.steps = puzzle._as_written("successors")

    @property
    def is_goal(self) -> Callable[[Any], bool]:
        """The goal test. It may gather all the goals, so a search from them never asks for it."""
        if self._puzzle._overrides("is_goal") or self.key:
            return self._puzzle.is_goal
        return self._puzzle._goal_keys.__contains__

    def _checked_children(self, state: Any) -> list[tuple[str, Any]]:
        return [(name, child) for name, child, _ in self._checked_steps(state)]

    def _checked_steps(self, state: Any) -> list[tuple[str, Any, Any]]:
        steps = costs.priced_steps(self._puzzle, state)
        for _, child, _ in steps if self.key else ():
            require_hashable(self._puzzle.key(child), "key")
        return steps

    def look_for_costs(self, nodes: Iterable[Node], check: Callable[[], None]) -> None:
        """Refuse to go on counting moves if a step from one of these states has a cost."""
        for number, (state, _, _) in enumerate(nodes if self.may_hide_costs else (), 1):
            if any(len(step) != 2 for step in self._puzzle._as_written("successors")(state)):
                self._puzzle.successors(state)  # which takes note of the cost
                costs.require_unit_costs(self._puzzle, "a breadth-first search")
            if number % _BETWEEN_CHECKS == 0:
                check()

    def steps_back(self, state: Any) -> list[tuple[str, Any, Any]]:
        """`(name, parent, cost)` for each move to `state`."""
        puzzle = self._puzzle
        return [
            (n, parent, puzzle.move_cost(parent, n)) for n, parent in puzzle.predecessors(state)
        ]

    def follow(self, state: Any, back: Node) -> list[str]:
        """The moves from `state` to a goal, along a path that a backward search found to its key.

        They are found anew, since the states on that path may only share their keys with ours.
        """
        puzzle, names = self._puzzle, []
        while back := back[2]:
            wanted = puzzle.key(back[0]) if self.key else back[0]
            steps = [
                step
                for step in self._checked_steps(state)
                if (self.key(step[1]) if self.key else step[1]) == wanted
            ]
            if not steps:
                raise InputError(
                    f"no move of {puzzle.name} leads from {puzzle.format(state)} to "
                    f"{puzzle.format(back[0])}, as a search from the goals found: check "
                    "`predecessors`, `reversible` and `key`"
                )
            name, state, _ = min(steps, key=lambda step: step[2])
            names.append(name)
        return names


def moves_to(node: Node) -> list[str]:
    """The names of the moves on a path, from its root."""
    names: list[Any] = []
    while node[2] is not None:
        names.append(node[1])
        node = node[2]
    return names[::-1]


def searching(puzzle: Puzzle[Any], search: Callable[[], T]) -> T:
    """Run `search`, and again if it failed on a step or met a new kind of cost on its way."""
    reader = puzzle._reader
    while True:
        known = evolve(reader)
        try:
            result = search()
            if reader == known:
                return result
        except (TypeError, ValueError, PermsearchError) as error:
            if reader != known:
                continue
            ours = isinstance(error, PermsearchError)
            if ours or reader.distrusted or not puzzle._overrides("successors"):
                raise
            reader.distrusted = True
