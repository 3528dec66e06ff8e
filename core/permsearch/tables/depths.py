"""The states at one depth of a table: all of them, or uniformly random ones.

Both rest on one stream of `Batch`es, which holds each such state once. Making a state from its
index is the dear part, so a batch makes only those that are asked for. States of a puzzle given as
data come as the rows of an array, and any other's as a vector of objects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from permsearch import jit
from permsearch.jit.arrays import Array
from permsearch.jit.threads import slices
from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.permutation.state_arrays import value_type
from permsearch.tables import batches, choose_builder, levels
from permsearch.tables.bitmaps.forms import Dense, Form
from permsearch.tables.numbering import fields, key_arrays
from permsearch.tables.numbering.choose_layout import plan
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.numbering.layout_arrays import unranked
from permsearch.tables.numbering.numberings import Numbering, Sorted, SortedClasses
from permsearch.tables.reduced.reduced_layout import ReducedLayout

if TYPE_CHECKING:
    from permsearch.tables.table import Table

_SCANNED = 1 << 20  # entries at once: a millisecond or a few
_MADE = 1 << 14  # states at once: the temporaries stay in the cache
_EXPANDED = 1 << 20  # states of a reduced table that are listed at once
_DRAWN = 1 << 17  # states that one pass over a table draws, and that a lazy caller holds
_RANDOM_READ = 40  # entries that a pass scans in the time of reading one at random
_FEW_TRIES = 8  # for each draw, which cost less than making its state
_TASK = "looking for states"


class Batch(NamedTuple):
    """Some states: a row of `handles` stands for each, and `make` turns such rows into states."""

    handles: Array
    make: Callable[[Array], Array] = np.asarray


def one_by_one(arrays: Iterable[Array]) -> Iterator[Any]:
    """The states in some arrays, as a search would take them."""
    for array in arrays:
        yield from map(tuple, array.tolist()) if array.ndim == 2 else array


def stacked(puzzle: Puzzle[Any], arrays: Iterable[Any]) -> Array:
    """One array with a state in each row, from several arrays or lists of states."""
    if data := as_data(puzzle):
        kind, slots = value_type(data.pieces), data.pieces.slots
        parts = [np.asarray(each).astype(kind).reshape(-1, slots) for each in arrays]
        return np.concatenate([np.empty((0, slots), kind), *parts])
    rows = [state for each in arrays for state in each]
    with suppress(ValueError):
        if (array := np.array(rows or [puzzle.home])).ndim == 2 and array.dtype.kind in "iu":
            return array[: len(rows)]
    raise InputError(f"the states of {puzzle.name} are not rows of integers, so they fit no array")


def listed(table: Table, depth: int, context: Context) -> Iterator[Array]:
    """All the states at `depth`, some at a time."""
    for handles, make in _stream(table, depth, context)():
        for part in slices(len(handles), _MADE):
            yield make(handles[part.start : part.stop])


def drawn(
    table: Table, depth: int | None, count: int, random: Generator, context: Context
) -> Iterator[Array]:
    """`count` independent, uniform states at `depth` or at any depth, some at a time."""
    table._verify(context)
    total = table.total if depth is None else table.counts[depth]
    if _rejection_pays(table, depth, total, count):
        yield from _by_rejection(table, depth, count, random, context)
        return
    stream = _stream(table, depth, context)
    for done in range(0, count, _DRAWN):
        places = random.integers(total, size=min(_DRAWN, count - done))
        order, found, first = np.argsort(places), [], 0
        places = places[order]
        for handles, make in stream():
            low, high = places.searchsorted([first, first + len(handles)])
            if high > low:
                found.append(make(handles[places[low:high] - first]))
            first += len(handles)
            context.report(_TASK, depth, done + int(high), count)
        yield np.concatenate(found)[np.argsort(order)]


def _codes_tell(table: Table, depth: int | None) -> bool:
    """Whether each entry stands for one state, and says if that lies at `depth`."""
    reduced = isinstance(table._numbering, ReducedLayout | SortedClasses)
    return not reduced and (depth is None or table._encoding.name == "exact")


def _whole_numbering(table: Table) -> Numbering:
    numbering = table._numbering
    return numbering.layout if isinstance(numbering, ReducedLayout) else numbering


def _rejection_pays(table: Table, depth: int | None, total: int, count: int) -> bool:
    """Whether trying random indices is quicker than the stream, for `count` of `total` states."""
    puzzle, numbering = as_data(table._puzzle), _whole_numbering(table)
    tries = numbering.size / total
    if _codes_tell(table, depth):
        # Whatever the count, so that a seed begins with the same states.
        return tries <= _FEW_TRIES + numbering.size / (_DRAWN * _RANDOM_READ)
    if not (puzzle and isinstance(numbering, Layout)) or puzzle.forbidden or puzzle.excluded:
        return False
    look_ups = 1 if table._encoding.name == "exact" else len(table.counts) * len(puzzle.moves) / 4
    sweep = machine.NUMBA_LOAD + Dense.numbered(puzzle, numbering).seconds
    return count * tries * look_ups * machine.BATCH_LOOK_UP < sweep


def _by_rejection(
    table: Table, depth: int | None, count: int, random: Generator, context: Context
) -> Iterator[Array]:
    numbering, left = _whole_numbering(table), count
    while left:
        indices = random.integers(numbering.size, size=_MADE)
        if _codes_tell(table, depth):
            codes = fields.read_entries(table._payload.data, table._encoding.least, indices)
            states = _made(table._puzzle, numbering, indices[_wanted(codes, depth)][:left])
        else:
            states = _made(table._puzzle, numbering, indices)
            states = states[_wanted(batches.distances(table, context, states) + 1, depth)][:left]
        left -= len(states)
        yield states
        context.report(_TASK, depth, count - left, count)


def _wanted(codes: Array, depth: int | None) -> Array:
    wanted: Array = codes > 0 if depth is None else codes == depth + 1
    return wanted


def _made(puzzle: Puzzle[Any], numbering: Numbering, indices: Array) -> Array:
    """The states at some indices."""
    if isinstance(numbering, Layout):
        return unranked(numbering, indices)
    if isinstance(numbering, Sorted):
        return key_arrays.unpacked(numbering.key, key_arrays.stored(numbering)[indices])
    states = map(numbering.state, indices.tolist())
    if data := as_data(puzzle):
        return np.array(list(states), np.uint16).reshape(-1, data.pieces.slots)
    return np.fromiter(states, object)


def _stream(table: Table, depth: int | None, context: Context) -> Callable[[], Iterator[Batch]]:
    """A function that gives the states at `depth`, or at any, in the same order each time."""
    numbering = table._numbering
    if isinstance(numbering, SortedClasses):
        most, make = _EXPANDED // numbering.views, partial(key_arrays.unpacked, numbering.key)
        return lambda: (
            Batch(key_arrays.members(numbering, indices[part.start : part.stop]), make)
            for indices in _indices_at(table, depth)
            for part in slices(len(indices), most)
        )
    if _codes_tell(table, depth):
        make = partial(_made, table._puzzle, numbering)
        return lambda: (Batch(indices, make) for indices in _indices_at(table, depth))
    return _swept_again(table, depth, context)


def _indices_at(table: Table, depth: int | None) -> Iterator[Array]:
    """The indices of the entries with the exact code of `depth`, or with any, in order."""
    data, width = table._payload.data, table._encoding.least
    for part in slices(table._numbering.size, _SCANNED):
        if width % 8 == 0 and width != 24:
            codes = np.frombuffer(data, f"<u{width // 8}", len(part), part.start * width // 8)
        else:
            codes = fields.read_entries(data, width, np.arange(part.start, part.stop))
        yield np.flatnonzero(_wanted(codes, depth)) + part.start


def _swept_again(
    table: Table, depth: int | None, context: Context
) -> Callable[[], Iterator[Batch]]:
    """The stream of a new sweep, where the codes are mod 3 or the table is reduced.

    That is quicker than walking downhill from each state, or undoing each symmetry in Python.
    """
    puzzle = as_data(table._puzzle)
    assert puzzle and depth is not None

    def fits(option: Form) -> bool:
        return option.memory(table=False) <= context.memory

    numbering = plan(puzzle) if isinstance(table._numbering, ReducedLayout) else table._numbering
    whole = Dense.numbered(puzzle, numbering)
    form = whole if fits(whole) else choose_builder.reduced(whole, fits, context)
    context.require(form.memory(table=False), "listing a depth of this table")
    with jit.running(context):
        from permsearch.tables.bitmaps.sweep import Sweep

        levels.deepen(sweep := Sweep(form, context, "listing states"), depth)
    space = sweep.space

    def stream() -> Iterator[Batch]:
        if form is whole:
            make = partial(_made, table._puzzle, space.table_numbering)
            for indices in space.gained_arrays(sweep.before, sweep.after, _SCANNED // 64):
                yield Batch(indices, make)
            return
        states = space.states(sweep.deepest())
        while some := list(islice(states, _MADE)):
            yield Batch(np.array(some, np.uint16))

    return stream
