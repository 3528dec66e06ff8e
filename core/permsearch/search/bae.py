"""BAE*, by Sadhukhan (2013), which Sewell and Jacobson found again as DIBBS."""

from itertools import cycle
from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.search.two_ends import TwoEnds, TwoEndsStrategy


class Bae(TwoEndsStrategy):
    """A* from both ends in turn, each side adding to g + h the error of the other's h."""

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        """Expand the state with the least b = (g + h) + (g - the estimate of the way back).

        With consistent heuristics, a solution through a state of each frontier costs at least the
        mean of their two b. With others it needs the weaker bounds that hold for any.
        """
        ends = TwoEnds(puzzle, start, context, lambda g, h, back: (2 * g + h - back(), -g))
        forward, backward = ends.sides
        turns = cycle(ends.sides)
        while forward.open and backward.open:
            mean = (forward.least_priority()[0] + backward.least_priority()[0]) / 2
            if ends.proven(mean if ends.consistent else 0):
                break
            ends.expand(next(turns))
        return ends.result()
