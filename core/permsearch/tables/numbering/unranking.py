"""The states at many indices of a layout, in NumPy alone. `Layout.state` is the reference."""

from itertools import permutations
from math import comb

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.tables.numbering.choose_layout import MAX_SIZE
from permsearch.tables.numbering.layout import Layout, Part, PieceGroup


def unranked(layout: Layout, indices: Array) -> Array:
    """[index, slot]: the states."""
    columns = np.empty((layout.slots, len(indices)), np.uint16)
    for slot, value in layout.fixed:
        columns[slot] = value
    for part in layout.parts:
        values = np.zeros((0, len(indices)), np.uint16)
        for group in reversed(part.groups):
            values = _interleaved(values, _pieces(group, part.radix, indices), group, indices)
        if part.modulus > 1:
            values += _twists(part, indices)
        columns[list(part.slots)] = values
    return np.ascontiguousarray(columns.T)


def _digits(indices: Array, stride: int, base: int, count: int) -> Array:
    """[digit, index]: so many digits from the one with that stride up. Absent ones are 0."""
    digits = np.zeros((count, len(indices)), np.int64)
    rest = indices // (stride or 1)
    for place in range(count if stride else 0):
        higher = rest // base  # NumPy divides by a constant several times as fast as it takes `%`
        digits[place], rest = rest - higher * base, higher
    return digits


def _pieces(group: PieceGroup, radix: int, indices: Array) -> Array:
    """[piece, index]: the values of a group's pieces, in the order of their slots."""
    values = _digits(indices, group.twist, group.modulus, group.copies).astype(np.uint16)
    if not group.order:
        return values + np.uint16(group.labels[0] * radix)
    members = np.argsort(list(permutations(range(group.copies))))  # [order digit, position]
    labels = (np.array(group.labels, np.uint16) * np.uint16(radix))[members.T]
    (order,) = _digits(indices, group.order, len(members), 1)
    ordered: Array = values + labels.take(order, axis=1)
    return ordered


def _interleaved(later: Array, pieces: Array, group: PieceGroup, indices: Array) -> Array:
    """[position, index]: a group's `pieces` at its placement, among those of the `later` groups."""
    if not len(later):
        return pieces
    count = len(indices)
    (placement,) = _digits(indices, group.place, group.places, 1)
    both, left = np.concatenate([pieces, later]), np.full(count, group.copies)
    result, columns = np.empty_like(both), np.arange(count)
    for position in reversed(range(len(both))):
        # In colex order, so many placements of the pieces that are left lie wholly below here.
        below = [MAX_SIZE, *(min(comb(position, n + 1), MAX_SIZE) for n in range(group.copies))]
        skipped = np.array(below).take(left)
        here = skipped <= placement
        placement -= skipped * here
        left -= here
        rows = left + ~here * (group.copies + position - 2 * left)
        result[position] = both.take(rows * count + columns)
    return result


def _twists(part: Part, indices: Array) -> Array:
    """[position, index], where all the pieces of a part twist alike."""
    twists = _digits(indices, part.twist, part.modulus, len(part.slots))
    if part.twist_sum >= 0:
        twists[-1] = (part.twist_sum - twists[:-1].sum(axis=0)) % part.modulus
    return twists.astype(np.uint16)
