"""Breadth-first search from the start."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.search.engines import on_either_engine
from permsearch.search.trees import Tree, moves_to_root


class Bfs(Strategy):
    """Breadth-first search: needs only the moves and a goal test."""

    in_move_order = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        return on_either_engine(bfs, "packed:bfs", puzzle, start, context)


def bfs(puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
    """Grow a tree level by level, until it touches a goal or stops growing."""
    if puzzle.is_goal(start):
        return context.solved([])
    tree = Tree([start], puzzle.successors)
    while tree.frontier:
        context.reach(tree.depth + 1)
        for state in tree.deepen(context):
            if puzzle.is_goal(state):
                return context.solved(reversed(moves_to_root(tree.links, state)))
    return context.unsolvable()
