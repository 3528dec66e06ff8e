"""A layout's bitmap with only one block of each symmetry class.

A move leads from a kept block to some block, and a symmetry leads from that to a kept one, so a
link is both together. Each kept block holds the truth about its own states, even if it is symmetric
itself, and counts as many times as its class has blocks.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from permsearch.jit.arrays import Array, Steps
from permsearch.jit.intrinsics import CONTROL_BYTES
from permsearch.jit.threads import in_threads, slices
from permsearch.model.context import Context
from permsearch.permutation.cases import Case
from permsearch.permutation.pieces import Board
from permsearch.tables.bitmaps.spaces import Bitmap, LinkedSpace, read_only
from permsearch.tables.numbering import compiling
from permsearch.tables.reduced.arrays import BlockMaps
from permsearch.tables.reduced.block_classes import BlockClasses
from permsearch.tables.reduced.block_maps import AxisAction, Transition, axis_action, undone
from permsearch.tables.reduced.reduced_layout import ReducedLayout, symmetry_bits
from permsearch.tables.reduced.reduced_space_kernel import (
    ROW_BITS,
    UNCLASSED,
    classify,
    follow,
    pull_classes,
)
from permsearch.tables.store.files import Payload

if TYPE_CHECKING:
    from permsearch.tables.reduced.choose_reduction import Coordinate, Reduction

_BATCH_IMAGES = 1 << 17  # some ms of ranking
_SLICE_STATES = 1 << 25  # states times moves in one call: some ms of work
_LINK_STATES = 1024  # making a link takes as long as moving so many states


class ReducedSpace(LinkedSpace):
    """The kept blocks of a `Reduction`. `ReducedLayout` explains the arrays `codes` and `kept`."""

    numbering: ReducedLayout

    def __init__(self, reduction: Reduction, context: Context) -> None:
        puzzle, layout, views = reduction.puzzle, reduction.layout, reduction.views
        super().__init__(puzzle, layout)
        self.reduction, self._symmetries = reduction, compiling.view_steps(views, puzzle.pieces)
        self.symmetry_bits, self._identity = symmetry_bits(len(views)), Case.identity(layout.slots)
        codes, kept, self._class_sizes = self._classify(context)
        maps = np.array([np.column_stack([view.slots[:, 0], view.values]) for view in views], "<u2")
        appendix = np.concatenate([each.ravel().view(np.uint8) for each in (codes, kept, maps)])
        self.codes = appendix[: codes.nbytes].view(np.uint32)
        self.kept, self.blocks = kept, len(kept)
        self.numbering = self.table_numbering = ReducedLayout(
            layout, len(kept), len(views), puzzle.pieces.value_count, Payload(appendix.data)
        )
        self.own_bytes = appendix.nbytes
        bits, words = self._action(reduction.bits, 1), self._action(reduction.words, self.bits)
        self.actions = bits, words
        self._maps = BlockMaps(bits.maps, words.maps, undone(bits.maps), undone(words.maps))
        work = (self.capacity + _LINK_STATES) * max(1, len(puzzle.moves))
        self.slice_blocks = max(1, _SLICE_STATES // work)

    def _classify(self, context: Context) -> tuple[Array, Array, Array]:
        """Keep the first block of each class, and give all its images their codes."""
        views, first, count, classed, batches = self.reduction.views, 0, 0, 0, []
        undoing = compiling.view_steps(views, self.puzzle.pieces, undo=True)
        codes = np.full(self.blocks, UNCLASSED, np.uint32)
        found = np.empty((max(1, _BATCH_IMAGES // len(views)), 2), np.int64)
        given = self.digits, undoing, codes, self.symmetry_bits, self.capacity
        scratch = np.empty(len(views), np.int64), *self._scratch()
        while filled := classify(*given, first, count, found, *scratch):
            batches.append(found[:filled].astype(np.uint32))
            first, count = int(found[filled - 1, 0]), count + filled
            classed += int(found[:filled, 1].sum())
            context.report("finding the symmetry classes", None, classed, len(codes))
        kept, sizes = np.concatenate(batches).T
        return codes, np.ascontiguousarray(kept), sizes.astype(np.uint8)

    def _action(self, axis: Coordinate, stride: int) -> AxisAction:
        """What each case and symmetry do to one axis of a block.

        The identity is added as a last case, so that a symmetry alone has its rows too.
        """
        unguarded = [[case._replace(guard=())] for case in [*self.puzzle.cases, self._identity]]
        both = compiling.steps(unguarded, self.puzzle.pieces), self._symmetries
        moved, seen = (self._axis_images(steps, axis.size, stride) for steps in both)
        return axis_action(self.reduction, axis, moved, seen)

    def follow(self, steps: Steps, moves: int, blocks: Array) -> tuple[Array, Array, Array]:
        """[block, move]: the code of the block that is reached or -1, the case, and the place in
        the kept block at which the first state arrives. `blocks` are numbered as in the layout.
        """
        found = np.zeros((3, len(blocks), moves), np.int64)
        found[0] = -1
        classes = self._symmetries, self.codes, self.symmetry_bits, self.capacity
        firsts = blocks.astype(np.int64) * self.capacity
        follow(self.digits, steps, *classes, firsts, found, *self._scratch())
        return found[0], found[1], found[2] % self.capacity

    def rows(self, cases: Array, codes: Array, places: Array) -> list[tuple[Array, Array]]:
        """For the bits and the words, the rows of their two tables, from what `follow` gave."""
        symmetries = np.maximum(codes, 0) & (1 << self.symmetry_bits) - 1
        word, bit = np.divmod(places, self.bits)
        pairs = zip(self.actions, (bit, word), (word, bit), strict=True)
        return [axis.rows(Transition(cases, symmetries, own, other)) for axis, own, other in pairs]

    def _make_links(self, blocks: range) -> Array:
        kept = self.kept[blocks.start : blocks.stop]
        codes, cases, places = self.follow(self._steps, len(self.puzzle.moves), kept)
        bits, words = (
            first | second << ROW_BITS for first, second in self.rows(cases, codes, places)
        )
        return np.stack([codes >> self.symmetry_bits, words, bits], axis=-1, dtype=np.int32)

    def block_classes(self, context: Context) -> BlockClasses:
        """Its numbering in the form that a pattern database is looked up by."""
        still = compiling.steps([[self._identity]], self.puzzle.pieces)
        rows = np.empty((4, len(self.codes)), np.int32)

        def work(part: range) -> None:
            codes, _, places = self.follow(still, 1, np.arange(part.start, part.stop))
            bits, words = self.rows(np.full_like(codes, len(self.puzzle.cases)), codes, places)
            rows[:, part.start : part.stop] = np.hstack([*bits, *words]).T

        report = partial(context.report, "finding the symmetry classes", None, 0)
        in_threads(work, slices(len(self.codes), _BATCH_IMAGES), context.threads, report)
        classes, tables = self.codes >> self.symmetry_bits, [*self._maps.bits, *self._maps.words]
        return BlockClasses.of(self.layout, classes.astype(np.int64), list(rows), tables)

    def pull(self, links: Array, source: Bitmap, target: Bitmap) -> None:
        lanes = self.word_length // 2
        shuffle_cost = (self.words + 8) * lanes**2 + self.bits + self.words // 2
        scratch = np.empty(self.words, np.int32), np.empty(lanes**2 * CONTROL_BYTES, np.uint8)
        sources = read_only(source.seen), read_only(source.filled), source.fresh, source.first
        targets = target.seen, target.filled, target.first
        pull_classes(self._maps, links, *sources, *targets, shuffle_cost, *scratch)

    def own_indices(self, indices: Array) -> Array:
        block, place = np.divmod(indices, self.capacity)
        number = self.codes[block].astype(np.int64) >> self.symmetry_bits
        own: Array = (number * self.capacity + place)[self.kept[number] == block]
        return own

    def states(self, indices: Iterable[int]) -> Iterator[Board]:
        return chain.from_iterable(map(self.numbering.states, indices))

    def count(self, level: Bitmap) -> int:
        sizes = self._class_sizes[level.first : level.first + len(level.filled)]
        return int(np.einsum("i,i->", level.filled, sizes, dtype=np.int64))
