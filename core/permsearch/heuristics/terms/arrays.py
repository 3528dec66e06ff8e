"""The arrays of the searches that a sum of terms guides. Needs no Numba."""

from typing import Annotated, NamedTuple

import numpy as np

from permsearch.jit.arrays import (
    Array,
    Bytes1,
    Ints1,
    Ints2,
    Longs1,
    Longs2,
    Shorts1,
    Shorts2,
    Steps,
    record,
)

#: One term of what a case adds to the sum, read from the state before it:
#: `entries[offset + state[high] * stride + state[low]]`. The stride of a single slot's term is 0.
TERM = record(offset=np.int32, stride=np.uint16, high=np.uint16, low=np.uint16)


class CompiledTerms(NamedTuple):
    """A sum of terms, as what each case adds to it. Case `c` has at least one term.

    The heuristic is `excess * multiplier / divisor`, rounded up, where `excess` is the sum less
    the most that it can be at a goal.
    """

    first: Ints1  # [case + 1]
    terms: Annotated[Array, TERM, 1]
    entries: Ints1
    multiplier: int
    divisor: int


#: The first test of a case's guard, which most cases fail: `TermRules.passes[row + state[slot]]`.
GATE = record(row=np.int32, slot=np.int32)


class TermRules(NamedTuple):
    """A puzzle's moves and goals."""

    steps: Steps
    gates: Annotated[Array, GATE, 1]  # [case]
    passes: Bytes1
    costs: Longs1  # [case]
    goals: Ints2  # [goal, slot], with -1 where a slot does not matter
    wrong: int  # how many slots may differ from a goal


#: The quick test of a child, for one arc of the move pruning automaton. It reads only the first
#: TERM of the arc's case, and assumes the best of the others: `rest` is the least that they and the
#: move's cost take from the slack (see `term_deepening`). The arcs from `run` up to this one differ
#: only in `low`, so they share one row of `entries`.
SCREEN = record(
    rest=np.int64, offset=np.int32, run=np.int32, stride=np.uint16, high=np.uint16, low=np.uint16
)
#: What it takes to make a child that has passed its SCREEN: its `case`, the rows of its other terms
#: and of `Steps.changes`, and the arcs that may follow. Their guards need a test only if it is
#: `guarded`. `assumed` is what the SCREEN took the other terms to add.
ARC = record(
    cost=np.int64,
    assumed=np.int64,
    case=np.int32,
    first_term=np.int32,
    end_term=np.int32,
    first_change=np.int32,
    end_change=np.int32,
    first_arc=np.int32,
    end_arc=np.int32,
    guarded=np.int32,
)
MOVED = record(slot=np.uint16, source=np.uint16)


class Screens(NamedTuple):
    """What rules out most children with one look-up. The last arc leads to the root."""

    screens: Annotated[Array, SCREEN, 1]  # [arc]
    arcs: Annotated[Array, ARC, 1]
    entries: Longs1  # those of the terms, times their multiplier
    undoing: Ints1  # [case + 1]: the case that undoes it, or -1
    moved: Annotated[Array, MOVED, 1]  # the rows of `Steps.changes`, or none if any twists


#: A node on the path: the case that led to it, and the cost that may still be spent.
LEVEL = record(budget=np.int64, case=np.int64)
#: A child that has passed its screen with some `slack` to spare, and is yet to be made.
BRANCH = record(slack=np.int64, arc=np.int32, depth=np.int32)
#: A pass has `waiting` branches. `solved` is the depth of the goal that it met, or 0, and
#: `overshoot` the least by which a child has exceeded the bound, times the divisor.
PASS = record(
    waiting=np.int64, solved=np.int64, overshoot=np.int64, expanded=np.int64, generated=np.int64
)


class Path(NamedTuple):
    """A depth-first search in progress."""

    progress: Annotated[Array, PASS, 1]  # one element
    states: Shorts2  # [depth, slot], padded to whole vectors
    levels: Annotated[Array, LEVEL, 1]  # [depth]
    branches: Annotated[Array, BRANCH, 1]  # a stack


#: The cheapest known way to a state: from `parent`, by `case`. `excess` is as in `CompiledTerms`.
#: Under a heuristic that is no sum of terms, best-first search keeps the estimate itself there.
NODE = record(cost=np.int64, excess=np.int64, parent=np.int32, case=np.int32)
#: Where a slot's value lies in a key.
FIELD = record(mask=np.int64, word=np.int32, shift=np.int32)


class Store(NamedTuple):
    """The states that a search remembers, as in `keys`. Rows past those `used` are for children."""

    used: Longs1  # one element
    keys: Longs2  # [node, word]
    cells: Longs1  # the hash table
    nodes: Annotated[Array, NODE, 1]
    fields: Annotated[Array, FIELD, 1]  # [slot]
    state: Shorts1  # [slot]: the node that is being expanded, unpacked


#: An entry of the open list. The lowest key comes first. Then comes the highest cost if that is
#: part of the key, and else the lowest; and then the oldest.
ENTRY = record(key=np.float64, cost=np.int64, age=np.int32, node=np.int32)
#: The settings and progress of a best-first search whose key is `g * cost_weight + h * weight`.
FRONTIER = record(
    cost_weight=np.float64,  # 1, or 0 for a greedy search, which never reopens a state
    weight=np.float64,
    highest_key=np.float64,  # the most that the least key of all open nodes has been
    limit=np.int64,  # a node whose g + h is over this is dropped
    least_cut=np.int64,  # the least g + h of those dropped
    batch=np.int64,  # unless 0: expand so many nodes, and let the caller estimate their children
    queued=np.int64,  # the entries in use in `heap`
    age=np.int64,  # how many entries have ever been queued
    fresh=np.int64,  # the entries in use in `fresh`
    goal=np.int64,  # the node of the goal that was met, or -1
    expanded=np.int64,
    generated=np.int64,
)


class Frontier(NamedTuple):
    """The open list of a best-first search."""

    progress: Annotated[Array, FRONTIER, 1]  # one element
    heap: Annotated[Array, ENTRY, 1]
    fresh: Annotated[Array, ENTRY, 1]  # nodes that are new or newly cheaper, and not yet queued
    cases: Ints1  # those that are legal at the node that is being expanded


#: A child that a beam may keep. It has no key yet. `total` is its g + h.
CANDIDATE = record(total=np.int64, excess=np.int64, parent=np.int32, case=np.int32)
Candidates = Annotated[Array, CANDIDATE, 1]
