"""Maps of a block, as the arrays that kernels take. Needs no Numba."""

from typing import NamedTuple

from permsearch.jit.arrays import Shorts2


class AxisMaps(NamedTuple):
    """Permutations of one axis of a block: value v goes to `second[row][first[another row][v]]`."""

    first: Shorts2  # [row, value] -> value
    second: Shorts2


class BlockMaps(NamedTuple):
    """How a move and then a symmetry rearrange the inside of a block, and how to undo that."""

    bits: AxisMaps
    words: AxisMaps
    bits_undone: AxisMaps  # the same rows, each inverted
    words_undone: AxisMaps
