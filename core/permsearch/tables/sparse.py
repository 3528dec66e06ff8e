"""Censuses and tables by packed keys."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve

from permsearch.model.context import Context
from permsearch.model.errors import LimitError
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.compiling import backward_steps
from permsearch.tables.encodings import PADDING
from permsearch.tables.engine import compiled
from permsearch.tables.keyset import KeySet

_TRIAL_BYTES = 64 << 20


def levels(puzzle: PermutationPuzzle, context: Context) -> Iterator[KeySet]:
    """One growing set of the states near the goals, yielded each time it gains a level."""
    found = KeySet(puzzle.pieces, backward_steps(puzzle), puzzle.goals, context)
    while found.levels[-1]:
        yield found
        for _ in found.deepen():
            context.report("counting states", len(found.levels) - 1, found.count)


def ends_soon(puzzle: PermutationPuzzle, context: Context) -> bool:
    """Whether all solvable states fit in a little memory."""
    limits = evolve(context.limits, memory=min(context.memory, _TRIAL_BYTES))
    try:
        with compiled(context):
            return all(levels(puzzle, Context(limits)))
    except LimitError:
        return False


def payload(found: KeySet, width: int, context: Context) -> memoryview:
    """Exact entries of `width` bits, a multiple of 8, and then the keys, both in key order."""
    keys = found.keys.view(f"V{found.key.length}").reshape(-1)
    context.require(found.memory + found.count * (found.key.length + 16), "the table")
    depths = np.repeat(np.arange(len(found.levels), dtype="<u4"), list(map(len, found.levels)))
    size = found.count * width // 8
    data = np.zeros(size + PADDING + keys.nbytes, np.uint8)
    entries = data[:size].reshape(found.count, -1)
    ordered = data[size + PADDING :].view(keys.dtype)
    # Sort one bucket of leading bytes at a time, so that no single call runs for long.
    leading, done = found.keys.view(">u2")[:, 0].astype(np.uint16), 0
    coarse = np.argsort(leading, kind="stable")
    for end in np.cumsum(np.bincount(leading)).tolist():
        if end > done:
            rows = coarse[done:end]
            rows = rows[np.argsort(keys[rows])]
            ordered[done:end] = keys[rows]
            entries[done:end] = (depths[rows] + 1).view(np.uint8).reshape(-1, 4)[:, : width // 8]
            done = end
            context.report("sorting the table", None, done, found.count)
    return data.data
