"""Which builder enumerates a puzzle, and whether it fits in memory."""

import math
from collections.abc import Callable
from typing import Any

from permsearch import jit
from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.model.derived import derived
from permsearch.model.errors import InputError, MemoryLimitError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import compilable
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import levels
from permsearch.tables.bitmaps.forms import Dense, Form
from permsearch.tables.numbering.choose_layout import (
    MAX_SIZE,
    index_size,
    plan,
    shapes,
)
from permsearch.tables.numbering.numberings import Projected, keeping
from permsearch.tables.sizes import ball, keyed_bytes, known_count
from permsearch.tables.tree import footprint

_SPARSE = 256  # indices a state: past this, keys cost less than bitmaps
_LOOSE = 64  # indices a state: past this, look for a base that numbers them more tightly
_ALWAYS_DENSE = 1 << 26  # indices: a bitmap of 8 MiB is not worth finding the group's order for
_WORTH_REDUCING = 0.3  # seconds of sweeping: finding the symmetries takes a twentieth of that
_GAIN = 2  # the least speed-up that is worth a reduction, since both times are rough
_TRIAL_BYTES = 64 << 20  # keys fill this in about a second, which is all that a failed trial costs


@derived
def dense(puzzle: PermutationPuzzle) -> Dense | None:
    """The puzzle's dense form, unless it is too large to rank or known to be sparse."""
    size = index_size(shapes(puzzle))
    count = None if size <= _ALWAYS_DENSE else known_count(puzzle)
    if count and size > _LOOSE * count and (base := puzzle._analysis.base()):
        projection = keeping(puzzle, base).puzzle(puzzle)
        if index_size(shapes(projection)) <= min(MAX_SIZE, _SPARSE * count, size // 2):
            return Dense.numbered(puzzle, Projected(puzzle, base, plan(projection)))
    if size > MAX_SIZE or (count and size > _SPARSE * count):
        return None
    return Dense.numbered(puzzle, plan(puzzle))


def require_goals(puzzle: Puzzle[Any]) -> None:
    """Refuse a puzzle that gives a search from the goals nowhere to begin."""
    if why := puzzle.why_not_backward:
        raise InputError(f"a search from the goals {why}")
    if next(iter(puzzle.goals), None) is None:
        raise InputError(f"every state that matches a goal of {puzzle.name} is forbidden")


def choose(puzzle: Puzzle[Any], context: Context, table: bool) -> Form | PermutationPuzzle | None:
    """A form to sweep, or the puzzle itself for packed keys, or None for the python engine.

    Refuses a job that is known to be too large for the memory budget. Where guards or identical
    pieces hide the count, a trial tells whether the space is much smaller than its layout.
    """
    require_goals(puzzle)
    what, depth = "the table" if table else "the census", context.limits.depth
    data, reach = compilable(puzzle, context), ball(puzzle, depth)
    if data is None:
        if depth is None and (count := known_count(puzzle)):
            size = footprint(next(iter(puzzle.goals)))
            context.require(count * size, f"{what}, on the python engine,")
        return None
    form = dense(data)
    known = form.layout.size if form else known_count(data)
    if context.engine == "auto" and _suits_python(data, min(reach, known or reach), table):
        return None
    if form is None:
        if known and depth is None and (table or known <= MAX_SIZE):
            _require_keys(data, known, what, context)
        return data
    if reach * _SPARSE < form.layout.size:
        return data

    def fits(option: Form) -> bool:
        return option.memory(table) <= context.memory

    hidden = not fits(form) and depth is None and known_count(form.puzzle) is None
    if hidden and _ends_in_trial(form.puzzle, context):
        return data
    swept = reduced(form, fits, context)
    if (depth is not None and not fits(form)) and (
        swept is form or not fits(swept) or _suits_keys(swept, reach, context)
    ):
        return data
    advice = ": raise --memory"
    if swept.layout.bits.size > 1:
        advice += ", or keep it on disk with --workdir"
    context.require(swept.memory(table), f"{what} of {form.layout.size:,} states", advice)
    return swept


def _ends_in_trial(puzzle: PermutationPuzzle, context: Context) -> bool:
    """Whether a search by keys finds all solvable states within `_TRIAL_BYTES` of memory."""
    trial = context.child(memory=lambda: min(context.memory, _TRIAL_BYTES))
    try:
        with jit.running(trial):
            from permsearch.tables.keys.keyset import KeySet

            return levels.finish(KeySet.behind(puzzle, trial, reduce=True), None)
    except MemoryLimitError:
        return False


def _require_keys(puzzle: PermutationPuzzle, states: int, what: str, context: Context) -> None:
    if keyed_bytes(puzzle, states) > context.spare_memory:
        from permsearch.tables.keys import key_classes

        classes = key_classes.classes_that_pay(puzzle, context)
        states //= len(classes.views) if classes else 1
    context.require(keyed_bytes(puzzle, states), what, ": limit its depth")


def reduced(form: Dense, fits: Callable[[Form], bool], context: Context) -> Form:
    """`form`, or a reduction by symmetry that is much quicker, or that `fits` where it does not.

    If nothing fits, the smallest, so that a refusal names the least that would do.
    """
    projected, quick = isinstance(form.numbering, Projected), form.seconds < _WORTH_REDUCING
    if not context.limits.symmetry or projected or (quick and fits(form)):
        return form
    from permsearch.tables.reduced.choose_reduction import reductions

    options: list[Form] = [each for each in reductions(form.puzzle) if len(each.views) > 1]
    fitting = filter(fits, options)
    if fits(form):
        return next((each for each in fitting if _GAIN * each.seconds < form.seconds), form)
    return next(fitting, min([form, *options], key=lambda each: each.memory(table=False)))


def _suits_keys(form: Form, states: float, context: Context) -> bool:
    """Whether one key for each symmetry class of so many states fits, and beats the sweep."""
    keys = states / form.symmetries
    return (
        keyed_bytes(form.puzzle, keys) <= context.memory
        and keys * machine.KEYED_EDGE < form.seconds
    )


def _suits_python(puzzle: PermutationPuzzle, states: float, table: bool) -> bool:
    """Whether Python ends before Numba would load. An entry costs about an edge for each slot."""
    return (
        states * (len(puzzle.moves) + table * puzzle.pieces.slots)
        <= machine.NODES_WHILE_NUMBA_LOADS
    )


def table_seconds(puzzle: PermutationPuzzle, context: Context) -> float:
    """Roughly how long the table takes to build; infinite if it may not fit in memory."""
    if puzzle.why_not_backward:
        return math.inf
    form, moves = dense(puzzle), len(puzzle.moves) + 1
    count = None if form else known_count(puzzle)
    if form and form.memory(table=True) <= context.memory:
        size = form.size
        seconds = (form.seconds + size * machine.TABLE_ENTRY) / context.threads
    elif count and 3 * keyed_bytes(puzzle, count) <= context.memory:
        size, seconds = count, count * moves * machine.KEYED_EDGE
    else:
        return math.inf
    if _suits_python(puzzle, size, table=True):
        return size * moves * machine.PYTHON_NODE
    seconds += context.lower_bound * machine.COMPILED_LEVEL  # it has at least so many levels
    return seconds + (machine.TABLE_START if jit.loaded() else machine.NUMBA_LOAD)
