"""Breadth-first levels over exact packed keys, for spaces that are too large or sparse to rank."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from permsearch.kernels import keys as kernels
from permsearch.kernels.arrays import Array, Packing, Steps
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError
from permsearch.permutation.pieces import Board, Pieces
from permsearch.tables.engine import slices
from permsearch.tables.numberings import Key

_SLICE_WORDS = 1 << 16  # of children: they stay in the cache between the two kernels
_MOVED_WORDS = 1 << 21  # at once, when growing: for a moment they are held twice
_MOST_KEYS = 1 << 31
_MOST_LOAD = 0.7


def _packing(key: Key, steps: Steps) -> Packing:
    word, shift, mask = (
        np.array(key.word, np.int32),
        np.array(key.shift, np.int32),
        np.array(key.mask),
    )
    cases, (slots, _, twists) = len(steps.move_of), steps.changes.T
    cells = np.repeat(np.arange(cases), np.diff(steps.first_change)), word[slots]
    kept = np.full((cases, key.length // 8), -1, np.int64)
    np.bitwise_xor.at(kept, cells, mask[slots] << shift[slots])
    counts = np.zeros(kept.shape, np.int32)
    np.add.at(counts, cells, 1)
    ends = counts.cumsum(dtype=np.int32).reshape(kept.shape)
    kinds, rows = np.unique(twists * 64 + shift[slots], return_inverse=True)
    placed = steps.turned[kinds // 64].astype(np.int64) << kinds[:, None] % 64
    rows = (rows * steps.turned.shape[1]).astype(np.int32)
    return Packing(word, shift, mask, kept, ends, rows, placed.reshape(-1))


class KeySet:
    """The states within some depth of the first ones, numbered in order of discovery."""

    def __init__(
        self, pieces: Pieces, steps: Steps, first: Iterable[Board], context: Context
    ) -> None:
        self.key, self._steps, self._context = Key.of(pieces), steps, context
        self._packing = _packing(self.key, steps)
        self._keys = np.empty((0, self.key.length // 8), np.int64)
        self._cells = np.zeros(1, np.int64)
        self._hashes = np.empty(kernels.BATCH, np.int64)
        self.count = 0
        self._elsewhere = 0
        self._add(self.pack(first), 0)
        self.levels = [range(self.count)]

    @property
    def keys(self) -> Array:
        """[number, word]."""
        return self._keys[: self.count]

    @property
    def memory(self) -> int:
        """The bytes in use."""
        return self._keys.nbytes + self._cells.nbytes

    def pack(self, states: Iterable[Board]) -> Array:
        """The keys of some states."""
        packed = bytearray()
        for number, state in enumerate(states):
            packed += self.key.pack(state)
            if number % 4096 == 4095:
                self._context.report("listing the goals", 0, number)
        return np.frombuffer(packed, np.int64).reshape(-1, self.key.length // 8)

    def state(self, number: int) -> Board:
        """The state with that number."""
        return self.key.unpack(self._keys[number].tobytes())

    def find(self, wanted: Array) -> Array:
        """The number of each key, or -1."""
        numbers = np.empty(len(wanted), np.int64)
        kernels.find(self._keys, self._cells, wanted, numbers)
        return numbers

    def deepen(self, elsewhere: int = 0) -> Iterator[range]:
        """Add the next level, yielding the numbers of its states as they are found.

        `elsewhere` bytes of the memory budget are in other use.
        """
        self._elsewhere = elsewhere
        parents, cases, first = self.levels[-1], max(1, len(self._steps.move_of)), self.count
        length = max(1, _SLICE_WORDS // (cases * self._keys.shape[1]))
        found = np.empty((length * cases, self._keys.shape[1]), np.int64)
        state = np.empty(len(self.key.word), np.uint16)
        growth = len(parents) / len(self.levels[-2]) if len(self.levels) > 1 else 1
        expected = first + int(1.02 * growth * len(parents))
        self.levels.append(range(first, first))
        for part in slices(len(parents), length):
            keys = self._keys[parents.start + part.start : parents.start + part.stop]
            count, known = (
                kernels.children(self._steps, self._packing, keys, found, state),
                self.count,
            )
            del keys
            self._add(found[:count], expected)
            self.levels[-1] = range(first, self.count)
            self._context.expanded += len(part)
            self._context.generated += count
            yield range(known, self.count)

    def _add(self, offered: Array, expected: int) -> None:
        if self.count + len(offered) > len(self._keys):
            self._grow(self.count + len(offered), expected + len(offered))
        self.count = kernels.insert(self._keys, self._cells, self.count, offered, self._hashes)

    def _grow(self, needed: int, expected: int) -> None:
        """Make room for the whole level at once if the budget allows, since reindexing is dear."""
        each = self.key.length + 8 / _MOST_LOAD
        taken = self._elsewhere
        self._context.require(int(needed * each) + taken, "the search", " (and it may need more)")
        if needed > _MOST_KEYS:
            raise MemoryLimitError(f"the search needs more than {_MOST_KEYS:,} states in memory")
        affordable = int((self._context.memory - taken) / each)
        room = max(needed, min(max(expected, needed * 3 // 2), affordable, _MOST_KEYS))
        self._cells = np.zeros(1, np.int64)
        self._move_keys(room)
        self._cells = np.zeros(int(room / _MOST_LOAD) + 2, np.int64)
        for part in slices(self.count, 1 << 18):
            keys = self._keys[part.start : part.stop]
            kernels.insert(self._keys, self._cells, part.start, keys, self._hashes)
            self._context.report("making room", None, self.count)

    def _move_keys(self, room: int) -> None:
        """Move to a larger array from the end, freeing the old one on the way."""
        old, words = self._keys, self._keys.shape[1]
        self._keys = np.empty((room, words), np.int64)
        for part in reversed(slices(self.count, _MOVED_WORDS // words)):
            self._keys[part.start : part.stop] = old[part.start : part.stop]
            with suppress(ValueError):  # someone still holds a view
                old.resize((part.start, words))
            self._context.report("making room", None, self.count)
