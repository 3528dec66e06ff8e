"""The search of the two-phase method. It is this loop:

    for length in count():
        for view in views:
            for path in solutions(first_phase, view(start), length):
                for rest in range(best.cost - length):
                    for ending in solutions(second_phase, path(view(start)), rest):
                        best.offer(path + ending)

A longer first phase has many times as many paths, and some of those end nearer the goal. Each view
is a symmetric or inverse position, and has paths of its own at the short lengths, which are cheap.
Both inner loops are passes of the IDA* kernel, and one pass tries hundreds of paths.
"""

import math
import threading
from collections.abc import Iterator
from functools import partial
from itertools import count
from statistics import fmean
from time import monotonic
from typing import NamedTuple

import numpy as np

from permsearch.groups import permutations
from permsearch.heuristics.patterns.database_sets import database_sets
from permsearch.jit.arrays import Array
from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.model.derived import derived
from permsearch.permutation import symmetries
from permsearch.permutation.cases import inverse
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.deepening import Descent
from permsearch.search.compiled.move_pruning import move_pruning
from permsearch.solving.quick.method import Best
from permsearch.solving.quick.phases.search_kernel import play
from permsearch.solving.quick.phases.subgroups import PhasePlan
from permsearch.tables.numbering.compiling import forward_steps

_FIRST_PATHS = 64  # that the first round tries: enough for a fair solution within milliseconds
_MOST_FIRST_PATHS, _MOST_FIRST_NODES = 2_000, 100_000_000  # at which it gives up: a few seconds
_FIRST_BATCH, _BATCH = 16, 512  # paths that share the passes of the second phase
_SLICE_NODES = 60_000  # nodes in one slice: a few ms
_ROUND_SECONDS = 0.1  # of a later round, after which the limits are checked
_LONG = 50  # moves: only a first phase this long is worth comparing with the number of cosets
_SPARE_DEPTH = 8  # so that a stack serves several passes


class _View(NamedTuple):
    """A position that is as hard as the start. Its case `c` is the start's case `cases[c]`."""

    view: symmetries.View
    cases: list[int]
    backward: bool  # whether its solutions are to be read from the end


@derived
def _views(puzzle: PermutationPuzzle, inside: frozenset[int]) -> list[_View]:
    """A view for each image of the subgroup whose cases are `inside`, and the same inverted."""
    group = symmetries.symmetry_group(puzzle)
    found: dict[frozenset[int], _View] = {}
    for view, images in zip(group.views, group.cases, strict=True):
        back = list(permutations.inverted(images))
        found.setdefault(frozenset(back[case] for case in inside), _View(view, back, False))
    views = list(found.values())
    if inverted := symmetries.inverted(puzzle):
        undo = [puzzle.cases.index(inverse(case, puzzle.pieces)) for case in puzzle.cases]
        views += [
            _View(inverted.then(view), [undo[case] for case in cases], True)
            for view, cases, _ in views
        ]
    return views


class _Position(NamedTuple):
    """The start through one view, as a state of the whole puzzle and of the first phase."""

    view: _View
    state: Board
    coset: Board


class _Pass(NamedTuple):
    """One share of the first-phase paths of one length from one position."""

    position: _Position
    length: int
    share: int
    shares: int


class _Phase:
    """One thread's IDA* for one phase: the kernel's tables, and a stack that grows as needed."""

    def __init__(self, puzzle: PermutationPuzzle, context: Context, listing: bool) -> None:
        """With `listing`, a slice collects a batch of solutions. Otherwise it stops at each."""
        heuristic = database_sets(puzzle).heuristic(context)
        self._new_descent = partial(
            Descent,
            move_pruning(puzzle, context),
            heuristic.compiled_databases,
            context=context,
            copies=2 * context.threads,
            wanted=_BATCH if listing else 1,
            simple=listing,
        )
        self._descent: Descent | None = None

    def descent(self, length: int) -> Descent:
        """The kernel's driver, with a stack for paths of at least this `length`."""
        if self._descent is None or self._descent.longest < length:
            self._descent = self._new_descent(length + _SPARE_DEPTH)
        return self._descent


class PhaseSearch:
    """One query's search, which runs a round at a time."""

    def __init__(self, plan: PhasePlan, start: Board, best: Best, context: Context) -> None:
        """`start` is a state of `plan.whole`."""
        self._plan, self._best, self._context = plan, best, context
        self._costs = np.array(plan.costs)
        whole, split = plan.whole, plan.split
        shape = whole.pieces.slots, whole.pieces.value_count
        self._second_phase_values = np.zeros(shape, np.uint16)
        for row, values in zip(self._second_phase_values, split.second_phase_values, strict=True):
            row[: len(values)] = values
        numbers = {move.name: n for n, move in enumerate(whole.moves)}
        self._spellings = [[numbers[each.name]] * each.amount for each in split.powers]
        costs = [sum(plan.costs[case] for case in spelling) for spelling in self._spellings]
        # An optimistic cost for a move of the second phase. With equal costs it is exact.
        self._move_cost = (min(costs) + fmean(costs)) / 2
        views = _views(whole, frozenset(case for case, *_ in self._spellings))
        states = {view.view.of(start): view for view in reversed(views)}
        self._positions = [_Position(v, s, split.merge(s)) for s, v in reversed(states.items())]
        self._lock = threading.Lock()
        self._started = 0  # workers, including those that have ended
        self._tried = 0  # paths
        self._passes = self._all_passes()
        self._workers = [self._new_worker()]
        self._heuristic = database_sets(split.first_phase).heuristic(context)
        self.lower_bound = max(self._heuristic(each.coset) for each in self._positions)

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
            enough = _FIRST_PATHS if self._best.moves is not None else _MOST_FIRST_PATHS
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

    def _all_passes(self) -> Iterator[_Pass]:
        """The first phase's work by rising length, cut so that every worker has a share."""
        puzzle, cheapest = self._plan.split.first_phase, self._costs.min()
        pruning = move_pruning(puzzle, self._context)
        bounds = [(self._heuristic(p.coset), pruning.parity(p.coset)) for p in self._positions]
        for length in count():
            if length > _LONG and length >= (puzzle.count() or math.inf):
                return  # no path that long is left, and each ended outside the subgroup
            for position, (least, parity) in zip(self._positions, bounds, strict=True):
                if length * cheapest >= self._best.cost:
                    return
                if length >= least and parity in (None, length % 2):
                    workers = self._started if length else 1
                    shares = math.ceil(workers / len(self._positions))
                    yield from (_Pass(position, length, n, shares) for n in range(shares))

    def _new_worker(self) -> Iterator[None]:
        self._started += 1
        first_phase = _Phase(self._plan.split.first_phase, self._context, listing=True)
        second_phase = _Phase(self._plan.split.second_phase, self._context, listing=False)
        return self._work(first_phase, second_phase)

    def _work(self, first_phase: _Phase, second_phase: _Phase) -> Iterator[None]:
        """One thread's work: it takes pass after pass, and yields after each slice."""
        while task := self._next_pass():
            for paths in self._batches(first_phase, task):
                if len(paths):
                    yield from self._finish(second_phase, task.position, paths)
                    self._tried += len(paths)
                yield

    def _next_pass(self) -> _Pass | None:
        with self._lock:
            return next(self._passes, None)

    def _batches(self, phase: _Phase, task: _Pass) -> Iterator[Array]:
        """The paths of a pass, [path, case], with an empty batch after each slice.

        The first batch is small, since it has to find a solution that bounds the others.
        """
        position, length, share, shares = task
        waiting = np.zeros((0, length), np.int32)
        if not length:
            if self._plan.split.first_phase.is_goal(position.coset):
                yield np.zeros((1, 0), np.int32)
            return
        descent = phase.descent(length)
        descent.begin([position.coset], length, share, shares)
        while not descent.finished:
            self._advance(descent)
            waiting = np.concatenate([waiting, descent.found[:, 1:]])
            yield waiting[:0]
            while len(waiting) >= (size := min(max(self._tried, _FIRST_BATCH), _BATCH)):
                yield waiting[:size]
                waiting = waiting[size:]
        yield waiting

    def _finish(self, phase: _Phase, position: _Position, paths: Array) -> Iterator[None]:
        """Run the second phase from the ends of `paths`, and offer the solutions that it finds.

        Yields after each slice.
        """
        whole, half = self._plan.whole, self._plan.split.second_phase
        states = np.empty((len(paths), whole.pieces.slots), np.uint16)
        trail = np.empty((paths.shape[1] + 1, whole.pieces.slots), np.uint16)
        play(forward_steps(whole), np.array(position.state, np.uint16), paths, states, trail)
        states = self._second_phase_values[np.arange(whole.pieces.slots), states]
        if self._plan.may_miss_subgroup:
            inside = [bool(half.solvability(tuple(row)).solvable) for row in states.tolist()]
            paths, states = paths[inside], states[inside]
        if not len(paths):
            return
        for path in paths[(states == half.home).all(axis=1)]:
            self._offer(position.view, path.tolist())
        spent = self._costs[position.view.cases][paths].sum(axis=1).min()

        def may_improve(rest: int) -> bool:
            return bool(spent + math.floor(rest * self._move_cost) < self._best.cost)

        room = phase.descent(1).room
        for first in range(0, len(paths), room):
            descent, rest = None, 1
            while may_improve(rest):
                if descent and rest <= descent.longest:
                    descent.again(rest)
                else:
                    descent = phase.descent(rest)
                    descent.begin(states[first : first + room], rest)
                while may_improve(rest) and not descent.finished:
                    self._advance(descent)
                    for root, *moves in descent.found.tolist():
                        if may_improve(rest):
                            ending = [case for move in moves for case in self._spellings[move]]
                            self._offer(position.view, paths[first + root].tolist() + ending)
                    yield
                rest += 1

    def _advance(self, descent: Descent) -> None:
        descent.advance(_SLICE_NODES)
        with self._lock:
            descent.count_work(self._context)

    def _offer(self, view: _View, cases: list[int]) -> None:
        moves = self._plan.whole.moves
        names = [moves[view.cases[case]].name for case in cases]
        with self._lock:
            self._best.offer(names[::-1] if view.backward else names)
