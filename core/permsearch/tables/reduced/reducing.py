"""Whether a sweep should keep one block of each symmetry class, and by which reduction."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from permsearch.permutation.pieces import Board
from permsearch.tables.choose_builder import Dense
from permsearch.tables.numbering.numberings import Numbering
from permsearch.tables.reduced.choose_reduction import Reduction, reductions
from permsearch.tables.reduced.reduced_layout import ReducedLayout

_GAIN = 2  # the least that is worth having, since both times are rough


def best(form: Dense, fits: Callable[[Dense | Reduction], bool]) -> Dense | Reduction:
    """A reduction that is much quicker than `form`, or that `fits` where `form` does not.

    If nothing fits, the smallest, so that a refusal names the least that would do.
    """
    options = [each for each in reductions(form.puzzle) if len(each.views) > 1]
    fitting = filter(fits, options)
    if fits(form):
        return next((each for each in fitting if _GAIN * each.seconds < form.seconds), form)
    every: list[Dense | Reduction] = [form, *options]
    return next(fitting, min(every, key=lambda each: each.memory(table=False)))


def states_of(numbering: Numbering, indices: Iterable[int]) -> Iterator[Board]:
    """All the states that these entries stand for."""
    if isinstance(numbering, ReducedLayout):
        return chain.from_iterable(map(numbering.states, indices))
    return map(numbering.state, indices)
