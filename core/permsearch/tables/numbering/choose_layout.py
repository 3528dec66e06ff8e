"""Choosing a layout from a puzzle's data.

The sweep handles a word's bits 128 at a time, and pays once for each link between blocks. So the
best layout has nearly 128 bits in a word, and as many words in a block as small tables can permute.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, factorial, prod
from typing import NamedTuple

from permsearch.groups.permutations import gather
from permsearch.model.derived import derived
from permsearch.permutation.conditions import twist_tested
from permsearch.permutation.goals import spare_labels
from permsearch.permutation.pieces import ANY
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import roles
from permsearch.permutation.structure import tracks_in
from permsearch.tables.numbering.layout import Axis, Layout, Part, PieceGroup

MAX_SIZE = 1 << 56  # so that a bit position in a table still fits a signed word
LANE = 128  # the bits that one byte shuffle can draw from
_MAX_AXIS = 4096  # values: the shuffles for a word grow with the square of its lanes
_MAX_SHUFFLE_BYTES = 8 << 20  # of the tables for one axis, so that they stay in the cache
_LINK_COST = 24  # in shuffles of one lane
_MANY_BLOCKS = 1 << 17  # past this, larger blocks save more than finer skipping does
_PADDED_BYTES = 64 << 20  # a bitmap this small may be mostly padding


class Shape(NamedTuple):
    """A part before it has digits: what it holds, and how its pieces twist."""

    slots: tuple[int, ...]
    radix: int
    copies: dict[int, int]  # of each label
    moduli: dict[int, int]  # of each label, where twists go by group; else 1
    roles: dict[int, int]
    modulus: int
    twist_sum: int
    tested: bool  # whether a guard tests a twist here, which then may not vary within a block

    @property
    def arrangements(self) -> int:
        """The values of all its groups' digits."""
        orders = factorial(len(self.slots)) // prod(map(factorial, self.copies.values()))
        return orders * prod(int(self.moduli[label] ** n) for label, n in self.copies.items())

    @property
    def twists(self) -> int:
        """The values of its own twist digit."""
        return int(self.modulus ** (len(self.slots) - (self.twist_sum >= 0)))


class Choice(NamedTuple):
    """What an axis is made of: an order group, and whole arrangements or twists of parts.

    A unit of the kind "group twist" is the twists of the other axis's order group.
    """

    part: int = -1
    labels: tuple[int, ...] = ()
    units: tuple[tuple[int, str], ...] = ()
    free: int = 1

    @property
    def axis(self) -> Axis:
        return Axis(len(self.labels) or 1, self.free)


@derived
def shapes(puzzle: PermutationPuzzle) -> list[Shape]:
    """The parts of a puzzle: as fine as the moves allow, and alike in all goals."""
    pieces, result = puzzle.pieces, []
    for orbit, role_of in enumerate(roles(puzzle)):
        radix = pieces.orbits[orbit].modulus
        unsettled: list[int] = []
        left = Counter(dict(enumerate(pieces.counts[orbit])))
        for slots in tracks_in(puzzle, pieces.spans[orbit]):
            held = {
                tuple(sorted(goal[slot] // radix for slot in slots))
                for goal in puzzle.goals.enclosing
            }
            labels = held.pop()
            if held or ANY in labels:
                unsettled += slots
            else:
                left -= Counter(labels)
                result.append(_shape(puzzle, orbit, slots, Counter(labels), role_of))
        if unsettled:
            result.append(_shape(puzzle, orbit, tuple(sorted(unsettled)), left, role_of))
    return result


def _shape(
    puzzle: PermutationPuzzle,
    orbit: int,
    slots: tuple[int, ...],
    copies: Counter[int],
    role_of: Sequence[int],
) -> Shape:
    pieces = puzzle.pieces
    radix, own = pieces.orbits[orbit].modulus, pieces.moduli[orbit]
    moduli = {label: own[label] for label in sorted(copies)}
    goals = puzzle.goals.enclosing
    open_goals = [goal for goal in goals if any(goal[slot] == ANY for slot in slots)]
    loose = any(own[n] > 1 for goal in open_goals for n in spare_labels(goal, pieces, orbit))
    turns = {gather(slots, case.twist) for case in puzzle.cases if radix > 1}
    held = {tuple(goal[slot] % radix for slot in slots) for goal in goals}
    modulus, twist_sum = 1, -1
    if not loose and not any(map(any, turns | held)):
        moduli = dict.fromkeys(moduli, 1)
    elif len(set(moduli.values())) == 1 and (modulus := max(moduli.values())) > 1:
        moduli = dict.fromkeys(moduli, 1)
        sums = {sum(twists) % modulus for twists in held}
        if not open_goals and len(sums) == 1 and not any(sum(turn) % modulus for turn in turns):
            twist_sum = sums.pop()
    counts = {label: copies[label] for label in moduli}
    own_roles, tested = {n: role_of[n] for n in moduli}, orbit in twist_tested(puzzle)
    return Shape(slots, radix, counts, moduli, own_roles, modulus, twist_sum, tested)


def index_size(parts: Sequence[Shape]) -> int:
    """How many states a layout of these parts numbers."""
    return prod(shape.arrangements * shape.twists for shape in parts)


def label_pools(shape: Shape, taken: Sequence[int]) -> list[list[int]]:
    """The sets of distinct labels that may share an order digit, largest first."""
    pools: dict[tuple[int, int], list[int]] = {}
    for label, copies in shape.copies.items():
        if copies == 1 and label not in taken:
            pools.setdefault((shape.roles[label], shape.moduli[label]), []).append(label)
    return sorted(pools.values(), key=len, reverse=True)


def _choices(parts: Sequence[Shape], other: Choice, members: int) -> Iterator[Choice]:
    """The axes made of what `other` leaves, with up to `members` in the order digit."""
    orders, pooled = [Choice()], []
    for number, shape in enumerate(parts):
        if (number, "arrangement") not in other.units:
            pools = label_pools(shape, other.labels if other.part == number else ())
            pooled += [(number, pool) for pool in pools[:1]]
    for number, pool in sorted(pooled, key=lambda each: -len(each[1]))[:2]:
        sizes = range(2, min(members, len(pool)) + 1)
        orders += [Choice(number, tuple(pool[-size:])) for size in sizes]
    for order in orders:
        products: dict[int, tuple[tuple[int, str], ...]] = {1: ()}
        for number, shape in enumerate(parts):
            units = {(number, "twist"): shape.twists}
            whole = len(set(shape.roles.values())) == 1
            if whole and number not in (order.part, other.part):
                units[number, "arrangement"] = shape.arrangements
            for unit, size in () if shape.tested else units.items():
                for free, chosen in list(products.items()) if unit not in other.units else ():
                    if free * size * order.axis.size <= _MAX_AXIS:
                        products.setdefault(free * size, (*chosen, unit))
        yield from (order._replace(units=units, free=free) for free, units in products.items())


def lanes(bits: Axis) -> int:
    """How many lanes of 128 bits a word takes."""
    return -(-bits.size // LANE)


def sweep_cost(bits: Axis, words: Axis) -> float:
    """Shuffles for each state and move."""
    return (lanes(bits) ** 2 + _LINK_COST / words.size) / bits.size


def _axes(parts: Sequence[Shape], cases: int) -> tuple[Choice, Choice]:
    """The cheapest bits and words; both empty where blocks would not pay."""
    size = index_size(parts)
    if any(shape.tested for shape in parts) and all(len(shape.slots) == 1 for shape in parts):
        return Choice(), Choice()  # `VariableSpace` tests guards within a word

    def rows(axis: Axis) -> int:
        return factorial(axis.members) * (cases if axis.free > 1 else 1)

    def usable(bits: Axis) -> bool:
        padded = LANE * lanes(bits)
        compact = 2 * bits.size >= padded or size // bits.size * padded <= 8 * _PADDED_BYTES
        return (
            bits.size > 1 and compact and rows(bits) * lanes(bits) ** 2 * 256 <= _MAX_SHUFFLE_BYTES
        )

    options = [choice for choice in _choices(parts, Choice(), 5) if usable(choice.axis)]
    options.sort(key=lambda choice: sweep_cost(choice.axis, Axis(5)))
    pairs = [
        (bits, words)
        for bits in options[:4]
        for words in _choices(parts, bits, 5 + (size > _MANY_BLOCKS * 120 * bits.axis.size))
        if 4 * rows(words.axis) * words.axis.size <= _MAX_SHUFFLE_BYTES
    ]
    nothing = (Choice(), Choice())
    return min(pairs, key=lambda pair: sweep_cost(pair[0].axis, pair[1].axis), default=nothing)


def _groups(shape: Shape, ordered: list[tuple[int, ...]]) -> list[PieceGroup]:
    """A part's groups. Each of `ordered` is one.

    Small groups come first, so that a range of blocks fixes whole pieces and has few neighbours.
    """
    taken = [label for labels in ordered for label in labels]
    for pool in label_pools(shape, taken):
        while len(pool) > 2:
            ordered, pool = [*ordered, tuple(pool[:4])], pool[4:]
    taken = [label for labels in ordered for label in labels]
    singles = [(label,) for label in shape.copies if label not in taken]
    sets = singles + ordered
    sets.sort(key=lambda labels: sum(shape.copies[label] for label in labels))
    groups, free = [], len(shape.slots)
    for labels in sets:
        copies = sum(shape.copies[label] for label in labels)
        groups.append(PieceGroup(labels, copies, shape.moduli[labels[0]], comb(free, copies)))
        free -= copies
    return groups


def moving_parts(puzzle: PermutationPuzzle) -> list[Shape]:
    """The parts that a layout numbers, in its order."""
    return [shape for shape in shapes(puzzle) if index_size([shape]) > 1]


def plan(puzzle: PermutationPuzzle, blocks: bool = True) -> Layout:
    """The layout for `puzzle`."""
    axes = _axes(moving_parts(puzzle), len(puzzle.cases)) if blocks else (Choice(), Choice())
    return layout_over(puzzle, *axes)


def layout_over(puzzle: PermutationPuzzle, bits: Choice, words: Choice) -> Layout:
    """The layout whose lowest digits are those of `bits`, and next those of `words`."""
    parts = moving_parts(puzzle)
    fixed = tuple(
        (slot, next(iter(shape.copies)) * shape.radix + max(shape.twist_sum, 0))
        for shape in shapes(puzzle)
        if index_size([shape]) == 1
        for slot in shape.slots
    )
    groups = [
        _groups(shape, [choice.labels for choice in (bits, words) if choice.part == number])
        for number, shape in enumerate(parts)
    ]
    strides = _strides(parts, groups, bits, words)
    built = []
    for number, shape in enumerate(parts):
        strided = tuple(
            PieceGroup(*group[:4], *(strides[number, n, kind] for kind in PieceGroup._fields[4:]))
            for n, group in enumerate(groups[number])
        )
        twist = strides[number, -1, "twist"]
        built.append(Part(shape.slots, shape.radix, strided, shape.modulus, shape.twist_sum, twist))
    return Layout(tuple(built), fixed, index_size(parts), bits.axis, words.axis)


def _strides(
    parts: Sequence[Shape], groups: Sequence[Sequence[PieceGroup]], *axes: Choice
) -> dict[tuple[int, int, str], int]:
    """The stride of each digit, named by its part, its group (or -1) and its kind."""
    radices = {}
    for number in range(len(parts)):
        for n, group in reversed(list(enumerate(groups[number]))):
            radices[number, n, "place"] = group.places
    for number, shape in enumerate(parts):
        radices[number, -1, "twist"] = shape.twists
        for n, group in enumerate(groups[number]):
            radices[number, n, "order"] = factorial(len(group.labels))
            radices[number, n, "twist"] = group.modulus**group.copies

    def height(digit: tuple[int, int, str]) -> int:
        number, n, kind = digit
        for level, axis in enumerate(axes):
            if (number, "twist" if n < 0 else "arrangement") in axis.units:
                return 2 * level
            if kind == "order" and (number, groups[number][n].labels) == (axis.part, axis.labels):
                return 2 * level + 1
            ordered = n >= 0 and groups[number][n].labels == axes[1 - level].labels
            if kind == "twist" and ordered and (number, "group twist") in axis.units:
                return 2 * level
        return 2 * len(axes)

    strides, stride = dict.fromkeys(radices, 0), 1
    for digit in sorted(radices, key=height):
        if radices[digit] > 1:
            strides[digit], stride = stride, stride * radices[digit]
    return strides
