"""Breadth-first search from the start."""

from collections import deque
from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import footprint, moves_to_root


class Bfs(TextbookStrategy):
    """Breadth-first search: needs only the moves and a goal test."""

    in_move_order = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        if puzzle.is_goal(start):
            return context.solved([])
        links: dict[Any, tuple[str, Any] | None] = {start: None}
        queue, size = deque([(start, 0)]), footprint(start)
        while queue:
            state, depth = queue.popleft()
            context.reach(depth + 1)
            successors = puzzle.successors(state)
            context.expand(len(successors), len(links) * size)
            for name, child in successors:
                if child not in links:
                    links[child] = name, state
                    if puzzle.is_goal(child):
                        return context.solved(reversed(moves_to_root(links, child)))
                    queue.append((child, depth + 1))
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        from permsearch.search.compiled import packed

        return packed.bfs(puzzle, start, context)
