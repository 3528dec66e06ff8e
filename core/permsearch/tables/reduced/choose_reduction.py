"""Choosing the digits of a block so that many symmetries send whole blocks to blocks.

A reduced table keeps one block of each class under those symmetries. So the low digits must be
ones that a symmetry permutes among themselves, whatever the others are. Each of the two axes of a
block is one `Coordinate`, and says which symmetries it allows.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import permutations
from math import factorial, isqrt, prod
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from attrs import frozen

from permsearch.groups.permutations import cycles
from permsearch.jit.arrays import Array
from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.model.derived import derived
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.symmetries import View, plain, symmetric
from permsearch.tables.bitmaps.forms import BLOCK_OVERHEAD, Form
from permsearch.tables.numbering.choose_layout import (
    LANE,
    Choice,
    Shape,
    index_size,
    label_pools,
    lanes,
    layout_over,
    moving_parts,
    plan,
)
from permsearch.tables.numbering.layout import Axis, Layout

if TYPE_CHECKING:
    from permsearch.tables.reduced.reduced_space import ReducedSpace

MOST_BLOCKS = 1 << 30  # so that a block's class and symmetry fit 32 bits
_MAX_AXIS = 4096  # values: adding two twists takes a table of this squared
_MAX_MEMBERS = 6  # of an order group: 7! is over `_MAX_AXIS`
_MAX_MAP_CELLS = 1 << 23  # in the table of one axis, over all cases and symmetries
_MAX_MAP_ROWS = 1 << 15  # so that the rows of two tables fit one signed 32-bit link
_PADDED_BYTES = 16 << 20  # a bitmap this small may be mostly padding
_BEAM, _ATOMS = 4, 32  # in the search for sets of labels that many symmetries keep

Kind = Literal["none", "part", "arrangement", "twist", "order", "group twist"]


class Coordinate(NamedTuple):
    """One axis of a block: a whole part, its arrangement or its twists, or else the order or the
    twists of some of its distinct `labels`.
    """

    kind: Kind
    part: int
    labels: tuple[int, ...]
    size: int
    allowed: frozenset[int]  # the numbers of the symmetries

    @property
    def choice(self) -> Choice:
        """This axis, in the terms that `layout_over` takes."""
        if self.kind in ("none", "order"):
            return Choice(self.part, self.labels)
        kinds = ("arrangement", "twist") if self.kind == "part" else (self.kind,)
        return Choice(units=tuple((self.part, kind) for kind in kinds), free=self.size)


@frozen(slots=False, eq=False)
class Reduction(Form):
    """Bitmaps that keep one block of each class. Its sizes are estimates, and a little high."""

    puzzle: PermutationPuzzle
    bits: Coordinate
    words: Coordinate
    views: list[View]  # the identity first
    all_blocks: int

    @cached_property
    def layout(self) -> Layout:
        """The numbering of the whole space."""
        return layout_over(self.puzzle, self.bits.choice, self.words.choice)

    @property
    def blocks(self) -> int:
        """How many blocks are kept. A block that is symmetric itself has a smaller class."""
        symmetric_ones = 3 * isqrt(self.all_blocks) // 2
        return min(self.all_blocks, self.all_blocks // len(self.views) + symmetric_ones)

    @property
    def size(self) -> int:
        return self.blocks * self.bits.size * self.words.size

    @property
    def bitmap_bytes(self) -> int:
        word_bytes = lanes(Axis(1, self.bits.size)) * LANE // 8
        return self.blocks * (self.words.size * word_bytes + BLOCK_OVERHEAD)

    @property
    def class_bytes(self) -> int:
        return 4 * self.all_blocks + 5 * self.blocks

    def _varies(self, axis: Coordinate) -> bool:
        """Whether what a symmetry does to the axis depends on the block."""
        if axis.kind != "twist":
            return axis.kind in ("order", "group twist")
        shape = moving_parts(self.puzzle)[axis.part]
        twists = label_changes(self.views, shape, list(shape.copies))[1]
        return bool((twists != twists[:, :1]).any())

    @cached_property
    def varying(self) -> list[Coordinate]:
        """The axes on which what a symmetry does depends on the block."""
        return list(filter(self._varies, (self.bits, self.words)))

    @property
    def routes(self) -> int:
        """An upper bound on the distinct maps from a block's states to those of its kept block."""
        return min(self.all_blocks, len(self.views) * prod(axis.size for axis in self.varying))

    @property
    def look_up_bytes(self) -> int:
        """An upper bound on the bytes of its `BlockClasses`."""
        cells = sum((len(self.views) + 1) * axis.size for axis in (self.bits, self.words))
        for axis in self.varying:
            permutations = 2 * factorial(len(axis.labels)) * (axis.kind == "group twist")
            cells += (min(axis.size, self.routes) + permutations) * axis.size
        return 4 * self.all_blocks + 16 * self.routes + 2 * cells

    @property
    def symmetries(self) -> int:
        return len(self.views)

    def member_images(self, axis: Coordinate) -> Array:
        """[symmetry, member] -> the label that a member of an axis's order group becomes."""
        return label_changes(self.views, moving_parts(self.puzzle)[axis.part], axis.labels)[0]

    def space(self, context: Context) -> "ReducedSpace":
        from permsearch.tables.reduced.reduced_space import ReducedSpace

        return ReducedSpace(self, context)

    def describe(self) -> dict[str, Any]:
        return {
            "type": "reduction",
            "layout": self.layout.describe(),
            "axes": [(a.kind, a.part, a.labels, a.size) for a in (self.bits, self.words)],
            "views": [(v.slots[:, 0].tolist(), v.values.tolist()) for v in self.views],
        }

    @property
    def seconds(self) -> float:
        bits, words, moves = self.bits.size, self.words.size, len(self.puzzle.moves)
        count = lanes(Axis(1, bits))
        shuffles = moves * ((words + 4) * count**2 + (bits + words) // 2)
        scanning = moves * 2 * count * machine.WORD_SCAN
        probing = bits * machine.STATE_PROBES * max(1, 12 / (moves + 1))
        pulling = min(shuffles * machine.LANE_SHUFFLE, words * (scanning + probing))
        classifying = machine.REDUCED_START + self.all_blocks * machine.BLOCK_CLASS
        return classifying + self.blocks * (moves * machine.BLOCK_LINK + pulling)


def label_changes(
    views: Sequence[View], shape: Shape, labels: Sequence[int]
) -> tuple[Array, Array]:
    """[symmetry, label]: what some labels of a part become, and how they are then twisted."""
    untwisted = np.array(labels) * shape.radix
    return np.divmod([view.values[shape.slots[0], untwisted] for view in views], shape.radix)


def _keeping(views: Sequence[View], shape: Shape) -> frozenset[int]:
    """The symmetries that send a part to itself."""
    slots = list(shape.slots)
    return frozenset(n for n, view in enumerate(views) if set(view.slots[slots, 0]) == set(slots))


def _keeping_alike(images: Array, twists: Array, labels: Sequence[int]) -> frozenset[int]:
    """The symmetries that permute `labels` and twist all of them alike, given `label_changes`.

    Otherwise the twists in the slots would depend on the order of those labels.
    """
    permuted = (np.sort(images, axis=1) == sorted(labels)).all(axis=1)
    return frozenset(np.flatnonzero(permuted & (twists == twists[:, :1]).all(axis=1)).tolist())


def _label_sets(
    views: Sequence[View], shape: Shape, pool: list[int]
) -> Iterator[tuple[tuple[int, ...], frozenset[int]]]:
    """A few sets of each size from `pool`, with the symmetries that keep them: as many as can be.

    Such a set is a union of cycles of each of its symmetries, so sets are grown a cycle at a time.
    """
    images, twists = label_changes(views, shape, pool)
    place = {label: number for number, label in enumerate(pool)}
    keeping = _keeping(views, shape)
    maps = [[place[n] for n in row] for row in images.tolist() if set(row) == set(pool)]
    orbits = [frozenset(row[number] for row in maps) for number in range(len(pool))]
    atoms = [*orbits, *(frozenset(c) for row in maps[::-1] for c in cycles(row, range(len(pool))))]
    atoms = [atom for atom in dict.fromkeys(atoms) if len(atom) <= _MAX_MEMBERS][:_ATOMS]
    beams: list[list[frozenset[int]]] = [[frozenset()]]
    for size in range(1, min(len(pool), _MAX_MEMBERS) + 1):
        grown = (
            held | atom for atom in atoms if len(atom) <= size for held in beams[size - len(atom)]
        )
        allowed = {}
        for members in dict.fromkeys(each for each in grown if len(each) == size):
            columns = sorted(members)
            labels = [pool[number] for number in columns]
            allowed[members] = keeping & _keeping_alike(
                images[:, columns], twists[:, columns], labels
            )
        beams.append(sorted(allowed, key=lambda members: -len(allowed[members]))[:_BEAM])
        for members in beams[-1] if size > 1 else ():
            yield tuple(pool[number] for number in sorted(members)), allowed[members]


def _coordinates(parts: Sequence[Shape], views: Sequence[View], cases: int) -> Iterator[Coordinate]:
    maps = (cases + 1) * len(views)
    for number, shape in enumerate(parts):
        keeping, labels = _keeping(views, shape), list(shape.copies)
        alike = keeping & _keeping_alike(*label_changes(views, shape, labels), labels)
        if len(set(shape.roles.values())) == 1:  # else a guard would hold in only some of a block
            allowed = alike if shape.twists > 1 else keeping
            yield Coordinate("arrangement", number, (), shape.arrangements, allowed)
            if min(shape.arrangements, shape.twists) > 1:
                yield Coordinate("part", number, (), shape.arrangements * shape.twists, keeping)
        affordable = maps < _MAX_MAP_ROWS and maps * shape.twists <= _MAX_MAP_CELLS
        yield Coordinate("twist", number, (), shape.twists, keeping if affordable else alike)
        for pool in label_pools(shape, ())[:2]:
            for members, allowed in _label_sets(views, shape, pool):
                yield Coordinate("order", number, members, factorial(len(members)), allowed)
                twists = shape.moduli[members[0]] ** len(members)
                yield Coordinate("group twist", number, members, twists, allowed)


def _compatible(one: Coordinate, other: Coordinate) -> bool:
    """Whether they can be the two axes of one block."""
    kinds = {one.kind, other.kind}
    if "group twist" in kinds:
        return "order" in kinds and (one.part, one.labels) == (other.part, other.labels)
    if kinds == {"order"} and one.part == other.part:
        return set(one.labels).isdisjoint(other.labels)
    return one.part != other.part or kinds in ({"twist", "arrangement"}, {"twist", "order"})


def _stays_inside(layout: Layout, view: View) -> bool:
    """Whether the view of every state of the layout, solvable or not, lies in the layout too."""
    held = {
        slot: kinds
        for part, kinds in zip(layout.parts, layout.kinds, strict=True)
        for slot in part.slots
    }
    slots, values = view.slots[:, 0].tolist(), view.values.tolist()
    return layout.index(view.of(layout.state(0))) is not None and all(
        values[slot][value] in held.get(slots[slot], ()) for slot in held for value in held[slot]
    )


@derived
def reductions(puzzle: PermutationPuzzle, use_symmetry: bool = True) -> list[Reduction]:
    """The ways to reduce a puzzle's layout, those that take the least time and memory first.

    Without symmetry they reduce nothing, but some have larger blocks than `plan` can give.
    """
    parts, views = moving_parts(puzzle), [plain(puzzle)]
    if use_symmetry and len(symmetric(puzzle)) > 1:
        whole = plan(puzzle, blocks=False)
        views = [view for view in symmetric(puzzle) if _stays_inside(whole, view)]
    size, nothing = index_size(parts), Coordinate("none", -1, (), 1, frozenset(range(len(views))))
    every = _coordinates(parts, views, len(puzzle.cases))
    every = (each for each in every if each.kind == "order" or not parts[each.part].tested)
    found = []
    for bits, words in permutations([*(c for c in every if 1 < c.size <= _MAX_AXIS), nothing], 2):
        blocks = size // (bits.size * words.size)
        if bits is not nothing and _compatible(bits, words) and blocks <= MOST_BLOCKS:
            allowed = [views[number] for number in sorted(bits.allowed & words.allowed)]
            option = Reduction(puzzle, bits, words, allowed, blocks)
            if 2 * bits.size >= LANE or option.bitmap_bytes <= _PADDED_BYTES:
                found.append(option)
    return sorted(found, key=lambda option: option.seconds * option.memory(table=True))
