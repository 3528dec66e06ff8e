"""Breadth-first search from both ends."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.graph import Graph, moves_to
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import Tree


class Bidirectional(TextbookStrategy):
    """Search from the start and from the goals until the two meet."""

    def unsuited(self, puzzle: Puzzle[Any]) -> str | None:
        return puzzle.why_not_backward

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """Deepen the smaller side by whole levels, so that the first meeting is a shortest path.

        A cheaper one would have a move that costs under 1: either from a state of the forward
        side, or to one of the backward side, whose tree looks for costs as it grows.
        """
        if puzzle.is_goal(start):
            return context.solved([])
        forward = Tree(puzzle, [start], context)
        backward = Tree.behind(puzzle, context)
        list(forward.grow())  # each side's first level is its roots
        list(backward.grow())
        graph, length = Graph(puzzle), 0
        while forward.depth + backward.depth == length:  # until a side stops growing
            context.reach(length if graph.may_hide_costs else length + 1)
            length += 1
            growing, other = sorted((forward, backward), key=lambda tree: len(tree.frontier))
            for key in growing.grow(len(other.links)):
                if key in other.links:
                    graph.look_for_costs(forward.frontier, context.check)
                    context.reach(length)
                    there = forward.links[key]
                    onward = graph.follow(there[0], backward.links[key])
                    return context.solved(moves_to(there) + onward)
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        from permsearch.search.compiled import packed

        return packed.bidirectional(puzzle, start, context)
