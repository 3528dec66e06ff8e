"""What a search has proved when it runs out of states."""

from permsearch.model.context import Context
from permsearch.model.result import Result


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
