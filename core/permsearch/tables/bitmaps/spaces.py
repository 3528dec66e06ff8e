"""A layout as a bitmap in blocks, and the two ways to take it one level further."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Array, Steps
from permsearch.jit.threads import slices
from permsearch.model.errors import LimitError
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.bitmaps.blocks_kernel import Shuffles, pull
from permsearch.tables.bitmaps.indices_kernel import neighbours, push
from permsearch.tables.numbering import compiling
from permsearch.tables.numbering.choose_layout import LANE, lanes
from permsearch.tables.numbering.layout import Axis, Layout
from permsearch.tables.numbering.numberings import Numbering

_SLICE_SHUFFLES = 1 << 20  # a few ms of work
_SINGLE_BLOCK = 4096  # states, where the layout has no blocks of its own
LINK_BYTES = 12  # three 32-bit numbers


class Bitmap(NamedTuple):
    """The states within some depth, for a range of blocks that starts at `first`."""

    first: int
    seen: Array  # [block, 64-bit element]
    filled: Array  # [block]: how many states it holds
    fresh: Array  # [block]: 1 if it grew at this depth

    def part(self, blocks: range) -> "Bitmap":
        """A view of some of the blocks."""
        rows = slice(blocks.start - self.first, blocks.stop - self.first)
        return Bitmap(blocks.start, self.seen[rows], self.filled[rows], self.fresh[rows])

    @property
    def blocks(self) -> range:
        """The numbers of its blocks."""
        return range(self.first, self.first + len(self.seen))


def read_only(array: Array) -> Array:
    """A view with the type that kernels declare for their inputs."""
    view = array.view()
    view.flags.writeable = False
    return view


class Space(ABC):
    """`blocks` rows of `words` words. A word holds `bits` states in `word_length` elements."""

    slice_blocks: int  # how many blocks make a short call
    own_bytes = 0  # of any large tables that it holds besides its levels

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout, bits: int, words: int) -> None:
        self.puzzle, self.layout, self.bits, self.words = puzzle, layout, bits, words
        #: Numbers the states of `puzzle` as the bits do.
        self.numbering: Numbering = layout
        #: Gives the same numbers to the states of the table, of which `puzzle` may be a projection.
        self.table_numbering: Numbering = layout
        self.capacity = bits * words
        self.blocks = -(-layout.size // self.capacity)
        self.word_length = -(-bits // LANE) * 2
        self.block_bytes = 8 * self.word_length * words + 5
        self.digits = compiling.digits(layout, puzzle.pieces)

    def empty(self, blocks: range) -> Bitmap:
        """A level that holds no state."""
        seen = np.zeros((len(blocks), self.words * self.word_length), np.int64)
        return Bitmap(
            blocks.start, seen, np.zeros(len(blocks), np.int32), np.zeros(len(blocks), np.uint8)
        )

    def own_indices(self, indices: Array) -> Array:
        """Of the states at these indices of the layout, the indices of those that it keeps."""
        return indices

    def states(self, indices: Iterable[int]) -> Iterator[Board]:
        """All the states of the table that these bits stand for."""
        return map(self.table_numbering.state, indices)

    def count(self, level: Bitmap) -> int:
        """How many states of the whole space `level` stands for."""
        return int(level.filled.sum(dtype=np.int64))

    def mark(self, level: Bitmap, indices: Array) -> None:
        """Add states that `level` does not hold yet."""
        word, bit = np.divmod(indices - level.first * self.capacity, self.bits)
        np.bitwise_or.at(level.seen.reshape(-1), word * self.word_length + bit // 64, 1 << bit % 64)
        np.add.at(level.filled, word // self.words, 1)
        level.fresh[word // self.words] = 1

    def holds(self, level: Bitmap, index: int) -> bool:
        """Whether the state with that index is in `level`."""
        word, bit = divmod(index - level.first * self.capacity, self.bits)
        return bool(level.seen.flat[word * self.word_length + bit // 64] >> bit % 64 & 1)

    def gained(self, before: Bitmap, after: Bitmap) -> Iterator[int]:
        """The indices in `after` but not in `before`, in order. Both cover the same blocks."""
        return chain.from_iterable(each.tolist() for each in self.gained_arrays(before, after, 64))

    def gained_arrays(self, before: Bitmap, after: Bitmap, elements: int) -> Iterator[Array]:
        """The indices that `gained` gives, from about so many `elements` of the bitmaps at once."""
        fresh, length = np.flatnonzero(after.fresh), after.seen.shape[1]
        for first in range(0, len(fresh), step := 1 + elements // length):
            rows = fresh[first : first + step]
            new = (after.seen[rows] & ~before.seen[rows]).reshape(-1)
            held = np.flatnonzero(new)
            for part in slices(len(held), elements):
                places = held[part.start : part.stop]
                row, element = np.divmod(places, length)
                word, element = np.divmod(element, self.word_length)
                starts = (after.first + rows[row]) * self.capacity + word * self.bits + 64 * element
                flags = np.unpackbits(new[places].view(np.uint8), bitorder="little").view(bool)
                found = np.flatnonzero(flags)
                yield starts[found >> 6] + (found & 63)

    def _scratch(self) -> tuple[Array, Array]:
        tallies = np.zeros((len(self.digits.groups), 3), np.int64)
        return np.zeros((3, self.layout.slots), np.uint16), tallies

    @abstractmethod
    def advance(self, source: Bitmap, target: Bitmap, blocks: range) -> None:
        """Advance these blocks: read level d from `source`, and write level d + 1 into `target`.

        `target` comes in holding level d - 1.
        """

    def settle(self, source: Bitmap, target: Bitmap) -> None:
        """Complete `target` and its `filled`, once all the blocks have advanced."""
        return


class SingleSpace(Space):
    """A state at a time: for layouts in which no digit is small enough to make a word."""

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout) -> None:
        work = max(1, len(puzzle.moves) * layout.slots)  # for each state
        # A call takes at least eight blocks, so they shrink where states are dear.
        super().__init__(puzzle, layout, max(LANE, _SINGLE_BLOCK >> (work >> 10).bit_length()), 1)
        self._undo = compiling.backward_steps(puzzle)
        self.slice_blocks = max(1, 2048 // work)

    def advance(self, source: Bitmap, target: Bitmap, blocks: range) -> None:
        if source.part(blocks).fresh.any():
            words = blocks.start * self.word_length, blocks.stop * self.word_length
            bitmaps = source.seen.reshape(-1), target.seen.reshape(-1)
            push(self.digits, self._undo, *bitmaps, *words, *self._scratch())

    def settle(self, source: Bitmap, target: Bitmap) -> None:
        target.filled[:] = np.bitwise_count(target.seen.view(np.uint64)).sum(axis=1)


class LinkedSpace(Space):
    """A space in which a move sends each block to one other, and permutes its words and bits."""

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout) -> None:
        super().__init__(puzzle, layout, layout.bits.size, layout.words.size)
        if self.blocks > np.iinfo(np.int32).max:
            raise LimitError(f"the {layout.size:,} states of {puzzle.name} are too many to sweep")
        self._steps = compiling.forward_steps(puzzle)
        self.kept_links: dict[range, Array] | None = None  # a dict, to keep them between levels

    def _neighbours(self, steps: Steps, moves: int, indices: Array) -> tuple[Array, Array]:
        found = np.full((len(indices), moves), -1, np.int64)
        cases = np.zeros(found.shape, np.int32)
        neighbours(self.digits, steps, indices, found, cases, *self._scratch())
        return found, cases

    def _axis_images(self, steps: Steps, size: int, stride: int) -> Array:
        """[step, value]: what unguarded `steps` make of the digit with that size and stride."""
        found, _ = self._neighbours(steps, len(steps.move_of), np.arange(size) * stride)
        images: Array = found.T // stride % size
        return images

    def links(self, blocks: range) -> Array:
        """[block, move, (the block it leads to or -1, how it permutes words, and how bits)]."""
        if self.kept_links is None:
            return self._make_links(blocks)
        if blocks not in self.kept_links:
            self.kept_links[blocks] = self._make_links(blocks)
        return self.kept_links[blocks]

    @abstractmethod
    def _make_links(self, blocks: range) -> Array:
        """Work out `links` by applying the moves to each block's first state alone.

        That state's order digits are the identity, so they become the permutation that the move
        applies to every state of the block.
        """

    @abstractmethod
    def pull(self, links: Array, source: Bitmap, target: Bitmap) -> None:
        """Add to `target` all that `links` bring from `source`."""

    def advance(self, source: Bitmap, target: Bitmap, blocks: range) -> None:
        self.pull(self.links(blocks), source, target.part(blocks))


class BlockSpace(LinkedSpace):
    """The block method, with every permutation ready as a shuffle."""

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout) -> None:
        super().__init__(puzzle, layout)
        work = (lanes(layout.bits) ** 2 * self.words + 100) * max(1, len(puzzle.moves))
        self.slice_blocks = max(1, _SLICE_SHUFFLES // work)
        self._shuffles = self._make_shuffles()

    def _make_links(self, blocks: range) -> Array:
        firsts = np.arange(blocks.start, blocks.stop, dtype=np.int64) * self.capacity
        found, cases = self._neighbours(self._steps, len(self.puzzle.moves), firsts)
        links = np.empty((*found.shape, 3), np.int32)
        links[..., 0], inside = np.divmod(found, self.capacity)
        axes = self.layout.words, self.layout.bits
        for column, axis, value in zip((1, 2), axes, np.divmod(inside, self.bits), strict=True):
            order = value // axis.free
            links[..., column] = order * len(self.puzzle.cases) + cases if axis.free > 1 else order
        return links

    def _images(self, axis: Axis, stride: int) -> Array:
        """[row, value]: what the moves make of each value of an axis."""
        composed = compiling.orders(axis.members)[1]
        if axis.free == 1:
            return composed
        unguarded = [[case._replace(guard=())] for case in self.puzzle.cases]
        free = self._axis_images(compiling.steps(unguarded, self.puzzle.pieces), axis.free, stride)
        images = composed[:, None, :, None] * axis.free + free[None, :, None, :]
        return np.ascontiguousarray(images.reshape(-1, axis.size), np.int32)

    def _make_shuffles(self) -> Shuffles:
        """The tables that the rows in `links` refer to."""
        count = lanes(self.layout.bits)
        images = self._images(self.layout.bits, 1)
        drawn = np.full((len(images), count * LANE), -1)
        drawn[:, : self.bits] = images
        lane, bit = np.divmod(drawn.reshape(-1, count, 1, LANE), LANE)
        here = lane == np.arange(count)[:, None]
        controls = np.stack([np.where(here, bit // 8, 0), np.where(here, 1 << bit % 8, 0)], axis=3)
        flat = controls.astype(np.uint8).reshape(len(images), count * count * 2 * LANE)
        return Shuffles(self._images(self.layout.words, self.bits), flat, count, self.capacity)

    def pull(self, links: Array, source: Bitmap, target: Bitmap) -> None:
        sources = read_only(source.seen), source.fresh, source.first
        pull(self._shuffles, links, *sources, target.seen, target.filled, target.first)
