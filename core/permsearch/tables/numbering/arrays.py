"""A layout as the arrays that kernels take. Needs no Numba."""

from typing import NamedTuple

from permsearch.jit.arrays import Ints1, Ints3, Longs2, Shorts1


class Digits(NamedTuple):
    """The digits of an index, which `layout.py` explains."""

    template: Shorts1  # [slot]: the values of the slots that never change
    slots: Ints1  # part after part
    parts: Longs2  # [part, PART column]
    groups: Longs2  # [group, GROUP column], part after part
    labels: Ints1  # group after group
    kinds: Ints3  # [part, value, (group, member, twist)]
    binomials: Longs2  # [n, k]


# The columns of `Digits.parts`, and those of `Digits.groups`.
FIRST_SLOT, END_SLOT, FIRST_GROUP, END_GROUP, RADIX, PART_MODULUS, PART_TWIST, TWIST_SUM = range(8)
COUNT, MEMBERS, MODULUS, PLACE, PLACES, ORDER, TWIST, FIRST_LABEL = range(8)
