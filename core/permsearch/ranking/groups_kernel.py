"""Ranking the elements of a group in batches. ranking/groups.py holds the reference.

`rows` and `ranks` are as in ranks_kernel.py.
"""

from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.options import inlined, kernel


class Transversals(NamedTuple):
    """A stabiliser chain whose base is in slot order."""

    start: Array  # (degree,): the state that the identity stands for, a permutation
    base: Array  # (levels,): ascending
    bounds: Array  # (levels + 1,): the rows of `representatives` that belong to each level
    representatives: Array  # (bounds[-1], degree)


@inlined
def _descend(row: Array, representative: Array, first: int, scratch: Array) -> None:
    """Permute `row`. The representative fixes every slot before `first`."""
    for slot in range(first, len(row)):
        scratch[slot] = row[representative[slot]]
    for slot in range(first, len(row)):
        row[slot] = scratch[slot]


@kernel
def rank_elements(rows: Array, chain: Transversals, ranks: Array) -> int:
    """Rank each row by sifting. Returns the first that is outside the group, or -1."""
    start, base, bounds, representatives = chain
    row, scratch = start.copy(), start.copy()
    for state in range(len(rows)):
        for slot in range(len(row)):
            row[slot] = start[slot]
        rank = np.uint64(0)
        for level, point in enumerate(base):
            chosen, smaller = bounds[level], 0
            for choice in range(bounds[level], bounds[level + 1]):
                entry = row[representatives[choice, point]]
                smaller += entry < rows[state, point]
                if entry == rows[state, point]:
                    chosen = choice
            rank = rank * np.uint64(bounds[level + 1] - bounds[level]) + np.uint64(smaller)
            _descend(row, representatives[chosen], point, scratch)
        for slot in range(len(row)):
            if row[slot] != rows[state, slot]:
                return state
        ranks[state] = rank
    return -1


@kernel
def unrank_elements(ranks: Array, chain: Transversals, rows: Array) -> None:
    """Entries are below the degree, so one pass over a table by entry sorts a level's choices."""
    start, base, bounds, representatives = chain
    scratch, digits = start.copy(), base.copy()
    for state in range(len(rows)):
        rank, row = ranks[state], rows[state]
        for level in range(len(base) - 1, -1, -1):
            radix = np.uint64(bounds[level + 1] - bounds[level])
            digits[level] = rank % radix
            rank //= radix
        for slot in range(len(row)):
            row[slot] = start[slot]
        for level, point in enumerate(base):
            for entry in range(len(row)):
                scratch[entry] = -1
            for choice in range(bounds[level], bounds[level + 1]):
                scratch[row[representatives[choice, point]]] = choice
            entry, skipped = -1, -1
            while skipped < digits[level]:
                entry += 1
                skipped += scratch[entry] >= 0
            _descend(row, representatives[scratch[entry]], point, scratch)
