"""The arrays that kernels take, and the bundles in which they travel. Needs no Numba.

An alias names an element type and a number of dimensions, and gives a kernel its signature.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bytes1 = Annotated[NDArray[np.uint8], "uint8", 1]
Bytes2 = Annotated[NDArray[np.uint8], "uint8", 2]
Shorts1 = Annotated[NDArray[np.uint16], "uint16", 1]
Shorts2 = Annotated[NDArray[np.uint16], "uint16", 2]
Ints1 = Annotated[NDArray[np.int32], "int32", 1]
Ints2 = Annotated[NDArray[np.int32], "int32", 2]
Ints3 = Annotated[NDArray[np.int32], "int32", 3]
Longs1 = Annotated[NDArray[np.int64], "int64", 1]
Longs2 = Annotated[NDArray[np.int64], "int64", 2]
ReadLongs2 = Annotated[NDArray[np.int64], "int64", 2, "readonly"]


class Steps(NamedTuple):
    """The cases of all moves, in move order. Case `c` owns the rows `first[c]:first[c + 1]`."""

    move_of: Ints1  # [case]
    first_change: Ints1  # [case + 1]
    changes: Ints2  # [row, (slot, source slot, row of `turned`)]
    turned: Shorts2  # [twist, value] -> value
    first_test: Ints1  # [case + 1]
    tests: Ints2  # [row, (slot, row of `allowed`)]
    allowed: Bytes2  # [set of labels, value] -> 0 or 1


class Digits(NamedTuple):
    """A layout, as `tables.layout` describes it."""

    template: Shorts1  # [slot]: the values of the slots that never change
    slots: Ints1  # part after part
    parts: Longs2  # [part, PART column]
    groups: Longs2  # [group, GROUP column], part after part
    labels: Ints1  # group after group
    kinds: Ints3  # [part, value, (group, member, twist)]
    binomials: Longs2  # [n, k]


FIRST_SLOT, END_SLOT, FIRST_GROUP, END_GROUP, RADIX, PART_MODULUS, PART_TWIST, TWIST_SUM = range(8)
COUNT, MEMBERS, MODULUS, PLACE, PLACES, ORDER, TWIST, FIRST_LABEL = range(8)


class Shuffles(NamedTuple):
    """How a move rearranges the inside of a block."""

    words: Ints2  # [row, word] -> source word
    controls: Bytes2  # [row, (target lane, source lane, 128 byte numbers and 128 bit masks)]
    lanes: int  # of 128 bits, in one word
    capacity: int  # the states in one block


class Packing(NamedTuple):
    """Where each slot's value lies in a key of 64-bit words, and what the cases do to a key."""

    word: Ints1  # [slot]
    shift: Ints1  # [slot]
    mask: Longs1  # [slot]
    kept: Longs2  # [case, word]: the bits that it leaves alone
    ends: Ints2  # [case, word]: the end of its changes to that word
    rows: Ints1  # [change]: where its run begins in `placed`
    placed: Longs1  # runs of: value -> that value twisted, and shifted into place


class LookUps(NamedTuple):
    """Pattern databases, as `heuristics.guide` arranges them. A lane holds one field's sum."""

    first_change: Ints1  # [case + 1]
    sources: Ints1  # [change]: the slot whose piece it moves
    deltas: Shorts2  # [vector of lanes, (change, value, lane)]: what that does to the sums
    values: int  # how many a slot can hold
    field_starts: Longs1  # [lane]: where its table begins in `field_tables`
    field_tables: Longs1
    reads: Longs2  # [look-up, READ column]
    bounds: Ints1  # code -> lower bound, one run for each database
    stages: Ints2  # [stage, STAGE column]: the look-ups of a stage add up
    unchanged: Ints1  # [case]: the stages, as bits, whose sums it cannot change


FIRST_LANE, END_LANE, ADDRESS, WIDTH, LAST_INDEX, FIRST_BOUND = range(6)
FIRST_READ, END_READ, VECTORS, REACH, FAMILY = range(5)


class Automaton(NamedTuple):
    """The cases worth trying after a given history. State 0 is the empty one."""

    first: Ints1  # [state + 1]
    arcs: Ints2  # [row, (case, next state)]


class Stack(NamedTuple):
    """A depth-first search in progress: for each depth, a batch of nodes."""

    states: Shorts2  # [depth * room + node, slot]
    sums: Shorts2  # [depth * room + node, lane]
    nodes: Ints2  # [depth * room + node, (parent, case, automaton state, tight stages)]
    cursors: Ints2  # [depth, (next node, end)]
    registers: Longs1  # [REGISTER]
    children: Ints2  # [child, (the same four, running sum)]
    child_sums: Shorts2  # [child, lane]
    live: Ints1  # the children that no stage has cut off yet
    positions: Longs2  # [look-up of a stage, live child]: bit positions


DEPTH, BOUND, BATCH, SPLIT, SHARES, SHARE, ORDINAL, EXPANDED, GENERATED, FOUND = range(10)
