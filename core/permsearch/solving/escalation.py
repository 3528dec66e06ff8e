"""Which engine and which heuristic a strategy gets, and when it is worth starting again.

The compiled engine and pattern databases cost time before they save any. So a search starts
without them, and moves up each time that it has cost about as much as the next step would:

    1. in Python, with the puzzle's own heuristic or none, for as long as loading Numba takes
    2. compiled, with a sum of terms or the first small pattern databases
    3. with the next larger databases, each time that searching has cost as much as building them

Each stage starts the search again, and one is skipped if what the next needs is at hand already.
The user's choice of an engine or a heuristic is kept in every stage.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from permsearch import jit
from permsearch.arrays import engine as array_engine
from permsearch.heuristics import named
from permsearch.heuristics.patterns.database_sets import DatabaseSets, database_sets
from permsearch.model import machine
from permsearch.model.clock import clock
from permsearch.model.context import Context, own_heuristic
from permsearch.model.errors import MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.as_data import as_data, compilable, over_arrays
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.solving.choose_heuristic import HeuristicChoice, heuristic_choice

#: Whether a stage should end.
Until = Callable[[Context], bool]

# What a node costs in Python, in nodes of a breadth-first search: with a derived heuristic, and
# with the puzzle's own.
_GUIDED_NODE, _OWN_NODE = 4, 8


class Escalation:
    """The stages of one search, on the engine that was asked for or else on the one that pays."""

    def __init__(
        self, strategy: TextbookStrategy, puzzle: Puzzle[Any], start: Any, context: Context
    ) -> None:
        self._strategy, self._puzzle, self._start = strategy, puzzle, start
        self._context, self._data = context, as_data(puzzle)
        self._arrays = over_arrays(puzzle) if context.engine != "python" else None
        self._compiles = compilable(puzzle, context) is not None or self._arrays is not None
        self._must_compile = self._compiles and context.engine == "compiled"

    def run(self, heuristic: Heuristic | None = None) -> Result:
        """The first answer of any stage: by `heuristic`, the user's, or the best as it goes."""
        strategy, context, data = self._strategy, self._context, self._data
        if heuristic or not strategy.informed:
            return self._guided_by(heuristic or NO_HEURISTIC)
        if data is None:
            return self._guided_by(context.heuristic(self._puzzle))
        if chosen := context.chosen_heuristic:
            # `patterns` with no size may grow, where that cannot change the length of the answer.
            if chosen.factory is named.patterns and not chosen.parameters and strategy.optimal:
                return self._growing(data, partial(named.patterns, data))
            return self._guided_by(context.heuristic(data))
        choice = heuristic_choice(data)
        if data.has_heuristic:
            return self._by_own(data, choice) or self._by_derived(data, choice)
        return self._by_none(data, choice) or self._by_derived(data, choice)

    def _guided_by(self, heuristic: Heuristic) -> Result:
        """In Python while the job is small, and then compiled if kernels can use `heuristic`."""
        if not self._compiles:
            return self._finish(heuristic, False)
        in_kernels = self._arrays.compiles(heuristic) if self._arrays else runs_compiled(heuristic)
        if self._must_compile and not in_kernels and self._strategy.forgetful:
            self._say_once(
                f"the heuristic {heuristic.name} runs only in Python, so the search does"
            )
            return self._finish(heuristic, False)
        if in_kernels and not self._must_compile:
            if self._arrays:
                small = array_engine.outgrown(self._arrays)
            else:
                assert self._data
                by_levels = not (self._strategy.honours_costs or self._strategy.forgetful)
                node_cost = 1 if heuristic is NO_HEURISTIC else _GUIDED_NODE
                small = _outgrown(self._data, node_cost, by_levels)
            if result := self._try(heuristic, small):
                return result
        in_batches = heuristic.prefers_batches and not self._strategy.forgetful
        return self._finish(heuristic, self._must_compile or in_kernels or in_batches)

    def _by_own(self, data: PermutationPuzzle, choice: HeuristicChoice) -> Result | None:
        """The answer by the puzzle's own heuristic, or None once a derived one should take over."""
        context, own = self._context, own_heuristic(data, self._context)
        if not self._compiles:
            return self._finish(own, False)
        if self._must_compile and choice.own_is_best(context):
            if not self._strategy.forgetful:
                return self._finish(own, True)
            self._say_once(
                "the puzzle's own heuristic runs only in Python, so a derived one is used"
            )
        if self._must_compile or choice.ready(context):
            return None
        outgrown = _outgrown(data, _OWN_NODE)

        def replaced(stage: Context) -> bool:
            context.settled = outgrown(stage) and choice.own_is_best(context)
            return outgrown(stage) and not context.settled

        try:
            return self._until(own, False, replaced)
        except MemoryLimitError:
            if choice.own_is_best(context):
                raise
        return None

    def _by_none(self, data: PermutationPuzzle, choice: HeuristicChoice) -> Result | None:
        """The answer, if it lies so near that no heuristic is worth deriving."""
        if self._strategy.optimal and not self._must_compile and not choice.ready(self._context):
            return self._try(NO_HEURISTIC, _outgrown(data, _GUIDED_NODE))
        return None

    def _by_derived(self, data: PermutationPuzzle, choice: HeuristicChoice) -> Result:
        """The answer by terms or pattern databases, which grow if that could pay."""
        context = self._context
        if not self._strategy.optimal:  # its answer depends on the heuristic, which must stay
            return self._guided_by(
                choice.terms(context) if data.has_heuristic else choice.best(context)
            )
        if not choice.databases_could_win(context):
            return self._finish(choice.best(context), self._compiles)
        return self._growing(data, choice.best)

    def _growing(self, data: PermutationPuzzle, best: Callable[[Context], Heuristic]) -> Result:
        """By the `best` heuristic at hand, and anew whenever larger databases are paid for."""
        context, sets, last = self._context, database_sets(data), clock()

        def paid_for(stage: Context) -> bool:
            nonlocal last
            sets.searched, last = sets.searched + clock() - last, clock()  # over all queries
            price = growing_seconds(sets, stage)
            context.settled = price == math.inf
            return sets.searched >= price

        while True:
            heuristic, last = best(context), clock()
            try:
                if result := self._until(heuristic, self._compiles, paid_for):
                    return result
            except MemoryLimitError:
                if sets.next_budget(context) is None:
                    raise
            del heuristic  # here, where no traceback keeps the old tables alive
            sets.grow(context)

    def _try(self, heuristic: Heuristic, until: Until) -> Result | None:
        """The answer in Python, or None if the search meets `until` or runs out of memory."""
        with suppress(MemoryLimitError):
            return self._until(heuristic, False, until)
        return None

    def _finish(self, heuristic: Heuristic, compiled: bool) -> Result:
        """The last stage: the answer, however long it takes."""
        self._context.settled = True
        result = self._until(heuristic, compiled, None)
        assert result
        return result

    def _until(self, heuristic: Heuristic, compiled: bool, until: Until | None) -> Result | None:
        """The answer, or None if the search meets `until` first."""
        strategy, puzzle, start = self._strategy, self._puzzle, self._start
        if heuristic.rules_out(start):
            return self._context.unsolvable(
                "the pieces that a pattern database follows cannot reach their goal"
                if heuristic.compiled_databases
                else f"the heuristic {heuristic.name} shows that no goal can be reached"
            )
        with self._context.stage(heuristic=heuristic, until=until) as stage:
            stage.check()  # setting up a search of a huge puzzle takes seconds
            if compiled and self._data:
                with jit.running(stage):
                    return strategy.search_compiled(self._data, start, stage)
            result = None
            if compiled and self._arrays:
                result = array_engine.search(strategy, self._arrays, start, stage)
            return result or strategy.search(puzzle, start, stage)
        return None

    def _say_once(self, message: str) -> None:
        self._puzzle._derived.get(message, partial(self._context.notice, message))


def runs_compiled(heuristic: Heuristic) -> bool:
    """Whether kernels can evaluate it."""
    return bool(heuristic is NO_HEURISTIC or heuristic.terms_of or heuristic.compiled_databases)


def _outgrown(puzzle: PermutationPuzzle, node_cost: int, by_levels: bool = False) -> Until:
    """Whether a search in Python has cost as much as starting the compiled engine would.

    A search that goes `by_levels` would also pay to start each, so a thin one stays in Python.
    Python seldom hands memory back, so the search may take only a quarter of it.
    """
    nodes = machine.NODES_WHILE_KERNEL_STARTS if jit.loaded() else machine.NODES_WHILE_NUMBA_LOADS
    weight = machine.node_weight(puzzle.pieces.slots) * node_cost

    def outgrown(stage: Context) -> bool:
        levels = by_levels * stage.lower_bound * machine.NODES_WHILE_LEVEL_STARTS
        return stage.generated * weight >= nodes + levels or stage.claimed > stage.memory // 4

    return outgrown


def growing_seconds(sets: DatabaseSets, context: Context) -> float:
    """About how long the next larger set takes to build; infinite if there is none."""
    budget = sets.next_budget(context)
    return machine.DATABASES_START + budget * machine.DATABASE_BYTE if budget else math.inf
