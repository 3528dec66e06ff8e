"""A third-party strategy: beam search, which is quick, and neither optimal nor complete.

Run this file to compare it at once. After `pip install examples/beam` it takes part in every
`permsearch compare`, and `--strategy beam:width=20` sets its width.
"""

from heapq import nsmallest
from itertools import islice
from operator import ne
from typing import Any

import permsearch
from permsearch import Context, InputError, Puzzle, Result, Strategy

_GOALS = 16  # that a state is measured against


class Beam(Strategy):
    """Breadth-first, but keeping only the `width` states of each level that look best."""

    def __init__(self, width: int = 50) -> None:
        if width < 1:
            raise InputError(f"the width must be at least 1, not {width}")
        self.width = width

    def unsuited(self, puzzle: Puzzle[Any]) -> str | None:
        return None if puzzle.goals else "needs the goal states listed in `goals`"

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        goals = [puzzle.contents(goal) for goal in islice(puzzle.goals, _GOALS)]

        def misplaced(state: Any) -> int:
            contents = puzzle.contents(state)
            return min(sum(map(ne, contents, goal)) for goal in goals)

        level: dict[Any, tuple[str, ...]] = {start: ()}
        seen = {start}
        while level:
            following = {}
            for state, moves in level.items():
                if puzzle.is_goal(state):
                    return context.solved(moves, optimal=False)
                children = puzzle.successors(state)
                context.expand(len(children))  # counts, and stops at the time limit
                for name, child in children:
                    if child not in seen:
                        following[child] = (*moves, name)
            level = {best: following[best] for best in nsmallest(self.width, following, misplaced)}
            seen.update(level)
        return context.stopped("the beam ran dry")


@permsearch.hookimpl
def permsearch_strategies() -> dict[str, type[Strategy]]:
    return {"beam": Beam}


if __name__ == "__main__":
    entrants = {"bfs": "bfs", "table": "table", "narrow": Beam(5), "wide": Beam(100)}
    print(permsearch.compare("diamond", strategies=entrants, random=10))
