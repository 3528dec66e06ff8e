"""The compiled engines of the strategies: Python that drives the search kernels."""

from typing import TYPE_CHECKING

from permsearch.lazy import on_first_use
from permsearch.model.context import Context
from permsearch.model.result import Result

if TYPE_CHECKING:
    from permsearch.engines import beam as beam
    from permsearch.engines import best_first as best_first
    from permsearch.engines import deepening as deepening
    from permsearch.engines import listing as listing
    from permsearch.engines import packed as packed
    from permsearch.engines import priced_deepening as priced_deepening
    from permsearch.engines import term_deepening as term_deepening
else:
    __getattr__ = on_first_use(__name__)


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
