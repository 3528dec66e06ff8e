"""States to layout indices and back, one at a time. `tables.numbering.layout` is the reference."""

from permsearch.jit.arrays import Ints2, Longs1, Longs2, Shorts1, Shorts2, Steps
from permsearch.jit.intrinsics import atomic_or, lowest_bit, popcount
from permsearch.jit.options import Typed, inlined
from permsearch.jit.stepping import legal, step
from permsearch.tables.numbering import arrays as column
from permsearch.tables.numbering.arrays import Digits

_FACTORIALS = (1, 1, 2, 6, 24, 120, 720)  # an order group has at most six members
_EMPTY = 0xFFFF  # in a slot that no group has been placed in yet


@inlined
def rank(digits: Digits, state: Shorts1, tallies: Longs2) -> int:
    """The index of `state`, which must lie in the layout.

    `tallies[group]` is scratch space: pieces met, members met as bits, the next twist's weight.
    """
    parts, groups, index = digits.parts, digits.groups, 0
    for part in range(len(parts)):
        end_group = parts[part, column.END_GROUP]
        for group in range(parts[part, column.FIRST_GROUP], end_group):
            tallies[group, 0] = tallies[group, 1] = 0
            tallies[group, 2] = groups[group, column.TWIST]
        weight, end = parts[part, column.PART_TWIST], parts[part, column.END_SLOT]
        for place in range(parts[part, column.FIRST_SLOT], end):
            kind = digits.kinds[part, state[digits.slots[place]]]
            group, member, twist = kind[0], kind[1], kind[2]
            if group < end_group - 1:
                position = 0
                for later in range(group, end_group):
                    position += tallies[later, 0]
                skipped = digits.binomials[position, tallies[group, 0] + 1]
                index += skipped * groups[group, column.PLACE]
            overtaken = popcount(tallies[group, 1] >> (member + 1))
            rest = _FACTORIALS[groups[group, column.MEMBERS] - 1 - member]
            index += overtaken * rest * groups[group, column.ORDER] + twist * tallies[group, 2]
            tallies[group, 0] += 1
            tallies[group, 1] |= 1 << member
            tallies[group, 2] *= groups[group, column.MODULUS]
            if place < end - 1 or parts[part, column.TWIST_SUM] < 0:
                index += twist * weight
            weight *= parts[part, column.PART_MODULUS]
    return index


@inlined
def _member_order(order: int, members: int) -> int:
    """The member at each relative position, four bits each, from an order digit."""
    taken = result = 0
    for member in range(members):
        rest = _FACTORIALS[members - 1 - member]
        free = ~taken
        for _ in range(order // rest):
            free &= free - 1
        order %= rest
        position = lowest_bit(free)
        taken |= 1 << position
        result |= member << (4 * position)
    return result


@inlined
def _place_group(
    digits: Digits, part: int, group: int, free: int, index: int, state: Shorts1
) -> None:
    """Put one group's pieces into some of the `free` empty slots of a part, from the last down."""
    row, bounds = digits.groups[group], digits.parts[part]
    left, members, modulus = row[column.COUNT], row[column.MEMBERS], row[column.MODULUS]
    placement = index // row[column.PLACE] % row[column.PLACES] if row[column.PLACE] else 0
    order = index // row[column.ORDER] % _FACTORIALS[members] if row[column.ORDER] else 0
    sequence = _member_order(order, members)
    for place in range(bounds[column.END_SLOT] - 1, bounds[column.FIRST_SLOT] - 1, -1):
        slot = digits.slots[place]
        if state[slot] != _EMPTY or not left:
            continue
        free -= 1
        skipped = digits.binomials[free, left] if free >= left else 0
        if skipped <= placement:
            placement -= skipped
            left -= 1
            member = sequence >> (4 * left) & 15 if members > 1 else 0
            twist = index // (row[column.TWIST] * modulus**left) % modulus if modulus > 1 else 0
            label = digits.labels[row[column.FIRST_LABEL] + member]
            state[slot] = label * bounds[column.RADIX] + twist


@inlined
def unrank(digits: Digits, index: int, state: Shorts1) -> None:
    """Write into `state` the one with that index."""
    for slot in range(len(state)):
        state[slot] = digits.template[slot]
    for part in range(len(digits.parts)):
        bounds = digits.parts[part]
        first, end = bounds[column.FIRST_SLOT], bounds[column.END_SLOT]
        for place in range(first, end):
            state[digits.slots[place]] = _EMPTY
        free = end - first
        for group in range(bounds[column.FIRST_GROUP], bounds[column.END_GROUP]):
            _place_group(digits, part, group, free, index, state)
            free -= digits.groups[group, column.COUNT]
        modulus, owed = bounds[column.PART_MODULUS], bounds[column.TWIST_SUM]
        if bounds[column.PART_TWIST]:
            twists, total = index // bounds[column.PART_TWIST], 0
            for place in range(first, end):
                implied = place == end - 1 and owed >= 0
                twist = (owed - total) % modulus if implied else twists % modulus
                state[digits.slots[place]] += twist
                twists //= modulus
                total += twist


@Typed
def neighbours(
    digits: Digits,
    steps: Steps,
    indices: Longs1,
    found: Longs2,
    cases: Ints2,
    scratch: Shorts2,
    tallies: Longs2,
) -> None:
    """Fill `found[i, move]` and `cases[i, move]` for each move that is legal at `indices[i]`."""
    state, child = scratch[0], scratch[1]
    for row in range(len(indices)):
        unrank(digits, indices[row], state)
        for case in range(len(steps.move_of)):
            if legal(steps, case, state):
                step(steps, case, state, child)
                found[row, steps.move_of[case]] = rank(digits, child, tallies)
                cases[row, steps.move_of[case]] = case


@Typed
def push(
    digits: Digits,
    undo: Steps,
    seen: Longs1,
    earlier: Longs1,
    first: int,
    end: int,
    scratch: Shorts2,
    tallies: Longs2,
) -> None:
    """Advance the words `first:end` of a bitmap by one level, a state at a time.

    `earlier` comes in one level behind `seen` and leaves one level ahead. Only bits that `seen`
    lacks are pushed into it, so `seen & ~earlier` stays the frontier whatever other threads do.
    """
    state, parent = scratch[0], scratch[1]
    for word in range(first, end):
        frontier = seen[word] & ~earlier[word]
        if frontier:
            atomic_or(earlier, word, frontier)
        while frontier:
            unrank(digits, 64 * word + lowest_bit(frontier), state)
            frontier &= frontier - 1
            for case in range(len(undo.move_of)):
                if legal(undo, case, state):
                    step(undo, case, state, parent)
                    index = rank(digits, parent, tallies)
                    bit = 1 << (index & 63)
                    if not (seen[index >> 6] | earlier[index >> 6]) & bit:
                        atomic_or(earlier, index >> 6, bit)
