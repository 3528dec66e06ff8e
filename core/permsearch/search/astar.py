"""A* search."""

from heapq import heappop, heappush
from itertools import count
from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.search.informed import Heuristic, Informed
from permsearch.search.trees import moves_to_root
from permsearch.tables.reference import footprint


class AStar(Informed):
    """Best-first search on moves so far plus a heuristic. It remembers every state."""

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        return self.in_python(astar, puzzle, start, context)


def astar(puzzle: Puzzle[Any], start: Any, heuristic: Heuristic, context: Context) -> Result:
    """A shorter way to a state reopens it, so the heuristic need not be consistent."""
    links: dict[Any, tuple[str, Any] | None] = {start: None}
    depths, order, size = {start: 0}, count(), footprint(start) + 250
    queue = [(heuristic(start), 0, next(order), start)]
    while queue:
        total, negated, _, state = heappop(queue)  # among equal totals, the deepest first
        depth = -negated
        if depth > depths[state]:
            continue
        context.reach(total)
        if puzzle.is_goal(state):
            return context.solved(reversed(moves_to_root(links, state)))
        successors = puzzle.successors(state)
        context.expand(len(successors), len(depths) * size)
        for name, child in successors:
            if depth + 1 < depths.get(child, depth + 2):
                depths[child], links[child] = depth + 1, (name, state)
                heappush(queue, (depth + 1 + heuristic(child), -depth - 1, next(order), child))
    return context.unsolvable()
