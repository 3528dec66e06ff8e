"""Breadth-first levels over exact packed keys, for spaces that are too large or sparse to rank."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from permsearch.jit.arrays import Array, Steps
from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.keys.key_classes import KeyClasses, classes_that_pay
from permsearch.tables.keys.key_store import KeyStore, Wanted
from permsearch.tables.keys.key_store_kernel import Packing, children
from permsearch.tables.levels import FARTHEST, Levels
from permsearch.tables.numbering.compiling import backward_steps, forward_steps
from permsearch.tables.numbering.numberings import Key
from permsearch.tables.store.encodings import PADDING

_BATCH_WORDS = 1 << 16  # of children: they stay in the cache from one kernel to the next
_LEAST_BATCHES = 16  # in a level, so that threads end together, unless a batch gets too small

#: Writes the keys of the children of its first argument's keys into its second, in move order, and
#: returns how many there are. Runs on any thread.
Children = Callable[[Array, Array], int]


def _packing(key: Key, steps: Steps) -> Packing:
    """The tables by which a kernel applies `steps` to a key."""
    word, shift = np.array([key.word, key.shift], np.int32)
    mask = np.array(key.mask)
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


def _by_steps(key: Key, steps: Steps) -> Children:
    """The source of children for a puzzle that is given as data."""
    packing, slots = _packing(key, steps), len(key.word)
    return lambda keys, found: children(steps, packing, keys, found, np.empty(slots, np.uint16))


class KeySet(Levels):
    """The states within some depth of the roots, numbered in order of discovery.

    With `classes`, of which the roots must be a union, it holds one state of each class, and still
    counts them all. No state may have more than `branching` children.
    """

    def __init__(
        self,
        key: Key,
        children: Children,
        branching: int,
        roots: Iterable[Board],
        context: Context,
        classes: KeyClasses | None = None,
    ) -> None:
        self.key, self.classes, self._children = key, classes, children
        self._roots, self._context = roots, context
        self.store = KeyStore(self.key.length // 8, context)
        self.levels: list[range] = []  # the numbers of the keys at each finished depth
        self.counts = []
        self._expanded: list[tuple[int, range]] = []  # each batch, after `_states` as it left that
        self._states = 0  # that all the keys stand for
        self._deepest = self.store.keys.copy()  # a copy: a limit may strike while the keys move
        self._branching = max(1, branching) * (classes.sides if classes else 1)

    @classmethod
    def ahead(cls, puzzle: PermutationPuzzle, start: Board, context: Context) -> "KeySet":
        """The set that grows forward from `start`."""
        key = Key.of(puzzle.pieces)
        return cls(key, _by_steps(key, forward_steps(puzzle)), len(puzzle.moves), [start], context)

    @classmethod
    def behind(cls, puzzle: PermutationPuzzle, context: Context, reduce: bool = False) -> "KeySet":
        """The set that grows backward from the goals. If `reduce`, by symmetry where that pays."""
        classes = classes_that_pay(puzzle, context) if reduce else None
        # If the cases undone are the cases again, no more apply than there are moves.
        alike = puzzle.reversible and len(set(puzzle.cases)) == len(puzzle.cases)
        branching = len(puzzle.moves if alike else puzzle.cases)
        key = Key.of(puzzle.pieces)
        source = _by_steps(key, backward_steps(puzzle))
        return cls(key, source, branching, puzzle.goals, context, classes)

    def pack(self, states: Iterable[Board]) -> Array:
        """The keys of some states."""
        packed = bytearray()
        for number, state in enumerate(states):
            packed += self.key.pack(state)
            if number % 256 == 255:
                self._context.require(len(packed), "listing the goals")
                self._context.report("listing the goals", 0, number)
        return np.frombuffer(packed, np.int64).reshape(-1, self.key.length // 8)

    def state(self, number: int) -> Board:
        """The state with that number."""
        return self.key.unpack(self.store.keys[number].tobytes())

    def possible_parents(self, number: int) -> Array:
        """The keys of the batch that first led to this key, in a set without classes."""
        _, batch = self._expanded[bisect_right(self._expanded, number, key=lambda each: each[0])]
        return self.store.keys[batch.start : batch.stop]

    def grow(self, elsewhere: int = 0, wanted: Wanted | None = None) -> Iterator[int | None]:
        """Add the next level in batches. After each, yield the number of its first `wanted` key.

        `elsewhere` bytes of the memory budget are in other use.
        """
        store, first = self.store, self.store.count
        if self.levels:
            last = [len(level) for level in self.levels[-2:]]
            expected = first + int(1.02 * last[-1] ** 2 / last[0])  # if it grows as the last did
            batches = self._batches()
            rows = len(batches[0]) * self._branching
            for added in store.add(batches, rows, self._offer, expected, elsewhere, wanted):
                self._context.expanded += len(added.batch)
                self._context.generated += added.offered
                self._states += added.states
                self._expanded.append((self._states, added.batch))
                yield added.wanted
        else:
            self._add_roots()
        if store.count > first:
            self.levels.append(range(first, store.count))
            self._deepest = store.keys[first : first + FARTHEST].copy()

    def _add_roots(self) -> None:
        roots = self.pack(self._roots)

        def offer(batch: range, found: Array, sizes: Array) -> int:
            found[: len(batch)] = roots[batch.start : batch.stop]
            return self._reduce(found[: len(batch)], sizes)

        rows = max(1, min(len(roots), _BATCH_WORDS // roots.shape[1]))
        for added in self.store.add(slices(len(roots), rows), rows, offer, 0):
            self._states += added.states
            self._context.report("listing the goals", 0, self._states)

    def _batches(self) -> list[range]:
        """The numbers of the last level, in pieces."""
        level = self.levels[-1]
        length = max(1, _BATCH_WORDS // (self._branching * self.key.length // 8))
        length = min(length, max(1 + length // 4, len(level) // _LEAST_BATCHES))
        return [level[first : first + length] for first in range(0, len(level), length)]

    def _offer(self, batch: range, found: Array, sizes: Array) -> int:
        parents = self.store.keys[batch.start : batch.stop]
        parents = self.classes.to_expand(parents) if self.classes else parents
        return self._reduce(found[: self._children(parents, found)], sizes)

    def _reduce(self, keys: Array, sizes: Array) -> int:
        """Replace each key by that of its class, if there are classes. Returns their number."""
        if self.classes:
            self.classes.reduce(keys, sizes)
        else:
            sizes[: len(keys)] = 1
        return len(keys)

    def advance(self) -> int:
        known = self._states
        for _ in self.grow():
            self._context.report("counting states", len(self.levels), self._states)
        return self._states - known

    def has_more(self) -> bool:
        for batch in self._batches():
            found = np.empty((len(batch) * self._branching, self.key.length // 8), np.int64)
            count = self._offer(batch, found, np.empty(len(found), np.int32))
            if (self.store.find(found[:count]) < 0).any():
                return True
            self._context.report("counting states", len(self.levels), self._states)
        return False

    def farthest(self) -> list[Board]:
        states = [self.key.unpack(key.tobytes()) for key in self._deepest]
        if self.classes is None:
            return states
        return [each for state in states for each in self.classes.members(state)][:FARTHEST]

    def table_payload(self, width: int) -> memoryview:
        """Exact entries, the tables of the classes, and the keys: what `Sorted` looks up.

        Entries and keys are in key order. An entry has `width` bits, a multiple of 8.
        """
        store, tables = self.store, self.classes.stored() if self.classes else b""
        keys = store.keys.view(f"V{self.key.length}").reshape(-1)
        self._context.require(store.memory + store.count * (self.key.length + 16), "the table")
        sizes = list(map(len, self.levels))
        codes = np.repeat(np.arange(1, len(sizes) + 1, dtype="<u4"), sizes)
        codes = codes.view(np.uint8).reshape(-1, 4)[:, : width // 8]
        size = store.count * width // 8
        data = np.zeros(size + PADDING + len(tables) + keys.nbytes, np.uint8)
        data[size + PADDING :][: len(tables)] = np.frombuffer(tables, np.uint8)
        entries = data[:size].reshape(store.count, -1)
        ordered = data[-keys.nbytes :].view(keys.dtype)
        # Sort one bucket of leading bytes at a time, so that no single call runs for long.
        leading, done = store.keys.view(">u2")[:, 0].astype(np.uint16), 0
        coarse = np.argsort(leading, kind="stable")
        for end in np.cumsum(np.bincount(leading)).tolist():
            if end > done:
                rows = coarse[done:end]
                rows = rows[np.argsort(keys[rows])]
                ordered[done:end] = keys[rows]
                entries[done:end] = codes[rows]
                done = end
                self._context.report("sorting the table", None, done, store.count)
        return data.data
