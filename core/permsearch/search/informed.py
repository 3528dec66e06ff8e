"""What the strategies that need a heuristic have in common."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from permsearch.heuristics.library import Library
from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.engines import python_effort, trial

Heuristic = Callable[[Any], int]
Reference = Callable[[Puzzle[Any], Any, Heuristic, Context], Result]
OUTSIDE = "the pieces that a pattern database follows cannot reach their goal"
_PYTHON_RATE = 50_000  # nodes a second, with look-ups


class Informed(Strategy):
    """Uses a puzzle's own heuristic, or pattern databases derived from its data."""

    def unsuited(self, puzzle: Puzzle[Any]) -> str | None:
        if puzzle.has_heuristic or isinstance(puzzle, PermutationPuzzle):
            return None
        return "needs a `heuristic`, or a puzzle given as data"

    def prepare(self, puzzle: Puzzle[Any], context: Context) -> None:
        if isinstance(puzzle, PermutationPuzzle) and not puzzle.has_heuristic:
            Library.of(puzzle).guide(context)

    def holds(self, puzzle: Puzzle[Any]) -> bool:
        """Whether pattern databases for the puzzle are in memory."""
        return isinstance(puzzle, PermutationPuzzle) and Library.of(puzzle).loaded

    def unaided(
        self, run: Reference, puzzle: Puzzle[Any], start: Any, context: Context
    ) -> Result | None:
        """A short try with no heuristic, so that a small job never waits for tables."""
        if self.holds(puzzle) or context.engine == "compiled":
            return None
        return trial(
            partial(run, puzzle, start, lambda _: 0, context), context, python_effort() // 4
        )

    def in_python(
        self, run: Reference, puzzle: Puzzle[Any], start: Any, context: Context
    ) -> Result:
        """Run a reference search, and restart it whenever it has paid for larger tables."""
        if puzzle.has_heuristic or not isinstance(puzzle, PermutationPuzzle):
            return run(puzzle, start, puzzle.heuristic, context)
        result, library = self.unaided(run, puzzle, start, context), Library.of(puzzle)
        while result is None:
            guide, seconds = library.guide(context), library.seconds_until_growth(context)
            context.engine_used = "python"
            if guide.rules_out(start):
                return context.unsolvable(OUTSIDE)
            if seconds == math.inf:
                return run(puzzle, start, guide.estimate, context)
            search = partial(run, puzzle, start, guide.estimate, context)
            result = trial(search, context, seconds * _PYTHON_RATE)
            if result is None:
                library.grow(context)
        return result
