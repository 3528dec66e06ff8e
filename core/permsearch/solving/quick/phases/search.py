"""The search of the two-phase method. It is this loop:

    for length in count():
        for position, tail in positions(start):
            for path in solutions(first_phase, position, length - len(tail)):
                for rest in range(best.cost - length):
                    for ending in solutions(second_phase, path(position), rest):
                        best.offer(path + ending + tail)

A longer first phase has many times as many paths, and some of those end nearer the goal. But a
short path is worth more, since it leaves more moves for the rest. So there are many positions (see
`positions.py`), each with short paths of its own.

Both inner loops run in kernels. `first_phase.py` lists the paths in batches, and here the databases
rule out nearly all of a batch before the second phase searches from the rest.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from statistics import fmean
from time import monotonic

import numpy as np

from permsearch.heuristics.patterns.database import IMPOSSIBLE
from permsearch.jit.arrays import Array
from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board
from permsearch.solving.quick.method import Best
from permsearch.solving.quick.phases.arrays import (
    COST,
    MOVES,
    PATH_LENGTH,
    TOTAL_LENGTH,
    VIEW,
    Batch,
)
from permsearch.solving.quick.phases.descents import Descents
from permsearch.solving.quick.phases.first_phase import FIRST_BATCH, FirstPhases
from permsearch.solving.quick.phases.subgroups import PhasePlan

# The first round gives up at either of these, after a few seconds.
_MOST_FIRST_PATHS, _MOST_FIRST_NODES = 2_000, 100_000_000
_ROUND_SECONDS = 0.1  # of a later round, after which the limits are checked


class PhaseSearch:
    """One query's search, which runs a round at a time."""

    def __init__(self, plan: PhasePlan, start: Board, best: Best, context: Context) -> None:
        """`start` is a state of `plan.whole`."""
        self._plan, self._best, self._context = plan, best, context
        costs = [sum(plan.costs[case] for case in spelling) for spelling in plan.spellings]
        # An optimistic cost for a move of the second phase. With equal costs it is exact.
        self._move_cost = (min(costs) + fmean(costs)) / 2
        self._stacks = ExitStack()
        self._first_phases = FirstPhases(plan, start, best, context, self._stacks)
        self.lower_bound = self._first_phases.lower_bound
        self._lock = threading.Lock()
        self._started = 0  # workers, including those that have ended
        self._tried = 0  # paths
        self._workers = [self._new_worker()]

    @property
    def finished(self) -> bool:
        """Whether every first phase that costs less than the best solution has been tried."""
        return not self._workers

    def first_round(self) -> None:
        """Try a fixed number of paths on one thread, or more while none has ended in the subgroup.

        Neither tables nor timing affect which, unless the puzzle defeats the tables.
        """
        context, before = self._context, self._context.generated
        for _ in self._workers[0]:
            context.check()
            enough = FIRST_BATCH if self._best.moves is not None else _MOST_FIRST_PATHS
            if self._tried >= enough or context.generated - before > _MOST_FIRST_NODES:
                return
        self._workers.clear()

    def next_round(self) -> None:
        """Go on for a moment, on every thread."""
        context = self._context
        deadline = monotonic() + min(_ROUND_SECONDS, context.seconds_left)
        self._workers += [self._new_worker() for _ in range(context.threads - self._started)]

        def work(worker: Iterator[None]) -> None:
            for _ in worker:
                if monotonic() > deadline:
                    return
            self._workers.remove(worker)

        in_threads(work, self._workers, context.threads, context.check)

    def close(self) -> None:
        """End the search, and let go of its memory without waiting for the garbage collector."""
        self._workers.clear()
        self._first_phases.close()
        self._stacks.close()

    def _new_worker(self) -> Iterator[None]:
        self._started += 1
        descents = Descents(self._plan.split.second_phase, self._context)
        return self._work(self._stacks.enter_context(descents))

    def _work(self, descents: Descents) -> Iterator[None]:
        """One thread's work. It yields after each slice."""
        for batch in self._first_phases.batches():
            if batch:
                yield from self._finish(descents, batch)
                self._tried += len(batch.rows)
            yield

    def _finish(self, descents: Descents, batch: Batch) -> Iterator[None]:
        """Run the second phase from the ends of a `batch`, by its rising length."""
        half, best, (_, rows, ends, _) = self._plan.split.second_phase, self._best, batch
        if self._plan.may_miss_subgroup:
            inside = [bool(half.solvability(tuple(end)).solvable) for end in ends.tolist()]
            rows, ends = rows[inside], ends[inside]
        if not len(rows):
            return
        most = math.ceil(min((best.cost - rows[:, COST].min()) / self._move_cost, IMPOSSIBLE)) - 1
        bounds = descents.for_length(1).bounds(ends, most)
        for rest in count(int(bounds.min())):
            hopeful = rows[:, COST] + np.maximum(bounds, rest) * self._move_cost < best.cost
            if rest > most or not len(kept := hopeful.nonzero()[0]):
                return
            rows, ends, bounds = rows[kept], ends[kept], bounds[kept]
            near = bounds <= rest
            yield from self._solve(descents, rows[near], ends[near], rest)

    def _solve(self, descents: Descents, rows: Array, ends: Array, rest: int) -> Iterator[None]:
        """Offer each solution with a second phase of `rest` moves that may beat the best."""
        best, more = self._best, rest * self._move_cost
        if not rest:
            for row in rows[(ends == self._plan.split.second_phase.home).all(axis=1)]:
                self._offer(row.tolist(), [])
            return
        descent = descents.for_length(rest)
        while len(rows):
            cost, done = best.cost, descent.room
            descent.begin(ends[:done], rest)
            while not descent.finished and best.cost == cost:
                descents.advance(descent)
                for root, *moves in descent.found.tolist():
                    if rows[root, COST] + more < best.cost:
                        self._offer(rows[root].tolist(), moves)
                yield
            if best.cost == cost:
                rows, ends = rows[done:], ends[done:]
            else:  # begin again, with only those that can still do better
                hopeful = rows[:, COST] + more < best.cost
                rows, ends = rows[hopeful], ends[hopeful]

    def _offer(self, row: list[int], moves: list[int]) -> None:
        """Offer a batch's `row`, with the second phase's `moves` between its path and its tail."""
        cases = row[MOVES : MOVES + row[TOTAL_LENGTH]]
        middle = [case for move in moves for case in self._plan.spellings[move]]
        cases = cases[: row[PATH_LENGTH]] + middle + cases[row[PATH_LENGTH] :]
        view = self._first_phases.variations.views[row[VIEW]]
        names = [self._plan.whole.moves[view.cases[case]].name for case in cases]
        with self._lock:
            self._best.offer(names[::-1] if view.backward else names)
