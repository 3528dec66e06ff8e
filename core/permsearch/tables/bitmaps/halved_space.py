"""Levels of a puzzle whose pieces are mostly alike, with no state ever written out.

Cut the slots in two halves, and read each half as a number: its *code*. With few labels there are
few codes, so whatever is a sum over the slots is a look-up for each half. That holds for what a
move makes of the codes, and for the state's place in lexicographic order (H. Q. Lin's tables, from
the physics of spin chains). Following a move then takes four look-ups, however much it changes.
"""

from collections.abc import Iterator, Sequence
from queue import LifoQueue
from typing import Any

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import in_threads, slices
from permsearch.permutation.cases import inverse
from permsearch.permutation.conditions import allowed_values
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.bitmaps.halved_space_kernel import (
    HIGH,
    WAITING,
    HalfTables,
    collect,
    push_halves,
)
from permsearch.tables.bitmaps.spaces import Bitmap, Space
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.numbering.layout_arrays import unranked

_SLICE_EDGES = 1 << 23  # 2 ms of work, if a tenth of the states are in the frontier
_COLLECTED_BLOCKS = 1 << 12  # in one call: under a millisecond
_ILLEGAL = -1 << 53  # outweighs any key, and one for each slot still does not overflow


class Halves:
    """The states of a layout in lexicographic order: its own, if each part has two labels."""

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout) -> None:
        self.puzzle, self.layout, self.size = puzzle, layout, layout.size
        self._low, self._high = layout.halves
        #: For each slot, the values that it can hold, and what each adds to a key.
        self._weights: dict[int, dict[int, int]] = {}
        for half, stride in (self._low, 1), (self._high, 1 << HIGH):
            for slot, values in half.items():
                self._weights[slot] = {value: n * stride for n, value in enumerate(values)}
                stride *= len(values)

        # A half's tally has a digit for each label of each part: how many of them it holds.
        units: dict[int, dict[int, int]] = {}
        unit, whole = 1, 0
        for part in layout.parts:
            of_part = {}
            for group in part.groups:
                of_part[group.labels[0] * part.radix] = unit
                unit, whole = unit * (len(part.slots) + 1), whole + unit * group.copies
            units |= dict.fromkeys(part.slots, of_part)
        low, high = (
            _sums([np.array([units[slot][value] for value in half[slot]]) for slot in half])
            for half in (self._low, self._high)
        )
        self._codes = np.argsort(low, kind="stable")  # [row]: the low halves, by their tallies
        tallies, ranks = low[self._codes], np.empty(len(low), np.int32)
        ranks[self._codes] = np.arange(len(low)) - tallies.searchsorted(tallies)
        first_rows = tallies.searchsorted(whole - high)
        sizes = tallies.searchsorted(whole - high, "right") - first_rows
        from_low, from_high = self._undone()
        starts = np.concatenate([[0], sizes.cumsum()])
        self.tables = HalfTables(starts, ranks, first_rows, from_high, from_low[self._codes])

    def _undone(self) -> Iterator[Array]:
        """[code, case] for each half: its share of the key after the case is undone."""
        pieces, fixed = self.puzzle.pieces, dict(self.layout.fixed)
        cases = [
            case
            for case in (inverse(case, pieces) for case in self.puzzle.cases)
            if all(fixed[s] in allowed_values(g, s, pieces) for s, g in case.guard if s in fixed)
        ]
        terms = {s: np.zeros((len(w), len(cases)), np.int64) for s, w in self._weights.items()}
        for number, case in enumerate(cases):
            for slot, weights in self._weights.items():
                terms[case.source[slot]][:, number] = list(weights.values())
            for slot, labels in case.guard:
                if slot in terms:
                    allowed = list(allowed_values(labels, slot, pieces))
                    terms[slot][~np.isin(list(self._weights[slot]), allowed), number] = _ILLEGAL
        return (_sums([terms[slot] for slot in half]) for half in (self._low, self._high))

    def index(self, state: Board) -> int:
        """The number of a state that lies in the layout."""
        key = sum(weights[state[slot]] for slot, weights in self._weights.items())
        return int(self.tables.starts[key >> HIGH] + self.tables.ranks[key % (1 << HIGH)])

    def high_half(self, index: int) -> int:
        """The code of the high half of the state with that number."""
        return int(self.tables.starts.searchsorted(index, "right")) - 1

    def state(self, index: int) -> Board:
        """The state with that number."""
        high, values = self.high_half(index), dict(self.layout.fixed)
        low = int(self._codes[self.tables.first_rows[high] + index - self.tables.starts[high]])
        for half, code in (self._low, low), (self._high, high):
            for slot, options in half.items():
                code, digit = divmod(code, len(options))
                values[slot] = options[digit]
        return tuple(values[slot] for slot in range(len(values)))

    def describe(self) -> dict[str, Any]:
        return {"type": "halves"}


class HalvedSpace(Space):
    """A state at a time, by look-ups for its halves. So many `threads` get a bitmap each."""

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout, threads: int) -> None:
        super().__init__(puzzle, layout, 64 * 64, 1)
        self.slice_blocks = max(1, _SLICE_EDGES // self.capacity // max(1, len(puzzle.cases)))
        self.numbering = self.table_numbering = self._halves = Halves(puzzle, layout)
        self._marks = np.zeros((threads, self.blocks, 64), np.int64)
        self._touched = np.zeros((threads, self.blocks), np.uint8)
        self.own_bytes = self._marks.nbytes
        self._idle: LifoQueue[int] = LifoQueue()  # the bitmaps that no thread is writing to
        for number in range(threads):
            self._idle.put(number)

    def own_indices(self, indices: Array) -> Array:
        states = unranked(self.layout, indices).tolist()
        return np.fromiter(map(self._halves.index, states), np.int64)

    def advance(self, source: Bitmap, target: Bitmap, blocks: range) -> None:
        if not source.part(blocks).fresh.any():
            return
        frontier = source.seen.reshape(-1), target.seen.reshape(-1), source.fresh
        span = blocks.start, blocks.stop, self._halves.high_half(blocks.start * self.capacity)
        found = np.empty(WAITING + len(self.puzzle.cases), np.int64)
        push_halves.load()  # first, since a helper thread waits for the calling one to load it
        own = self._idle.get()
        try:
            touched = self._touched[own]
            if 2 * np.count_nonzero(source.fresh) > self.blocks:  # then nearly all will be
                touched[:], touched = 1, touched[:0]
            marks = self._marks[own].reshape(-1), touched
            push_halves(self._halves.tables, *frontier, *span, *marks, found)
        finally:
            self._idle.put(own)

    def settle(self, source: Bitmap, target: Bitmap) -> None:
        def work(blocks: range) -> None:
            levels = source.seen, source.fresh, target.seen, target.filled
            collect(self._marks, self._touched, *levels, blocks.start, blocks.stop)

        in_threads(work, slices(self.blocks, _COLLECTED_BLOCKS), len(self._marks))


def _sums(terms: Sequence[Array]) -> Array:
    """[code, ...]: the sum of one row from each of `terms`, of which the first varies fastest."""
    sums = terms[0]
    for term in terms[1:]:
        sums = (term[:, None] + sums).reshape(len(term) * len(sums), *sums.shape[1:])
    return sums
