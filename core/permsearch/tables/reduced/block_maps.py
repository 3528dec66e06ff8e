"""What a move and then a symmetry do to the inside of a block, as two small tables for each axis.

Let T be the two together, and k what T makes of the block's first state, whose low digits are 0.

| the axis | T(v) is | the first table | the second |
| --- | --- | --- | --- |
| the same in every block | symmetry(move(v)) | by case | by symmetry |
| twists that depend on the block | T's linear part of v, plus k | by case and symmetry | by k |
| an order | v with its members renamed, and then permuted as k is | by symmetry | by k |
| an order group's twists | v permuted as the order says, plus k | by sign and permutation | by k |
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.tables.numbering.choose_layout import Shape, moving_parts
from permsearch.tables.numbering.compiling import orders
from permsearch.tables.reduced.arrays import AxisMaps

if TYPE_CHECKING:
    from permsearch.tables.reduced.choose_reduction import Coordinate, Reduction


class Transition(NamedTuple):
    """An array of T's: the case and the symmetry of each, and its k on this axis and the other."""

    case: Array
    symmetry: Array
    own: Array
    other: Array


class AxisAction(NamedTuple):
    """The tables of one axis, and the function that finds the two rows for each T."""

    maps: AxisMaps
    rows: Callable[[Transition], tuple[Array, Array]]


def axis_action(reduction: Reduction, axis: Coordinate, moved: Array, seen: Array) -> AxisAction:
    """`moved[case, v]` and `seen[symmetry, v]` are the images of the axis in any one block."""
    shape = moving_parts(reduction.puzzle)[axis.part]
    if axis.kind == "order":
        return _order(_renamed(reduction, axis))
    if axis.kind == "group twist":
        return _group_twists(reduction, shape, axis)
    if axis not in reduction.varying:
        return _action(moved, seen, lambda each: (each.case, each.symmetry))
    sums = _sums(shape.modulus, axis.size)
    both = seen[:, moved].transpose(1, 0, 2).reshape(-1, axis.size)
    linear = sums[sums.argmin(axis=1)[both[:, :1]], both]  # less what becomes of 0
    return _action(linear, sums, lambda each: (each.case * len(seen) + each.symmetry, each.own))


def _action(
    first: Array, second: Array, rows: Callable[[Transition], tuple[Array, Array]]
) -> AxisAction:
    return AxisAction(
        AxisMaps(*(np.ascontiguousarray(t, np.uint16) for t in (first, second))), rows
    )


def undone(maps: AxisMaps) -> AxisMaps:
    """Every row inverted."""
    inverses = AxisMaps(*map(np.empty_like, maps))
    for table, inverse in zip(maps, inverses, strict=True):
        np.put_along_axis(inverse, table, np.arange(table.shape[1], dtype=np.uint16), axis=1)
    return inverses


def _sums(modulus: int, size: int) -> Array:
    """[a, b]: their sum digit by digit, with no carry."""
    digit = np.arange(modulus, dtype=np.uint16)
    one = sums = (digit[:, None] + digit) % np.uint16(modulus)
    while len(sums) < size:
        longer = one[:, None, :, None] * np.uint16(len(sums)) + sums[None, :, None, :]
        sums = longer.reshape(modulus * len(sums), -1)
    return sums


def _renamed(reduction: Reduction, axis: Coordinate) -> Array:
    """[symmetry, member] -> member, in an order group."""
    return np.searchsorted(axis.labels, reduction.member_images(axis))


def _digits_of(renamed: Array, positions: Array) -> Array:
    digits: Array = (renamed[:, None] == positions).all(axis=2).argmax(axis=1)
    return digits


def _order(renamed: Array) -> AxisAction:
    positions, product = orders(renamed.shape[1])
    renaming = _digits_of(renamed, positions)
    conjugates = product[product[renaming], product.argmin(axis=1)[renaming, None]]
    return _action(conjugates, product, lambda each: (each.symmetry, each.own))


def _group_twists(reduction: Reduction, shape: Shape, axis: Coordinate) -> AxisAction:
    positions, product = orders(len(axis.labels))
    renaming = _digits_of(_renamed(reduction, axis), positions)
    modulus, value = shape.moduli[axis.labels[0]], axis.labels[0] * shape.radix
    steps = np.diff([view.values[shape.slots[0], value : value + 2] for view in reduction.views])
    mirrored = steps[:, 0] % modulus != 1
    twists = np.arange(axis.size) // modulus ** np.arange(len(axis.labels))[:, None] % modulus
    permuted = np.concatenate([modulus**positions @ (sign * twists % modulus) for sign in (1, -1)])

    def rows(each: Transition) -> tuple[Array, Array]:
        permutation = product[each.other, renaming[each.symmetry]]
        return mirrored[each.symmetry] * len(positions) + permutation, each.own

    return _action(permuted, _sums(modulus, axis.size), rows)
