"""Levels as bitmaps over a layout, behind every dense census, table and pattern database."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import in_threads, slices
from permsearch.model.context import Context
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.bitmaps import entries_kernel as kernels
from permsearch.tables.bitmaps.forms import Form
from permsearch.tables.bitmaps.spaces import (
    LINK_BYTES,
    Bitmap,
    LinkedSpace,
    Space,
    read_only,
)
from permsearch.tables.levels import FARTHEST, Levels
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.store.encodings import PADDING, Encoding, entry_bytes

_RECODE_SLICE = 1 << 20  # entries: a few ms of work
_KEPT_LINKS = 96 << 20  # bytes that links may always take; more only as a share of the bitmaps


def goal_indices(puzzle: PermutationPuzzle, layout: Layout, context: Context) -> Array:
    """Where the goal states lie."""
    found = []
    for goal in puzzle.goals:
        found.append(layout.index(goal))
        context.report("listing the goals", 0, len(found))
    return np.array(found, np.int64)


def recode(entries: Array, count: int, old: int, new: int, codes: Array, context: Context) -> Array:
    """`count` entries of `old` bits, translated through `codes` into entries of `new` bits."""
    result = np.zeros(entry_bytes(count, new) + PADDING, np.uint8)
    while max(old, new) <= 8 and count > 1 << 2 * old:  # two entries at once are one twice as wide
        codes = (codes[:, None] << new | codes).ravel()
        count, old, new = -(-count // 2), 2 * old, 2 * new
    codes = codes.astype(np.int32)

    def work(part: range) -> None:
        source, target = entries[part.start * old // 8 :], result[part.start * new // 8 :]
        if (old, new) == (16, 8):  # as for the largest tables, and several times as fast
            target[: len(part)] = codes.astype(np.uint8).take(source[: 2 * len(part)].view("<u2"))
        else:
            kernels.recode(source, old, codes, target, new, len(part))

    report = partial(context.report, "packing the table", None, 0)
    in_threads(work, slices(count, _RECODE_SLICE), context.threads, report)
    return result


class Recorder:
    """The entries for a range of blocks. They grow wider when the depths need it."""

    def __init__(self, space: Space, blocks: range, encoding: Encoding) -> None:
        self._space, self._first = space, blocks.start
        self.encoding, self.width = encoding, encoding.least
        self.count = len(blocks) * space.capacity
        self.entries = np.zeros(entry_bytes(self.count, self.width) + PADDING, np.uint8)

    def widen(self, depth: int, context: Context) -> None:
        """Make room for the code of `depth`."""
        old, new = self.width, self.encoding.width(depth)
        if new != old:
            context.require(entry_bytes(self.count, old + new), "a table this deep")
            self.entries = recode(self.entries, self.count, old, new, np.arange(1 << old), context)
            self.width = new

    def record(self, before: Bitmap, after: Bitmap, depth: int) -> None:
        """Write `depth` for what `after` gained. Its first block must begin on a whole byte."""
        space = self._space
        start = (after.first - self._first) * space.capacity * self.width // 8
        bitmaps = read_only(before.seen), read_only(after.seen), after.fresh
        code = self.encoding.code(depth)
        kernels.record(
            *bitmaps, space.bits, space.word_length, self.entries[start:], self.width, code
        )


class Sweep(Levels):
    """A search backward from the goals over two bitmaps, which swap roles at each level.

    Expanding all that was seen finds the same states as expanding only the frontier, so no third
    bitmap is needed.
    """

    def __init__(
        self, form: Form, context: Context, task: str, encoding: Encoding | None = None
    ) -> None:
        """With an `encoding`, `recorder` gets the depth of every state."""
        space = form.space(context) if encoding else form.census_space(context)
        if space.own_bytes:  # only now is the number of symmetry classes known
            context.require(space.own_bytes + 2 * space.blocks * space.block_bytes, task)
        self.space, self._context, self._task = space, context, task
        everything = range(space.blocks)
        self.before, self.after = space.empty(everything), space.empty(everything)
        self.recorder = encoding and Recorder(space, everything, encoding)
        self.counts = []
        self._total = 0  # of the counts, which may be very many
        self._farthest: list[int] = []  # a few indices at the last depth counted
        aligned = 8  # blocks, so that no two slices share a byte of entries
        self._slices = slices(space.blocks, -(-space.slice_blocks // aligned) * aligned)
        if isinstance(space, LinkedSpace) and self._room_for_links():
            space.kept_links = {}

    def _room_for_links(self) -> bool:
        space = self.space
        bitmaps = 2 * space.blocks * space.block_bytes
        links = space.blocks * len(space.puzzle.moves) * LINK_BYTES
        spare = self._context.spare_memory - bitmaps - space.own_bytes
        dear = space.capacity < 4096  # then links cost more to make than to follow
        share = 3 if self.recorder else 1.5  # entries take their room, and may widen
        return links <= spare / share and (dear or links <= _KEPT_LINKS + bitmaps // 4)

    def advance(self) -> int:
        if not self.counts:
            goals = goal_indices(self.space.puzzle, self.space.layout, self._context)
            self.space.mark(self.after, self.space.own_indices(goals))
        elif not self._step():
            return 0
        return self._finish_level()

    def has_more(self) -> bool:
        """Try the neighbours of a few of the deepest states first, to save making a whole level."""
        space = self.space
        for index in self._farthest:
            for _, parent in space.puzzle.predecessors(space.numbering.state(index)):
                if not space.holds(self.after, cast(int, space.numbering.index(parent))):
                    return True
        return self._step()

    def farthest(self) -> list[Any]:
        return list(islice(self.space.states(self._farthest), FARTHEST))

    def _step(self) -> bool:
        """Take the bitmaps one level further, and say whether that found a state."""
        if self._total == self.space.layout.size:
            return False
        self.before, self.after = self.after, self.before
        self.after.filled[:] = self.before.filled
        self._each(lambda blocks: self.space.advance(self.before, self.after, blocks))
        self.space.settle(self.before, self.after)
        return not np.array_equal(self.after.filled, self.before.filled)

    def _finish_level(self) -> int:
        before, after, depth, recorder = self.before, self.after, len(self.counts), self.recorder
        after.fresh[:] = after.filled > before.filled
        if recorder:
            recorder.widen(depth, self._context)
            self._each(
                lambda blocks: recorder.record(before.part(blocks), after.part(blocks), depth)
            )
        count = self.space.count(after) - self._total
        self._total += count
        self._farthest = list(islice(self.deepest(), FARTHEST))
        return count

    def _each(self, work: Callable[[range], object]) -> None:
        done, total = self._total, self.space.layout.size
        report = partial(self._context.report, self._task, len(self.counts), done, total)
        in_threads(work, self._slices, self._context.threads, report)

    def deepest(self) -> Iterator[int]:
        """The indices of the states of the level that was just made, in order."""
        return self.space.gained(self.before, self.after)
