"""One level of a search whose states are numbered by their two halves.

Bitmaps are in blocks of 64 elements. Each thread marks all the neighbours that it finds in a bitmap
of its own, and `collect` then adds those to the level. That took two thirds of the time of testing
each neighbour and marking the new ones in a shared bitmap, which needs atomic writes.
"""

from typing import NamedTuple

from permsearch.jit.arrays import Bytes1, Bytes2, Ints1, Longs1, Longs2, Longs3
from permsearch.jit.intrinsics import lowest_bit, popcount, prefetch
from permsearch.jit.options import Typed, inlined, vectorised

HIGH = 32  # a state's key is the code of its high half, so many bits above that of its low half
WAITING = 512  # neighbours that are marked together, so that their cache misses overlap


class HalfTables(NamedTuple):
    """A state's index is `starts[high] + ranks[low]`, for the codes of its halves."""

    starts: Longs1  # [high + 1]
    ranks: Ints1  # [low]
    first_rows: Longs1  # [high]: the rows of `from_low` that complete it follow from here, by rank
    # What a half adds to the key of the state's neighbour. The sum is negative if a guard fails.
    from_high: Longs2  # [high, case]
    from_low: Longs2  # [row, case]


@inlined
def _mark(marks: Longs1, touched: Bytes1, found: Longs1, count: int) -> None:
    for place in range(count):  # writes to one element wait for each other, and would not overlap
        prefetch(marks, found[place] >> 6)
    for place in range(count):
        index = found[place]
        marks[index >> 6] |= 1 << (index & 63)
    for place in range(count if len(touched) else 0):
        touched[found[place] >> 12] = 1


@Typed
def push_halves(
    tables: HalfTables,
    seen: Longs1,
    earlier: Longs1,
    fresh: Bytes1,
    first: int,
    end: int,
    high: int,
    marks: Longs1,
    touched: Bytes1,
    found: Longs1,
) -> None:
    """Mark the neighbours of the frontier, `seen & ~earlier`, of the `fresh` blocks in `first:end`.

    `high` is the high half of the first of their states. Blocks that get a mark are `touched`,
    unless that is empty. `found` has room for WAITING neighbours and those of one more state.
    """
    starts, count = tables.starts, 0
    for block in range(first, end):
        elements = 0  # as bits, those with a frontier: a test of each could not be predicted
        for place in range(64 * fresh[block]):
            elements |= int(seen[64 * block + place] != earlier[64 * block + place]) << place
        while elements:
            element = 64 * block + lowest_bit(elements)
            elements &= elements - 1
            frontier = seen[element] & ~earlier[element]
            while frontier:
                index = 64 * element + lowest_bit(frontier)
                frontier &= frontier - 1
                while starts[high + 1] <= index:
                    high += 1
                row = tables.first_rows[high] + index - starts[high]
                for case in range(tables.from_low.shape[1]):
                    key = tables.from_high[high, case] + tables.from_low[row, case]
                    if key >= 0:
                        found[count] = starts[key >> HIGH] + tables.ranks[key & (1 << HIGH) - 1]
                        count += 1
                if count >= WAITING:
                    _mark(marks, touched, found, count)
                    count = 0
    _mark(marks, touched, found, count)


@vectorised
def collect(
    marks: Longs3,
    touched: Bytes2,
    seen: Longs2,
    fresh: Bytes1,
    target: Longs2,
    filled: Ints1,
    first: int,
    end: int,
) -> None:
    """Make the blocks `first:end` of `target` hold `seen` and all marks, and clear the marks.

    `marks` is [thread, block, element]. `target` lacks states of `seen` only in `fresh` blocks.
    """
    for block in range(first, end):
        row, grew = target[block], False
        if fresh[block]:
            for element in range(64):
                row[element] = seen[block, element]
        for thread in range(len(marks)):
            if touched[thread, block]:
                touched[thread, block], grew = 0, True
                for element in range(64):
                    row[element] |= marks[thread, block, element]
                    marks[thread, block, element] = 0
        if grew:
            count = 0
            for element in range(64):
                count += popcount(row[element])
            filled[block] = count
