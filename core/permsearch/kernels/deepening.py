"""One pass of IDA* over pattern databases.

A look-up is a cache miss, and nearly every child fails one. So children are made in batches, and as
nothing but their field sums. Each stage works out all their addresses and prefetches them before it
reads any, so the misses overlap; only its survivors go on, and only the last ones get a state.
"""

from permsearch.kernels import arrays as at
from permsearch.kernels.arrays import Automaton, Ints2, LookUps, Shorts1, Stack, Steps
from permsearch.kernels.intrinsics import (
    LANES,
    add_lanes,
    copy_lanes,
    prefetch_address,
    read_address,
)
from permsearch.kernels.options import Typed, inlined
from permsearch.kernels.stepping import legal, step

_PARENT, _CASE, _HISTORY, _TIGHT, _SUM = range(5)


@inlined
def _list_children(
    steps: Steps, automaton: Automaton, tables: LookUps, stack: Stack, first: int, end: int
) -> int:
    """A stage is *tight* at a node if it has no move to spare. So the next move must change it."""
    count = 0
    for parent in range(first, end):
        history, tight = stack.nodes[parent, _HISTORY], stack.nodes[parent, _TIGHT]
        for arc in range(automaton.first[history], automaton.first[history + 1]):
            case, child = automaton.arcs[arc, 0], stack.children[count]
            child[_PARENT], child[_CASE] = parent, case
            child[_HISTORY], child[_TIGHT] = automaton.arcs[arc, 1], 0
            stack.live[count] = count
            count += legal(steps, case, stack.states[parent]) & (
                tight & tables.unchanged[case] == 0
            )
    return count


@inlined
def _update_sums(tables: LookUps, stack: Stack, alive: int, vector: int) -> None:
    """One vector of each live child's sums, from its parent's and the few slots that moved."""
    deltas, sums, lanes = tables.deltas[vector], stack.child_sums, stack.child_sums.shape[1]
    for place in range(alive):
        child = stack.live[place]
        parent, case = stack.children[child, _PARENT], stack.children[child, _CASE]
        to, state = child * lanes + vector * LANES, stack.states[parent]
        copy_lanes(sums, to, stack.sums, parent * lanes + vector * LANES)
        for change in range(tables.first_change[case], tables.first_change[case + 1]):
            delta = (change * tables.values + state[tables.sources[change]]) * LANES
            add_lanes(sums, to, deltas, delta)


@inlined
def _locate(tables: LookUps, stack: Stack, alive: int, read: int, row: int) -> None:
    look_up = tables.reads[read]
    first, end, last = look_up[at.FIRST_LANE], look_up[at.END_LANE], look_up[at.LAST_INDEX]
    address, width = look_up[at.ADDRESS], look_up[at.WIDTH]
    for place in range(alive):
        sums, index = stack.child_sums[stack.live[place]], 0
        for lane in range(first, end):
            index += tables.field_tables[tables.field_starts[lane] + sums[lane]]
        stack.positions[row, place] = min(index, last) * width
    for place in range(alive):
        prefetch_address(address + (stack.positions[row, place] >> 3))


@inlined
def _add_bounds(tables: LookUps, stack: Stack, alive: int, read: int, row: int) -> None:
    look_up = tables.reads[read]
    address, mask = look_up[at.ADDRESS], (1 << look_up[at.WIDTH]) - 1
    bounds = tables.bounds[look_up[at.FIRST_BOUND] :]
    for place in range(alive):
        position, child = stack.positions[row, place], stack.live[place]
        code = read_address(address + (position >> 3)) >> (position & 7) & mask
        stack.children[child, _SUM] = bounds[code] + (stack.children[child, _SUM] if row else 0)


@inlined
def _filter(tables: LookUps, stack: Stack, alive: int, left: int) -> int:
    """Keep the children that may reach a goal in `left` moves.

    A stage is passed over beyond its REACH, where it would seldom say anything. One stage of a
    FAMILY is always solved a move early, so a child is cut off if all of them are tight.
    """
    vectors = 0
    for number in range(len(tables.stages)):
        stage = tables.stages[number]
        if left > stage[at.REACH]:
            continue
        while vectors < stage[at.VECTORS]:
            _update_sums(tables, stack, alive, vectors)
            vectors += 1
        first, end = stage[at.FIRST_READ], stage[at.END_READ]
        for read in range(first, end):
            _locate(tables, stack, alive, read, read - first)
        for read in range(first, end):
            _add_bounds(tables, stack, alive, read, read - first)
        kept, family, least = 0, stage[at.FAMILY] or -1, max(left, 1)
        for place in range(alive):
            child = stack.live[place]
            bound = stack.children[child, _SUM]
            tight = stack.children[child, _TIGHT] | (bound >= least) << number
            stack.children[child, _TIGHT] = tight
            stack.live[kept] = child
            kept += (bound <= left) & (tight & family != family)
        alive = kept
        if not alive:
            return 0
    for vector in range(vectors, len(tables.deltas)):
        _update_sums(tables, stack, alive, vector)
    return alive


@inlined
def _solved(goals: Ints2, state: Shorts1) -> bool:
    for goal in range(len(goals)):
        for slot in range(len(state)):
            if goals[goal, slot] >= 0 and goals[goal, slot] != state[slot]:
                break
        else:
            return True
    return False


@inlined
def _adopt(steps: Steps, stack: Stack, child: int, node: int) -> None:
    for column in range(_SUM):
        stack.nodes[node, column] = stack.children[child, column]
    for lane in range(0, stack.sums.shape[1], LANES):
        copy_lanes(stack.sums[node], lane, stack.child_sums[child], lane)
    parent = stack.states[stack.children[child, _PARENT]]
    step(steps, stack.children[child, _CASE], parent, stack.states[node])


@Typed
def descend(
    steps: Steps, automaton: Automaton, tables: LookUps, goals: Ints2, stack: Stack, quota: int
) -> None:
    """Go on with the search in `stack` for about `quota` children.

    It is over when DEPTH is below 0, or FOUND names a solved node. Of the nodes at depth SPLIT it
    enters one in every SHARES, so that several stacks divide a pass without talking to each other.
    """
    registers, cursors = stack.registers, stack.cursors
    depth, bound, batch = registers[at.DEPTH], registers[at.BOUND], registers[at.BATCH]
    room = len(stack.nodes) // len(cursors)
    while depth >= 0 and quota > 0:
        if cursors[depth, 0] == cursors[depth, 1]:
            depth -= 1
            continue
        first = end = (depth + 1) * room
        while cursors[depth, 0] < cursors[depth, 1] and end - first < batch and quota > 0:
            parents = min(batch, cursors[depth, 1] - cursors[depth, 0])
            start = cursors[depth, 0]
            count = _list_children(steps, automaton, tables, stack, start, start + parents)
            cursors[depth, 0] += parents
            registers[at.EXPANDED] += parents
            registers[at.GENERATED] += count
            quota -= count + 1
            for place in range(_filter(tables, stack, count, bound - depth - 1)):
                if depth + 1 == registers[at.SPLIT]:
                    registers[at.ORDINAL] += 1
                    if registers[at.ORDINAL] % registers[at.SHARES] != registers[at.SHARE]:
                        continue
                _adopt(steps, stack, stack.live[place], end)
                if depth + 1 < bound:
                    end += 1
                elif _solved(goals, stack.states[end]):
                    registers[at.FOUND] = end
                    return
        depth += 1
        cursors[depth, 0], cursors[depth, 1] = first, end
    registers[at.DEPTH] = depth
