"""What the textbook strategies share: their interface, what they need, and how they end."""

from abc import abstractmethod
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import has_costs
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data
from permsearch.permutation.puzzle import PermutationPuzzle


class TextbookStrategy(Strategy):
    """A strategy that keeps nothing between calls, so the planner may stop it and start it again.

    It chooses neither its engine nor its heuristic. `search` is the reference for its kernels.
    """

    #: Whether it forgets the states that it has seen, and so cannot tell that it has seen them all.
    forgetful = False
    tells_tracer = True

    @abstractmethod
    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        """Search in kernels. The answer proves what that of `search` proves."""


def no_solution(context: Context, cut: bool, beam_filled: bool = False) -> Result:
    """The result, on either engine, of a search that has no state left to expand.

    That is a proof, unless the depth limit `cut` a state off or a full beam left one out.
    """
    if beam_filled:
        return context.stopped("the beam ran dry: widen it")
    if cut:
        limit = context.limits.depth
        return context.stopped(f"found no solution within the depth limit of {limit}")
    return context.unsolvable()


def why_unsuited(strategy: Strategy, puzzle: Puzzle[Any], heuristic: object = None) -> str | None:
    """Why `strategy` cannot search `puzzle` with the chosen `heuristic`, or None if it can."""
    if has_costs(puzzle) and not strategy.honours_costs:
        return "counts only moves, and these have costs"
    unguided = heuristic is None and not puzzle.has_heuristic and as_data(puzzle) is None
    if unguided and strategy.informed and isinstance(strategy, TextbookStrategy):
        return "needs a `heuristic`, or a puzzle given as data"
    return strategy.unsuited(puzzle)
