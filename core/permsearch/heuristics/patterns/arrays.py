"""What kernels need to read pattern databases, beside `LookUps`. Needs no Numba."""

from typing import NamedTuple, Self

import numpy as np

from permsearch.jit.arrays import LOOK_UP, STAGE, CompiledDatabases, Longs1, LookUps, Shorts1

#: A move changes only one table of a sum. So in IDA* each has a *memo*: the lane after its fields,
#: which a child inherits with its other sums. It holds KNOWN + the bound, and moving a piece of
#: that table adds STALE. A root's is 0, so a memo is current only if its top two bits are KNOWN's.
KNOWN, STALE = 1 << 14, 1 << 15

_SHORTS, _INTS, _LONGS = np.zeros(0, np.uint16), np.zeros(0, np.int32), np.zeros(0, np.int64)
_NO_TABLES = LookUps(
    first_change=_INTS,
    sources=_INTS,
    deltas=_SHORTS.reshape(0, 0),
    values=0,
    field_steps=_LONGS,
    field_starts=_LONGS,
    field_tables=_LONGS,
    look_ups=np.zeros(0, LOOK_UP),
    bounds=_INTS,
    stages=np.zeros(0, STAGE),
    unchanged=_INTS,
    codes=np.zeros(0, np.uint32),
    routes=_INTS.reshape(0, 0),
    maps=_SHORTS,
)


class Reader(NamedTuple):
    """Databases, with room for one thread to look up one state at a time."""

    tables: LookUps
    weights: Shorts1  # [slot, value, lane], flattened
    state: Shorts1  # [slot]
    sums: Shorts1  # [lane]
    position: Longs1  # one element

    @classmethod
    def of(cls, databases: CompiledDatabases | None) -> Self:
        """With no `databases`, it has no stages."""
        if databases is None:
            return cls(_NO_TABLES, _SHORTS, _SHORTS, _SHORTS, _LONGS)
        slots, _, lanes = databases.weights.shape
        room = np.zeros(slots, np.uint16), np.zeros(lanes, np.uint16), np.zeros(1, np.int64)
        return cls(databases.tables, databases.weights.ravel(), *room)
