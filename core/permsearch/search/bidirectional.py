"""Breadth-first search from both ends."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.search.engines import on_either_engine
from permsearch.search.trees import Tree, moves_to_root
from permsearch.tables.reference import goal_states


class Bidirectional(Strategy):
    """Search from the start and from the goals until the two meet."""

    def unsuited(self, puzzle: Puzzle[Any]) -> str | None:
        return puzzle.why_not_backward

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        return on_either_engine(bidirectional, "packed:bidirectional", puzzle, start, context)


def bidirectional(puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
    """Deepen the smaller side by whole levels, so that the first meeting is a shortest path."""
    if puzzle.is_goal(start):
        return context.solved([])
    ahead = Tree([start], puzzle.successors)
    behind = Tree(goal_states(puzzle, context), puzzle.predecessors)
    while ahead.frontier and behind.frontier:
        context.reach(ahead.depth + behind.depth + 1)
        growing, other = sorted((ahead, behind), key=lambda tree: len(tree.frontier))
        for state in growing.deepen(context, len(other.links)):
            if state in other.links:
                there = reversed(moves_to_root(ahead.links, state))
                return context.solved([*there, *moves_to_root(behind.links, state)])
    return context.unsolvable()
