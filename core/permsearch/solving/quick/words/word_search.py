"""A beam search across the levels of a word table.

At each level every partial solution is extended by every word that fills the level's slot. Those
whose cost, plus the lookahead for the next slots, is least go on to the next level.
"""

import math
from time import monotonic

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import in_threads, run_in_threads, slices
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board
from permsearch.solving.quick.words import word_search_kernel as kernel
from permsearch.solving.quick.words.alphabet_kernel import reduce_word
from permsearch.solving.quick.words.lookahead import AHEAD
from permsearch.solving.quick.words.numbered_group import random_keys
from permsearch.solving.quick.words.products import LONGEST_WORD
from permsearch.solving.quick.words.word_search_kernel import FIRST_FREE, Lookahead, WordNodes
from permsearch.solving.quick.words.word_table import WordTable

_TAIL = 11  # the last letters of a node, which its next word may cancel
_MOST_TWINS, _NEAR = 12, 4  # a slot that more pieces may fill is looked at only when so near
_NO_CUTOFF = 1 << 62  # above every score
_SAMPLE = 400  # choices, from whose scores the cutoff is estimated
_SCORES_A_TASK, _NODES_A_TASK = 2_000_000, 10_000  # a few ms between two checks of the limits
_FAINT = 3  # a slot ahead whose scores differ by less is not worth looking at
_FADING = 0.7  # the weight of earlier levels, in the measure of how long a node takes
_FOUND = 1 << 14  # rows of the kernel's output, which must hold all the words of a cell
_MOST_WIDTH = 2_000_000  # beyond it, the steps between two checks of the limits take too long


class WordSearch:
    """Beams from one state to one goal, or to within `wrong` slots of it."""

    def __init__(self, table: WordTable, state: Board, goal: Board, wrong: int) -> None:
        self.table, self._wrong, group = table, wrong, table.group
        wanted, right, fits = group.matches(state, goal)
        #: For each slot and those after it, how many of the puzzle's slots the goal names there.
        self._wanted = np.append(np.cumsum(wanted[::-1], dtype=int)[::-1], 0)
        self.levels = int(np.count_nonzero(self._wanted))
        fits[:, self.levels :] = False
        # An origin is followed until the last slot that it may fill.
        useful = fits | (right > 0) if wrong else fits
        last = self.levels if wrong else len(wanted) - useful[:, ::-1].argmax(axis=1)
        last = np.where(useful.any(axis=1), last, 0)
        self._origins = np.argsort(last, kind="stable")[np.count_nonzero(last == 0) :]
        self._dropped = np.searchsorted(last[self._origins], np.arange(self.levels + 1), "right")
        self._dropped[-1] *= not wrong
        self._fits = [np.flatnonzero(column) for column in fits[self._origins].T]
        self._right = np.zeros((len(self._origins), len(group.level)), np.uint16)
        self._right[:, group.bases] = (right * useful)[self._origins]
        kinds: dict[bytes, int] = {}
        twins = [kinds.setdefault(row.tobytes(), len(kinds)) for row in self._right]
        self._origin_keys = random_keys(len(kinds), 4)[twins]
        self._point_keys = random_keys(len(group.level), 5)
        #: The slots from here on may solve themselves, or be left wrong.
        self._needed = min(group.needed, int(np.count_nonzero(self._wanted > wrong)))
        self._node_size = 4 * (len(self._origins) + _TAIL) + 8 * self.levels + 200  # bytes
        #: Whether the last run dropped a partial solution. If not, a wider one finds no more.
        self.narrowed = False

    def widest(self, context: Context) -> int:
        """The width that memory allows."""
        return min(max(context.spare_memory // (2 * self._node_size), 1), _MOST_WIDTH)

    def run(self, width: int, context: Context, seconds: float = math.inf) -> list[int] | None:
        """The letters of the best solution that a beam of `width` finds, if any.

        Given `seconds`, the width is only a first guess, and is changed so as to take that long.
        """
        places = self._origins.astype(np.uint16)[None]
        nodes = WordNodes(places, np.zeros(1, np.int64), np.zeros((1, _TAIL + 1), np.uint16))
        alive = np.zeros(1, np.int32)
        history: list[Array] = []  # for each level and node: its parent and its word
        best, least, self.narrowed = None, _NO_CUTOFF, False
        most = self.widest(context)
        deadline, recent_seconds, recent_nodes = monotonic() + seconds, 0.0, 0.0
        context.require(width * self._node_size, "the beam")
        for number in range(self.levels + 1):
            began = monotonic()
            if number >= self._needed - 2 * self._wrong:
                solved = alive[self._solved(number, nodes)[alive]]
                if len(solved) and nodes.cost[solved].min() < least:
                    node = solved[nodes.cost[solved].argmin()]
                    best, least = self._word(history, node), nodes.cost[node]
                alive = alive[nodes.cost[alive] < least]
            if not len(alive) or number == self.levels:
                break
            chosen = self._best_extensions(number, nodes, alive, width, context)
            context.expanded += len(alive)
            context.generated += len(chosen)
            nodes, alive = self._children(number, nodes, chosen, context)
            history.append(chosen[:, 1:].astype(np.int32))
            if seconds < math.inf and len(chosen) >= width // 2:
                recent_seconds = _FADING * recent_seconds + monotonic() - began
                recent_nodes = _FADING * recent_nodes + len(chosen)
                seconds_a_level = (deadline - monotonic()) / max(self._needed - number, 2)
                affordable = int(seconds_a_level * recent_nodes / max(recent_seconds, 1e-6))
                width = min(max(affordable, 16), 2 * width, most)
            context.check()
        return best

    def _solved(self, number: int, nodes: WordNodes) -> Array:
        """Which nodes are solutions, before the level `number`."""
        first = 0 if self._wrong else number  # the slots before it are known to be right
        right = self._right[self._dropped[number] :].copy()
        right[:, self.table.group.level < first] = 0
        counts = np.empty(len(nodes.cost), np.int32)
        kernel.count_right(nodes, right, counts)
        solved: Array = counts >= self._wanted[first] - self._wrong
        return solved

    def _choices(self, number: int, nodes: WordNodes, alive: Array) -> Array:
        """(node, cell) for each way to fill the slot, sorted by cell."""
        level, rank = self.table.levels[number], self.table.group.rank
        cell_of = np.maximum(rank - rank[level.base], -1).astype(np.int16)
        members = self.table.group.members[self.table.group.orbit[number]]
        cell_of[members[rank[level.base] :][np.diff(level.first_word) == 0]] = -1
        cells = cell_of[nodes.places[alive[:, None], self._fits[number] - self._dropped[number]]]
        if self._wrong:  # a slot that cannot be filled may be one of those left wrong
            stuck = np.where((cells >= 0).any(axis=1), -1, 0).astype(np.int16)
            cells = np.column_stack([cells, stuck])
        order = np.argsort(cells, axis=None, kind="stable")[np.count_nonzero(cells < 0) :]
        return np.column_stack([alive[order // max(cells.shape[1], 1)], cells.ravel()[order]])

    def _lookahead(self, number: int) -> Lookahead:
        values, scale = self.table.estimates
        end = min(number + 1 + AHEAD, max(self._needed, number + 2), self.levels)
        slots = [
            slot
            for slot in range(number + 1, end)
            if len(self._fits[slot]) <= _MOST_TWINS or slot <= number + _NEAR
            if values[number, slot - number - 1].max() >= _FAINT
        ]
        fits = [np.zeros(0, int), *(self._fits[slot] - self._dropped[number] for slot in slots)]
        return Lookahead(
            np.cumsum([len(each) for each in fits], dtype=np.int32),
            np.concatenate(fits).astype(np.int32),
            values[number, np.array(slots, int) - number - 1],
            self.table.group.rank,
            scale,
        )

    def _best_extensions(
        self, number: int, nodes: WordNodes, alive: Array, width: int, context: Context
    ) -> Array:
        """(score, node, word) for the best `width`. A sample tells which scores to list."""
        level, joins = self.table.levels[number], self.table.alphabet.joins
        choices, lookahead = self._choices(number, nodes, alive), self._lookahead(number)
        words = min(int(np.diff(level.first_word).max()), 4 * width + 32)  # of each cell
        keys = len(joins.cost) + lookahead.values.size

        def scored(some: Array, cutoff: int) -> Array:
            rows = np.empty((FIRST_FREE + keys, words), np.int16)
            row_of, done = np.empty(keys, np.int32), np.zeros(1, np.int64)
            parts = [np.zeros((0, 3), np.int64)]
            while done[0] < len(some):
                found = np.empty((_FOUND, 3), np.int64)
                count = kernel.score_extensions(
                    level, joins, lookahead, nodes, some, words, cutoff, rows, row_of, found, done
                )
                parts.append(found[:count])
            return np.concatenate(parts)

        cutoff, stride = _NO_CUTOFF, max(len(choices) // _SAMPLE, 8)
        if len(choices) * words > 8 * width + 2_000:
            sample = scored(np.ascontiguousarray(choices[::stride]), cutoff)[:, 0]
            if (place := 3 * width // (2 * stride) + 8) < len(sample):
                cutoff = int(np.partition(sample, place)[place])
        share = max(len(choices) // context.threads + 1, _SCORES_A_TASK // 10 // words)
        size = min(share, _SCORES_A_TASK // words)
        listed = run_in_threads(
            context.threads,
            lambda first: scored(choices[first : first + size], cutoff + 1),
            range(0, len(choices), size),
            context.check,
        )
        found = np.concatenate([np.zeros((0, 3), np.int64), *listed])
        self.narrowed |= cutoff != _NO_CUTOFF or len(found) > width
        if len(found) > width:
            worst = np.partition(found[:, 0], width)[width]
            found = np.compress(found[:, 0] <= worst, found, axis=0)
        return found

    def _children(
        self, number: int, nodes: WordNodes, chosen: Array, context: Context
    ) -> tuple[WordNodes, Array]:
        """The extended nodes, and which of them are no dearer duplicates of others."""
        level, joins = self.table.levels[number], self.table.alphabet.joins
        keys = self._origin_keys[self._dropped[number + 1] :]
        point_keys, count = self._point_keys, len(chosen)
        children = WordNodes(
            np.empty((count, len(keys)), np.uint16),
            np.empty(count, np.int64),
            np.empty((count, _TAIL + 1), np.uint16),
        )
        hashes = np.empty(count, np.int64)

        def make(part: range) -> None:
            cut, word = slice(part.start, part.stop), np.empty(LONGEST_WORD + _TAIL, np.uint16)
            made = WordNodes(children.places[cut], children.cost[cut], children.tails[cut])
            kernel.extend(
                level, joins, nodes, chosen[cut], keys, point_keys, made, hashes[cut], word
            )

        size = min(_NODES_A_TASK, max(count // context.threads + 1, 1_000))
        in_threads(make, slices(count, size), context.threads, context.check)
        bits, keep = count.bit_length() + 1, np.empty(count, np.int32)
        kernel.mark_cheapest(hashes, children.cost, np.zeros(1 << bits, np.int32), bits, keep)
        return children, np.flatnonzero(keep).astype(np.int32)

    def _word(self, history: list[Array], node: int) -> list[int]:
        parts = [np.zeros(0, np.uint16)]
        for level, chosen in reversed(list(zip(self.table.levels, history, strict=False))):
            node, word = chosen[node]
            parts.append(level.letters[level.first_letter[word] : level.first_letter[word + 1]])
        letters = np.concatenate(parts[::-1])
        reduced: list[int] = letters[: reduce_word(self.table.alphabet.joins, letters)].tolist()
        return reduced
