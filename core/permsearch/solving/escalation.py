"""Which engine and which heuristic an algorithm gets, and when it is worth starting again.

The compiled engine and pattern databases cost time before they save any. So a search starts
without them, and moves up each time that it has cost about as much as the next step would.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from permsearch import jit
from permsearch.heuristics import named
from permsearch.heuristics.patterns.database_sets import DatabaseSets, database_sets
from permsearch.model.context import Context, own_heuristic
from permsearch.model.errors import MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.as_data import as_data, compilable
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import CompiledStrategy, TextbookStrategy
from permsearch.solving.choose_heuristic import HeuristicChoice, heuristic_choice
from permsearch.solving.race import clock

# The states of a usual size that Python generates while the compiled engine starts.
_WHILE_NUMBA_LOADS, _ONCE_LOADED, _USUAL_SLOTS = 150_000, 2_000, 64
# Building a set of pattern databases.
_LEAST_SECONDS, _SECONDS_A_BYTE = 0.5, 4e-8

Search = Callable[[Context], Result]
Watcher = Callable[[Context], None]


class BudgetSpent(Exception):
    """A search has cost as much as something better would."""


def escalate(
    algorithm: TextbookStrategy,
    puzzle: Puzzle[Any],
    start: Any,
    context: Context,
    heuristic: Heuristic | None = None,
) -> Result:
    """The algorithm's answer, on the engine that was asked for or else on the one that pays.

    Without a `heuristic` it gets the one that the user chose, or else the best as it goes.
    """
    return _Escalation(algorithm, puzzle, start, context).run(heuristic)


class _Escalation:
    """The stages of one search."""

    def __init__(
        self, algorithm: TextbookStrategy, puzzle: Puzzle[Any], start: Any, context: Context
    ) -> None:
        self._algorithm, self._puzzle, self._start = algorithm, puzzle, start
        self._context, has_kernel = context, isinstance(algorithm, CompiledStrategy)
        self._compiles = compilable(puzzle, context) is not None and has_kernel
        self._insists = self._compiles and context.engine == "compiled"

    def run(self, heuristic: Heuristic | None) -> Result:
        """The first answer of any stage."""
        algorithm, context, data = self._algorithm, self._context, as_data(self._puzzle)
        if heuristic or not algorithm.informed:
            return self._guided_by(heuristic or NO_HEURISTIC)
        if data is None:
            return self._guided_by(context.heuristic(self._puzzle))
        if chosen := context.chosen_heuristic:
            # `patterns` with no size may grow, where that cannot change the length of the answer.
            if chosen.factory is named.patterns and not chosen.parameters and algorithm.optimal:
                return self._growing(data, partial(named.patterns, data))
            return self._guided_by(context.heuristic(data))
        choice = heuristic_choice(data)
        if data.has_heuristic:
            return self._by_own(data, choice) or self._by_derived(data, choice)
        return self._by_none(data, choice) or self._by_derived(data, choice)

    def _guided_by(self, heuristic: Heuristic) -> Result:
        """In Python while the job is small, and then compiled if kernels can use `heuristic`."""
        data, in_kernels = as_data(self._puzzle), runs_compiled(heuristic)
        if self._insists and not in_kernels and self._algorithm.forgetful:
            self._say_once(
                f"the heuristic {heuristic.name} runs only in Python, so the search does"
            )
            return self._stage(heuristic, False)
        if data and self._compiles and in_kernels and not self._insists:
            with suppress(BudgetSpent, MemoryLimitError):
                return self._stage(
                    heuristic, False, _small_job(data, 1 if heuristic is NO_HEURISTIC else 4)
                )
        return self._stage(heuristic, self._insists or (self._compiles and in_kernels))

    def _by_own(self, data: PermutationPuzzle, choice: HeuristicChoice) -> Result | None:
        """The answer by the puzzle's own heuristic, or None once a derived one should take over."""
        context, own = self._context, own_heuristic(data, self._context)
        if not self._compiles:
            return self._stage(own, False)
        if self._insists and choice.own_is_best(context):
            if not self._algorithm.forgetful:
                return self._stage(own, True)
            self._say_once(
                "the puzzle's own heuristic runs only in Python, so a derived one is used"
            )
        if self._insists or choice.ready(context):
            return None
        small = _small_job(data, 8)

        def watch(stage: Context) -> None:
            try:
                small(stage)
            except BudgetSpent:
                if not choice.own_is_best(context):
                    raise

        try:
            return self._stage(own, False, watch)
        except (BudgetSpent, MemoryLimitError):
            if choice.own_is_best(context):
                raise
        return None

    def _by_none(self, data: PermutationPuzzle, choice: HeuristicChoice) -> Result | None:
        """The answer, if it lies so near that no heuristic is worth deriving."""
        if self._algorithm.optimal and not self._insists and not choice.ready(self._context):
            with suppress(BudgetSpent, MemoryLimitError):
                return self._stage(NO_HEURISTIC, False, _small_job(data, 4))
        return None

    def _by_derived(self, data: PermutationPuzzle, choice: HeuristicChoice) -> Result:
        context = self._context
        if not self._algorithm.optimal:  # its answer depends on the heuristic, which must stay
            return self._guided_by(
                choice.terms(context) if data.has_heuristic else choice.best(context)
            )
        if not choice.databases_could_win(context):
            return self._stage(choice.best(context), self._compiles)
        return self._growing(data, choice.best)

    def _growing(self, data: PermutationPuzzle, best: Callable[[Context], Heuristic]) -> Result:
        """By the `best` heuristic at hand, and anew whenever larger databases are paid for."""
        context, sets = self._context, database_sets(data)
        while True:
            heuristic = best(context)
            try:
                return self._stage(heuristic, self._compiles, _until_paid_for(sets))
            except (BudgetSpent, MemoryLimitError) as error:
                if isinstance(error, MemoryLimitError) and sets.next_budget(context) is None:
                    raise
            del heuristic  # here, where no traceback keeps the old tables alive
            sets.grow(context)

    def _stage(
        self, heuristic: Heuristic, compiled: bool, watcher: Watcher | None = None
    ) -> Result:
        algorithm, puzzle, start = self._algorithm, self._puzzle, self._start
        if heuristic.rules_out(start):
            return self._context.unsolvable(
                "the pieces that a pattern database follows cannot reach their goal"
                if heuristic.compiled_databases
                else f"the heuristic {heuristic.name} shows that no goal can be reached"
            )

        def search(stage: Context) -> Result:
            stage.check()  # setting up a search of a huge puzzle takes seconds
            if not compiled:
                return algorithm.search(puzzle, start, stage)
            data = as_data(puzzle)
            assert data and isinstance(algorithm, CompiledStrategy)
            with jit.running(stage):
                return algorithm.search_compiled(data, start, stage)

        return run_stage(search, self._context, heuristic, watcher)

    def _say_once(self, message: str) -> None:
        self._puzzle._derived.get(message, partial(self._context.notice, message))


def runs_compiled(heuristic: Heuristic) -> bool:
    """Whether kernels can evaluate it."""
    return bool(heuristic is NO_HEURISTIC or heuristic.terms_of or heuristic.compiled_databases)


def run_stage(
    search: Search,
    context: Context,
    heuristic: Heuristic | None = None,
    watcher: Watcher | None = None,
) -> Result:
    """Run `search` in a child, whose work `context` adopts at each report and at the end."""

    def watch(stage: Context) -> None:
        context.adopt(stage)
        if watcher:
            watcher(stage)

    stage = context.child(heuristic=(lambda *_: heuristic) if heuristic else None, watcher=watch)
    try:
        return search(stage)
    finally:
        context.adopt(stage)


def _small_job(puzzle: PermutationPuzzle, slowness: int) -> Watcher:
    """A watcher that stops a search in Python once it has cost as much as starting Numba.

    `slowness` is what a state costs it, over what one costs a breadth-first search.
    Python seldom hands memory back, so it gets only a share.
    """
    states = _ONCE_LOADED if jit.loaded() else _WHILE_NUMBA_LOADS
    states = states * _USUAL_SLOTS // max(puzzle.pieces.slots, _USUAL_SLOTS)
    states //= slowness

    def watch(stage: Context) -> None:
        if stage.generated >= states or stage.claimed > stage.memory // 4:
            raise BudgetSpent

    return watch


def _until_paid_for(sets: DatabaseSets) -> Watcher:
    """A watcher that stops a search once this set has been searched for as long as the next takes
    to build. The account runs over all queries.
    """
    last = clock()

    def watch(stage: Context) -> None:
        nonlocal last
        sets.searched, last = sets.searched + clock() - last, clock()
        if sets.searched >= growing_seconds(sets, stage):
            raise BudgetSpent

    return watch


def growing_seconds(sets: DatabaseSets, context: Context) -> float:
    """About how long the next larger set takes to build; infinite if there is none."""
    budget = sets.next_budget(context)
    return _LEAST_SECONDS + budget * _SECONDS_A_BYTE if budget else math.inf
