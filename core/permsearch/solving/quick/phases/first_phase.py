"""Listing the first phases of one query by rising length, in batches, on any number of threads.

IDA* lists only the beginning of each path, and `endings.py` supplies its last moves.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board
from permsearch.solving.quick.method import Best
from permsearch.solving.quick.phases.arrays import MOVES, Batch, Positions
from permsearch.solving.quick.phases.descents import Descents
from permsearch.solving.quick.phases.endings import all_endings
from permsearch.solving.quick.phases.first_phase_kernel import complete
from permsearch.solving.quick.phases.positions import Variations
from permsearch.solving.quick.phases.subgroups import PhasePlan
from permsearch.tables.numbering.compiling import forward_steps

# The first batch is small, to give a solution soon. Later ones are as large as all before them,
# within these limits: Python's part of a batch costs as much as listing a hundred paths.
FIRST_BATCH, _LEAST_BATCH, _MOST_BATCH = 96, 640, 2_048
_LAST_SECONDS = 0.002  # before the time limit, when a batch waits no longer
_MOST_WAIT = 2  # lengths, for a batch to fill. The second phase of a lone path is slow to find.
# So many positions are set up at once, and so many more for each path that has been listed.
_FEW_POSITIONS, _POSITIONS_A_PATH = 500, 48
_DIVIDE_FROM = 500  # paths listed: until then, passes are too short to be worth dividing
_LONG = 50  # moves: only a first phase this long is worth comparing with the number of cosets


class _Shared:
    """What the first phases of all queries of one plan share."""

    def __init__(self, plan: PhasePlan, context: Context) -> None:
        self.variations = variations = Variations(plan, context)
        merged = variations.first_phase_values
        self.endings = list(all_endings(plan.split.first_phase, merged, context))
        fullest_bucket = max(np.diff(each.first).max() for each in self.endings)
        #: The most paths that one beginning can have.
        self.most_paths = fullest_bucket * (1 + np.count_nonzero(variations.twins.following >= 0))


class _Pass(NamedTuple):
    """One share of the paths of one length from some positions."""

    positions: Positions
    length: int
    total: int  # the length, with a tail's, that the search has reached
    share: int
    shares: int


class FirstPhases:
    """Hands out passes to the threads, each of which gathers its own `batches`."""

    def __init__(
        self, plan: PhasePlan, start: Board, best: Best, context: Context, stacks: ExitStack
    ) -> None:
        """`start` is a state of `plan.whole`. Paths that cannot beat the `best` are left out.

        The kernel's stacks are given back when `stacks` is closed.
        """
        self._stacks = stacks
        self._plan, self._best, self._context = plan, best, context
        puzzle = plan.split.first_phase
        self._shared = puzzle._derived.get(_Shared, lambda: _Shared(plan, context))
        self.variations = self._shared.variations
        self._images = self.variations.images(start)
        self._estimator = stacks.enter_context(Descents(puzzle, context)).for_length(0)
        self._lock = threading.Lock()
        self._threads = self._listed = 0
        plain, bounds = self._positions(0)
        #: On the length of any solution.
        self.lower_bound = int(bounds.max())
        self._passes = self._all_passes(plain, bounds)

    def batches(self) -> Iterator[Batch | None]:
        """One thread's batches, with None after each slice. Tables do not affect what they hold."""
        self._threads += 1
        descents = Descents(self._plan.split.first_phase, self._context, _MOST_BATCH // 2)
        self._stacks.enter_context(descents)
        steps, variations = forward_steps(self._plan.whole), self.variations
        batch, wanted = self._new_batch(0, 0), 0
        while task := self._next_pass():
            endings = self._shared.endings[min(task.length, len(self._shared.endings) - 1)]
            tables = steps, task.positions, variations.twins, endings, variations.costs
            if task.total >= len(batch.trail):
                yield from self._hand_over(batch)
            for beginnings in self._beginnings(descents, task, endings.cases.shape[1]):
                while len(beginnings):
                    if not batch.filled[0]:
                        wanted = self._batch_size()
                        batch = self._new_batch(wanted, task.total + _MOST_WAIT)
                    beginnings = beginnings[complete(*tables, beginnings, batch, wanted) :]
                    if batch.filled[0] >= wanted or self._context.seconds_left < _LAST_SECONDS:
                        yield from self._hand_over(batch)
                yield None
        yield from self._hand_over(batch)

    def close(self) -> None:
        """Hand out no more passes, and let go of the positions and the tables."""
        self._passes = iter(())
        del self._estimator

    def _batch_size(self) -> int:
        return min(max(self._listed, _LEAST_BATCH), _MOST_BATCH) if self._listed else FIRST_BATCH

    def _new_batch(self, wanted: int, longest: int) -> Batch:
        room, slots = wanted + self._shared.most_paths, self._plan.whole.pieces.slots
        return Batch(
            np.zeros(1, np.int64),
            np.empty((room, MOVES + longest), np.int64),
            np.empty((room, slots), np.uint16),
            np.empty((longest + 1, slots), np.uint16),
        )

    def _hand_over(self, batch: Batch) -> Iterator[Batch]:
        """Yield the part that is filled, if there is any, and then empty it."""
        if filled := int(batch.filled[0]):
            self._listed += filled
            yield batch._replace(rows=batch.rows[:filled], ends=batch.ends[:filled])
            batch.filled[0] = 0

    def _beginnings(self, descents: Descents, task: _Pass, left_out: int) -> Iterator[Array]:
        """[path, (position, case, ...)]: all but the last moves of a pass, a slice at a time."""
        cosets, length = task.positions.cosets, task.length - left_out
        if not length:
            yield np.arange(len(cosets), dtype=np.int32)[task.share :: task.shares, None].copy()
            return
        descent = descents.for_length(length)
        descent.begin(cosets, length, task.share, task.shares)
        descent.progress["beyond"], descent.progress["simple"] = left_out, True
        while not descent.finished:
            descents.advance(descent)
            yield descent.found.copy()

    def _next_pass(self) -> _Pass | None:
        with self._lock:
            return next(self._passes, None)

    def _positions(self, tail_length: int) -> tuple[Positions, Array]:
        """Those with tails of this length, and a lower bound on the first phase of each."""
        positions = self.variations.positions(self._images, tail_length)
        return positions, self._estimator.bounds(positions.cosets)

    def _all_passes(self, plain: Positions, bounds: Array) -> Iterator[_Pass]:
        """All the work, by the rising length of path and tail together.

        Longer tails give many more positions. They join once the paths so far have cost about as
        much as setting them up will, and then catch up with the others.
        """
        puzzle, tails = self._plan.split.first_phase, self.variations.tails
        joined, totals = [(plain, bounds)], [int(bounds.min())]  # by tail length: its next total
        reached = 0
        while True:
            affordable = _FEW_POSITIONS + _POSITIONS_A_PATH * self._listed
            for cases, _ in tails[len(joined) :]:
                if len(cases) * len(plain.views) > affordable:
                    break
                joined.append(self._positions(len(joined)))
                totals.append(int(joined[-1][1].min()) + len(totals))
            tail_length = totals.index(total := min(totals))
            if total * min(self._plan.costs) >= self._best.cost:
                return
            if total > _LONG and total >= (puzzle.count() or math.inf):
                return  # no path that long is left, and each ended outside the subgroup
            totals[tail_length] += 1
            (positions, bounds), length = joined[tail_length], total - tail_length
            reached = max(reached, total)
            yield from self._divided(positions, (bounds <= length).nonzero()[0], length, reached)

    def _divided(
        self, positions: Positions, rows: Array, length: int, total: int
    ) -> Iterator[_Pass]:
        """The work from some `rows` of `positions`, cut so that every thread has a share."""
        threads = self._threads if self._listed >= _DIVIDE_FROM else 1
        size = min(self._estimator.room, math.ceil(len(rows) / threads))
        shares = math.ceil(threads / len(rows))
        for first in range(0, len(rows), size):
            part = positions.part(rows[first : first + size])
            yield from (_Pass(part, length, total, share, shares) for share in range(shares))
