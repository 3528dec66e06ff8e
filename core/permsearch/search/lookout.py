"""A breadth-first search on the side of a depth-first one.

IDA* forgets the states that it has seen. So it cannot tell that it has seen them all, and it
drowns where many paths lead to one state. A search that remembers settles both, cheaply.
"""

from functools import partial
from typing import Any

from attrs import evolve

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.search.bfs import Bfs
from permsearch.search.bidirectional import Bidirectional
from permsearch.search.engines import trial

_LEAST_EFFORT = 2_000
_PASS = 100  # states: what even a pass that generates none costs
_AFTER_AUTO = 4_000_000  # `auto` has already tried this much


class Lookout:
    """Runs only where the start may be unsolvable, unless it is `wary`."""

    def __init__(self, puzzle: Puzzle[Any], start: Any, context: Context, wary: bool) -> None:
        doubtful = not puzzle.solvability(start).solvable
        self._name = "bfs" if puzzle.why_not_backward else "bidirectional"
        strategy = Bfs() if puzzle.why_not_backward else Bidirectional()
        self._search = partial(strategy.search, puzzle, start, context)
        self._context, self._began, self._passes = context, context.generated, 0
        self._effort = _LEAST_EFFORT if doubtful else _AFTER_AUTO if wary else None

    def look(self, share: int) -> Result | None:
        """Search with one `share` of the effort so far, each time that has grown fourfold."""
        context = self._context
        self._passes += 1
        effort = (context.generated - self._began + self._passes * _PASS) // share
        if self._effort is None or effort < self._effort:
            return None
        self._effort, used = 4 * effort, context.engine_used
        result = trial(self._search, context, effort)
        context.engine_used = used
        return result and evolve(result, strategy=self._name)
