"""A table of the last moves of first phases, which a search would find again and again.

Near the subgroup a path hardly branches, so each of its last moves costs a whole node. On the cube
the last four are three fifths of the search, and there are only some 20,000 such endings.
"""

from collections.abc import Iterator

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.move_pruning import move_pruning
from permsearch.solving.quick.phases.arrays import BUCKETS, Endings
from permsearch.tables.numbering.compiling import backward_steps, step_batch

_LONGEST = 8  # where there are few moves, and so few endings
_MOST_SLOTS = 600_000  # endings of one length times slots: some tens of ms to list


def all_endings(puzzle: PermutationPuzzle, merged: Array, context: Context) -> Iterator[Endings]:
    """Those of each length from 0, for a first phase. None passes through its goal.

    `merged` [slot, value] turns a value of the whole puzzle into one of `puzzle`.
    """
    steps, may_follow = backward_steps(puzzle), _may_follow(puzzle, context)
    shape = puzzle.pieces.slots, puzzle.pieces.value_count
    keys = np.random.default_rng(0).integers(1 << 63, size=shape)
    slots, slot_keys = np.arange(len(keys)), np.take_along_axis(keys, merged, axis=1)
    states, cases = np.array([puzzle.home], np.uint16), np.zeros((1, 0), np.int32)
    for length in range(_LONGEST + 1):
        found = np.bitwise_xor.reduce(keys[slots, states], axis=1)
        order = np.argsort(found % BUCKETS, kind="stable")
        first = np.searchsorted(found[order] % BUCKETS, np.arange(BUCKETS + 1)).astype(np.int32)
        yield Endings(slot_keys, first, found[order], cases[order], may_follow)
        allowed = may_follow[:, cases[:, 0]] if length else np.ones((len(may_follow), 1))
        if np.count_nonzero(allowed) * len(slots) > _MOST_SLOTS:
            return
        before, rows = allowed.nonzero()
        parts = (states[rows[before == case]] for case in range(len(allowed)))
        states = np.vstack([step_batch(steps, case, part)[1] for case, part in enumerate(parts)])
        cases = np.column_stack([before.astype(np.int32), cases[rows]])
        outside = (states != puzzle.home).any(axis=1)
        states, cases = states[outside], cases[outside]


def _may_follow(puzzle: PermutationPuzzle, context: Context) -> Array:
    """[case, next case]: whether move pruning keeps that pair."""
    first, arcs = move_pruning(puzzle, context).automaton
    table = np.zeros((len(puzzle.cases),) * 2, np.uint8)
    for case, history in arcs[first[0] : first[1]]:
        table[case, arcs[first[history] : first[history + 1], 0]] = 1
    return table
