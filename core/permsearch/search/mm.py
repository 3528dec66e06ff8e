"""MM, by Holte, Felner, Sharon and Sturtevant (2016), with Sharon and others' epsilon."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import least_cost
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.search.two_ends import TwoEnds, TwoEndsStrategy


class MM(TwoEndsStrategy):
    """A* from both ends that meets in the middle: neither side goes past half of the solution."""

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """Expand the state with the least max(g + h, 2g + epsilon), on whichever side it lies.

        Until a cheapest solution is known, each frontier holds a state of it, and the two are at
        least one move apart, which costs epsilon. So the least priority is a lower bound.
        """
        epsilon = least_cost(puzzle)
        ends = TwoEnds(puzzle, start, context, lambda g, h, _: (max(g + h, 2 * g + epsilon), g))
        forward, backward = ends.sides
        while forward.open and backward.open:
            side = min(forward, backward, key=lambda each: each.least_priority())
            if ends.proven(side.least_priority()[0]):
                break
            ends.expand(side)
        return ends.result()
