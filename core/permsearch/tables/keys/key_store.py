"""A growing set of packed keys, numbered as a serial search would, and filled by every core."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import in_threads, run_in_threads, slices
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError
from permsearch.tables.keys import key_store_kernel as kernels

_ROUND = 16  # batches for each thread in a round: more would idle less, but obey limits later
_MOVED_WORDS = 1 << 21  # copied at once when growing, and for a moment held twice
_CHEAP_BYTES = 256 << 20  # up to this the set triples, so that less time goes into reindexing
_INDEXED = 1 << 17  # keys in one call, when growing
_MOST_KEYS = 1 << 31  # a cell holds a number in 32 bits, and a claim a cell
_MOST_LOAD = 0.7  # of the cells: linear probing slows sharply past this

#: Writes a batch's keys into its second argument, and how many states each stands for into its
#: third. Returns how many keys there are. Runs on any thread.
Offer = Callable[[range, Array, Array], int]
#: The first row among some new keys that ends the search, if any does. Runs on any thread.
Wanted = Callable[[Array], int | None]


class Added(NamedTuple):
    """What one batch brought."""

    batch: range
    offered: int  # keys, new or not
    states: int  # that the new keys stand for
    wanted: int | None  # the number of the first new key that ends the search


class KeyStore:
    """`count` keys of `words` 64-bit words. `key_store_kernel.py` says how threads share them."""

    def __init__(self, words: int, context: Context) -> None:
        self.count, self._context = 0, context
        self._keys = np.empty((0, words), np.int64)
        self._cells = np.zeros(1, np.int64)

    @property
    def keys(self) -> Array:
        """[number, word]."""
        return self._keys[: self.count]

    @property
    def memory(self) -> int:
        """The bytes in use."""
        return self._keys.nbytes + self._cells.nbytes

    def find(self, wanted: Array) -> Array:
        """The number of each key, or -1."""
        numbers = np.empty(len(wanted), np.int64)
        kernels.find(self._keys, self._cells, wanted, numbers)
        return numbers

    def first_held(self, keys: Array) -> int | None:
        """The first row of `keys` that is in the set, if any is."""
        rows = np.flatnonzero(self.find(keys) >= 0)
        return int(rows[0]) if len(rows) else None

    def add(
        self,
        batches: Sequence[range],
        rows: int,
        offer: Offer,
        expected: int,
        elsewhere: int = 0,
        wanted: Wanted | None = None,
    ) -> Iterator[Added]:
        """Add the keys of the `batches` in order. Each offers at most `rows`.

        The count is `expected` at the end, and `elsewhere` bytes of the budget are in other use.
        The set grows only when a single batch does not fit, so a memory limit is met at the same
        place by any number of threads.
        """
        done = 0
        while done < len(batches):
            if self.count + rows > len(self._keys):
                ahead = 2 * rows * min(len(batches) - done, 2 * _ROUND)
                self._enlarge(self.count + rows, expected + ahead, elsewhere)
            # The spare rows must not overlap those where another batch settles.
            fitting, threads = (len(self._keys) - self.count) // (2 * rows), self._context.threads
            some = batches[done : done + min(fitting, _ROUND * threads)]
            if threads > 1 and len(some) > 1:
                yield from self._add_in_parallel(some, rows, offer, wanted)
                done += len(some)
            else:
                yield self._add_serially(batches[done], rows, offer, wanted)
                done += 1

    def _add_serially(self, batch: range, rows: int, offer: Offer, wanted: Wanted | None) -> Added:
        first, sizes = self.count, np.empty(rows, np.int32)
        offered = offer(batch, self._keys[first : first + rows], sizes)
        self.count = self._append(self._cells, range(first, first + offered), sizes)
        row = wanted(self.keys[first:]) if wanted else None
        states = int(sizes[: self.count - first].sum())
        return Added(batch, offered, states, None if row is None else first + row)

    def _append(self, cells: Array, rows: range, sizes: Array) -> int:
        places = np.empty(kernels.BATCH, np.int64)
        return kernels.append(self._keys, cells, rows.start, rows.stop, sizes, places)

    def _add_in_parallel(
        self, batches: Sequence[range], rows: int, offer: Offer, wanted: Wanted | None
    ) -> list[Added]:
        keys, cells, base = self._keys, self._cells, len(self._keys) - len(batches) * rows
        claims = np.empty((len(batches), rows), np.int64)
        sizes = np.empty((len(batches), rows), np.int32)

        def claim(n: int) -> int:
            start = base + n * rows
            count = offer(batches[n], keys[start : start + rows], sizes[n])
            kernels.claim(keys, cells, start, start + count, claims.reshape(-1), base)
            return count

        def settle(n: int) -> Added:
            own, first = claims[n, : offered[n]], firsts[n]
            states = kernels.settle(keys, cells, base + n * rows, own, sizes[n], first)
            row = wanted(keys[first : firsts[n + 1]]) if wanted else None
            return Added(batches[n], offered[n], states, None if row is None else first + row)

        threads, numbers = self._context.threads, range(len(batches))
        offered, firsts = run_in_threads(threads, claim, numbers), [self.count]
        for own, count in zip(claims, offered, strict=True):
            firsts.append(firsts[-1] + int(np.count_nonzero(own[:count] != kernels.LOST)))
        added = run_in_threads(threads, settle, numbers)
        self.count = firsts[-1]
        return added

    def _enlarge(self, needed: int, expected: int, elsewhere: int) -> None:
        """Make room for the whole level at once if the budget allows, since reindexing is dear."""
        context, each = self._context, 8 * self._keys.shape[1] + 8 / _MOST_LOAD
        context.require(int(needed * each) + elsewhere, "the search", " (and it may need more)")
        if needed > _MOST_KEYS:
            raise MemoryLimitError(f"the search needs more than {_MOST_KEYS:,} states in memory")
        affordable = int((context.spare_memory - elsewhere) / each)
        cheap = min(3 * needed, int(_CHEAP_BYTES / each), affordable // 4)
        room = max(needed, min(max(expected, needed * 3 // 2, cheap), affordable, _MOST_KEYS))
        self._cells = np.zeros(1, np.int64)
        self._move_keys(room)
        cells, parts = np.zeros(int(room / _MOST_LOAD) + 2, np.int64), slices(self.count, _INDEXED)

        def index(part: range) -> None:
            if min(context.threads, len(parts)) == 1:
                self._append(cells, part, np.empty(len(part), np.int32))
            else:
                claims = np.empty(len(part), np.int64)
                kernels.claim(self._keys, cells, part.start, part.stop, claims, part.start)

        in_threads(index, parts, context.threads, self._report)
        self._cells = cells

    def _move_keys(self, room: int) -> None:
        """Move to a larger array from the end, freeing the old one on the way."""
        old, words = self._keys, self._keys.shape[1]
        self._keys = np.empty((room, words), np.int64)
        for part in reversed(slices(self.count, _MOVED_WORDS // words)):
            self._keys[part.start : part.stop] = old[part.start : part.stop]
            with suppress(ValueError):  # someone still holds a view
                old.resize((part.start, words))
            self._report()

    def _report(self) -> None:
        self._context.report("making room", None, self.count)
