"""Making whole first phases of the beginnings that IDA* has listed. It is this loop:

    for position, beginning in beginnings:
        for ending in endings[coset(beginning(position))]:
            for twin in twins(position):
                batch.append((beginning + ending)(twin))

Twins are positions whose tails differ so little that they have the same first phases.
"""

from permsearch.jit.arrays import Ints1, Ints2, Longs1, Longs2, Shorts1, Steps
from permsearch.jit.options import Typed, inlined
from permsearch.jit.stepping import step
from permsearch.solving.quick.phases.arrays import (
    BUCKETS,
    COST,
    MOVES,
    PATH_LENGTH,
    TOTAL_LENGTH,
    VIEW,
    Batch,
    Endings,
    Positions,
    Twins,
)


@inlined
def _play(steps: Steps, positions: Positions, beginnings: Ints2, row: int, batch: Batch) -> None:
    """Put the states along a beginning into the trail, which holds those of the row before."""
    columns, shared = beginnings.shape[1], 0
    while row and shared < columns and beginnings[row, shared] == beginnings[row - 1, shared]:
        shared += 1
    if not shared:
        for slot in range(batch.trail.shape[1]):
            batch.trail[0, slot] = positions.states[beginnings[row, 0], slot]
    for move in range(max(shared, 1), columns):
        step(steps, beginnings[row, move], batch.trail[move - 1], batch.trail[move])


@inlined
def _describe(row: Longs1, beginning: Ints1, ending: Ints1, tail: Ints1) -> None:
    """Write the lengths and cases of a path into its `row` of a batch."""
    begun = len(beginning) - 1
    row[PATH_LENGTH] = length = begun + len(ending)
    row[TOTAL_LENGTH] = length + len(tail)
    for move in range(begun):
        row[MOVES + move] = beginning[move + 1]
    for move in range(len(ending)):
        row[MOVES + begun + move] = ending[move]
    for move in range(len(tail)):
        row[MOVES + length + move] = tail[move]


@inlined
def _translate(values: Shorts1, state: Shorts1, end: Shorts1) -> None:
    """Write into `end` what `values` [(slot, value)] make of `state`."""
    stride = len(values) // len(state)
    for slot in range(len(state)):
        end[slot] = values[slot * stride + state[slot]]


@inlined
def _append(
    positions: Positions, twins: Twins, costs: Longs2, beginning: Ints1, ending: Ints1, batch: Batch
) -> None:
    """Add the path that the trail holds to the batch, once for each twin of its tail."""
    view, tail = positions.views[beginning[0]], positions.tails[beginning[0]]
    length = len(beginning) - 1 + len(ending)
    twin = tail[0] if len(tail) else len(twins.following) - 1
    while twin >= 0:
        row = batch.rows[batch.filled[0]]
        _describe(row, beginning, ending, tail)
        if len(tail):
            row[MOVES + length] = twin
        row[VIEW], row[COST] = view, 0
        for move in range(row[TOTAL_LENGTH]):
            row[COST] += costs[view, row[MOVES + move]]
        _translate(twins.values[twin], batch.trail[length], batch.ends[batch.filled[0]])
        batch.filled[0] += 1
        twin = twins.following[twin]


@Typed
def complete(
    steps: Steps,
    positions: Positions,
    twins: Twins,
    endings: Endings,
    costs: Longs2,
    beginnings: Ints2,
    batch: Batch,
    wanted: int,
) -> int:
    """Add paths to `batch` until it holds those `wanted`, and return how many beginnings that took.

    `beginnings` is [beginning, (position, case, case, ...)], and `costs` is [view, case]. The batch
    must have room beyond `wanted` for all the paths of one beginning.
    """
    begun, trail = beginnings.shape[1] - 1, batch.trail
    for row in range(len(beginnings)):
        _play(steps, positions, beginnings, row, batch)
        key = 0
        for slot in range(trail.shape[1]):
            key ^= endings.slot_keys[slot, trail[begun, slot]]
        bucket = key & BUCKETS - 1
        for number in range(endings.first[bucket], endings.first[bucket + 1]):
            ending = endings.cases[number]
            if endings.keys[number] != key:
                continue
            if begun and len(ending) and not endings.may_follow[beginnings[row, begun], ending[0]]:
                continue
            for move in range(len(ending)):
                step(steps, ending[move], trail[begun + move], trail[begun + move + 1])
            _append(positions, twins, costs, beginnings[row], ending, batch)
        if batch.filled[0] >= wanted:
            return row + 1
    return len(beginnings)
