"""Beam search."""

from operator import itemgetter
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import cost_function
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy, no_solution
from permsearch.tables.tree import footprint, moves_to_root


class Beam(TextbookStrategy):
    """Breadth-first, but keeping only the WIDTH states of a level that look best. It may fail."""

    informed = True
    honours_costs = True
    optimal = False

    def __init__(self, width: int = 1000) -> None:
        if width < 1:
            raise InputError(f"the width must be at least 1, not {width}")
        self.width = width

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """A state is rated by its cost so far plus the heuristic, and is never kept twice."""
        heuristic, move_cost = context.heuristic(puzzle), cost_function(puzzle)
        context.reach(heuristic(start))
        links: dict[Any, tuple[str, Any] | None] = {start: None}
        level, size = {start: 0}, footprint(start)
        filled = cut = False  # whether the width, and the depth limit, have left out a state
        while level:
            candidates: list[tuple[int, int, Any, tuple[str, Any]]] = []
            for state, spent in level.items():
                if puzzle.is_goal(state):
                    moves = reversed(moves_to_root(links, state))
                    return context.solved(moves, optimal=spent <= context.lower_bound)
                successors = puzzle.successors(state)
                context.expand(len(successors), (len(links) + len(candidates)) * size)
                for name, child in successors:
                    cost = spent + move_cost(state, name)
                    candidates.append((cost + heuristic(child), cost, child, (name, state)))
            level = {}
            for total, cost, child, link in sorted(candidates, key=itemgetter(0)):
                if total > context.depth_limit:
                    cut = True
                    break
                if child not in links:
                    level[child], links[child] = cost, link
                if len(level) == self.width:
                    filled = True
                    break
        return no_solution(context, cut, filled)

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        heuristic = context.heuristic(puzzle)
        from permsearch.search.compiled import beam

        return beam.search(puzzle, start, heuristic, context, self.width)
