"""All that a compiled search needs of a puzzle: its rule, its goal test and its heuristic."""

from typing import TYPE_CHECKING

import numpy as np

from permsearch.arrays import compiled_kernel as kernels
from permsearch.arrays.compiled import CompiledRules
from permsearch.arrays.compiled_kernel import EDGE, Calls
from permsearch.arrays.rules import Slots
from permsearch.jit.arrays import Array
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic

if TYPE_CHECKING:
    from permsearch.arrays.puzzle import ArrayPuzzle


class Problem(CompiledRules):
    """A puzzle and a heuristic, compiled for one search."""

    def __init__(self, puzzle: "ArrayPuzzle", heuristic: Heuristic) -> None:
        super().__init__(rules := puzzle.array_rules)
        self._puzzle, self.heuristic, self.whole = puzzle, heuristic, rules.cost is None
        self.in_kernels = puzzle.compiles(heuristic)
        if puzzle.goal_test:
            goal = self.compile(kernels.of_state, [puzzle.goal_test], rules.args)
        else:
            goals = np.array(sorted(puzzle.goals), np.int64)
            goal = self.compile(kernels.of_state, [kernels.is_listed], (goals,))
        estimate = goal._replace(entry=0)
        if self.in_kernels and heuristic is not NO_HEURISTIC and puzzle.estimate:
            estimate = self.compile(kernels.of_state, [puzzle.estimate], rules.args)
        scratch = np.empty(self.moves, EDGE), np.empty(self.moves)
        self.calls = Calls(self.call, goal, estimate, int(self.whole), *scratch)

    def first_goal(self, keys: Array) -> int | None:
        """The first row of `keys` that is a goal, if any is. Runs on any thread."""
        if (row := kernels.first_goal(self.calls, keys, np.empty(len(keys)))) < 0:
            self.explain(keys, self._puzzle.is_goal)
        return row if row < len(keys) else None

    def estimates(self, keys: Array) -> Array:
        """The values of a heuristic that is `in_kernels`."""
        if not kernels.estimates(self.calls, keys, values := np.empty(len(keys))):
            self.explain(keys, self.heuristic)
        return values

    def try_around(self, state: Slots) -> None:
        """Call in Python all that a kernel calls to expand `state`."""
        self._puzzle.is_goal(state)
        for step in self.rules.steps(state):
            self.heuristic(step[1])
