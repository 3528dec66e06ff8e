"""Reading pattern databases in a kernel: the steps that IDA* shares, and one state's bound."""

from permsearch.heuristics.patterns.arrays import Reader
from permsearch.jit.arrays import AXIS_BITS, Longs1, LookUps
from permsearch.jit.intrinsics import (
    LANES,
    add_lanes,
    copy_lanes,
    element,
    prefetch,
    prefetch_address,
    read_address,
)
from permsearch.jit.options import inlined


@inlined
def locate_reduced(tables: LookUps, number: int, positions: Longs1, alive: int) -> None:
    """Turn each (block, word, bit) in `positions` into the place of its class's entry, and start to
    fetch that. `tables/reduced/block_classes.py` has the numbering.
    """
    look_up, mask = tables.look_ups[number], (1 << AXIS_BITS) - 1
    codes, routes = tables.codes[look_up.first_code :], tables.routes[look_up.first_route :]
    bits, words, shift, maps = look_up.bits, look_up.words, look_up.shift, tables.maps
    address, width = look_up.address, look_up.width
    for place in range(alive):
        prefetch(codes, positions[place] >> 2 * AXIS_BITS)
    for place in range(alive):
        digits = positions[place]
        code = codes[digits >> 2 * AXIS_BITS]
        route = 4 * (code & (1 << shift) - 1)
        bit = maps[element(routes, route) + (digits & mask)]
        bit = maps[element(routes, route + 1) + bit]
        word = maps[element(routes, route + 2) + (digits >> AXIS_BITS & mask)]
        word = maps[element(routes, route + 3) + word]
        positions[place] = (((code >> shift) * words + word) * bits + bit) * width
    for place in range(alive):
        prefetch_address(address + (positions[place] >> 3))


@inlined
def bound_at(tables: LookUps, number: int, position: int) -> int:
    """What the entry that begins at the bit `position` proves."""
    look_up = tables.look_ups[number]
    code = read_address(look_up.address + (position >> 3)) >> (position & 7)
    return int(tables.bounds[look_up.first_bound + (code & (1 << look_up.width) - 1)])


@inlined
def _read(reader: Reader, number: int) -> int:
    """The bound of one look-up, from `reader.sums`."""
    tables, index = reader.tables, 0
    look_up = tables.look_ups[number]
    for lane in range(look_up.first_lane, look_up.end_lane):
        index += tables.field_tables[tables.field_starts[lane] + reader.sums[lane]]
    if not look_up.bits:
        return bound_at(tables, number, min(index, look_up.last_index) * look_up.width)
    reader.position[0] = index
    locate_reduced(tables, number, reader.position, 1)
    return bound_at(tables, number, reader.position[0])


@inlined
def bound_of(reader: Reader) -> int:
    """What `DatabaseHeuristic` makes of `reader.state`, in moves."""
    tables, state, lanes, best = reader.tables, reader.state, len(reader.sums), 0
    for lane in range(0, lanes, LANES):
        copy_lanes(reader.sums, lane, reader.weights, state[0] * lanes + lane)
        for slot in range(1, len(state)):
            weight = (slot * tables.values + state[slot]) * lanes + lane
            add_lanes(reader.sums, lane, reader.weights, weight)
    attaining = 0  # as bits, the stages whose sum is the best so far
    for number in range(len(tables.stages)):
        stage, total = tables.stages[number], 0
        for look_up in range(stage.first, stage.end):
            total += _read(reader, look_up)
        if total >= best:
            attaining, best = attaining * (total == best) | 1 << number, total
        if best and stage.family and attaining & stage.family == stage.family:
            attaining, best = 0, best + 1
    return best
