"""Listing solutions by length, and then in move order.

Two walks give the same list. `OracleWalk` runs in Python and asks a search for the distance of each
state, so it serves any puzzle, starts at once, and is the reference. `CompiledWalk` is far quicker
wherever pattern databases prune well, but may take for ever where they do not.

So a listing starts in Python. Once that has cost as much as starting the compiled walk, that one is
tried beside it. As soon as it is the first to meet a solution, the listing switches to it for good.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from typing import TYPE_CHECKING, Any

from attrs import evolve

from permsearch import jit
from permsearch.heuristics.patterns.database_sets import database_sets
from permsearch.model import machine
from permsearch.model.clock import clock
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError, PermsearchError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data, compilable
from permsearch.solving import shares
from permsearch.solving.listing import rules as listing_rules
from permsearch.solving.listing.canonical import SequenceFilter
from permsearch.solving.listing.oracle import OracleWalk, Solutions
from permsearch.solving.listing.rules import ListingRules, MoveNames
from permsearch.solving.normalise import Normalised

if TYPE_CHECKING:
    from permsearch.solving.listing.compiled import CompiledWalk


class Lister:
    """Lists the solutions of any number of queries, with `oracle` as the search for distances.

    A solution visits no state twice, and ends at the first goal that it meets.
    """

    def __init__(self, oracle: Strategy) -> None:
        self._oracle = oracle

    def first(self, puzzle: Puzzle[Any], start: Any, context: Context, known: Result) -> MoveNames:
        """The first shortest solution in move order, given one that is `known`."""
        listing = _Listing(puzzle, ListingRules(), self._oracle, context)
        return next(listing.by_length([start], known, 0))[1]

    def results(
        self,
        query: Normalised,
        rules: ListingRules,
        slack: float,
        context: Context,
        search: Callable[[], Result],
    ) -> Iterator[Result]:
        """The solutions that keep to `rules`, each replayed. Bad rules raise at once.

        `search` gives the query's ordinary answer, which shows how long a solution is at least.
        """
        rules = listing_rules.spelt_out(rules, query)
        puzzle = listing_rules.with_free_ending(query.puzzle, rules.free_after)
        if compilable(query.puzzle, context) and not as_data(puzzle):
            context.notice("free moves with guards, and so many goals, need the python engine")
            context.engine = "python"
        openings = listing_rules.freely_reached(puzzle, query.state, rules.free_before)
        listing = _Listing(puzzle, rules, self._oracle, context)

        def listed() -> Iterator[Result]:
            known = None if rules.free_before or rules.free_after else search()
            if known and known.status is not Status.SOLVED:
                return
            starts = [s for s in openings if known or puzzle.solvability(s).solvable is not False]
            for start, path in listing.by_length(starts, known, slack):
                opening = openings[start]
                ending = _replayed_ending(query, opening, path, rules.free_after)
                moves = (*opening, *path, *ending)
                yield evolve(
                    context.solved(path, len(path) == context.lower_bound),
                    moves=moves,
                    states=tuple(accumulate(moves, query.original._child, initial=query.start)),
                    free=(len(opening), len(ending)),
                    strategy=known.strategy if known else context.strategy,
                )

        return listed()


def _replayed_ending(
    query: Normalised, opening: MoveNames, path: MoveNames, free: MoveNames
) -> MoveNames:
    """The `free` moves that finish a solution, once it is replayed on the query as it was asked."""
    puzzle, state = query.original, query.start
    for name in opening:
        state = puzzle._child(state, name)
    fault = query._replace(start=state).fault(path)
    if fault and free:
        state = puzzle._trail(state, path)[-1]
        for end, ending in listing_rules.freely_reached(puzzle, state, free).items():
            if not query._replace(start=end).fault(()):
                return ending
    if fault:
        raise PermsearchError(f"the listing gave a wrong solution: {fault}")
    return ()


class _Listing:
    """One listing: the lengths in turn, and which walk lists them."""

    def __init__(
        self, puzzle: Puzzle[Any], rules: ListingRules, oracle: Strategy, context: Context
    ) -> None:
        self._puzzle, self._rules, self._context = puzzle, rules, context
        self._data = compilable(puzzle, context)
        self._sequences = SequenceFilter(
            puzzle,
            "uncanonical" if rules.canonical else "banned",
            frozenset(rules.not_first),
            frozenset(rules.not_last),
            context.check,
        )
        self._python = OracleWalk(puzzle, self._sequences, rules.canonical, oracle, context)
        self._compiled: CompiledWalk | None = None
        self._switched = False
        self._python_credit = math.inf  # seconds, until the compiled walk has a turn
        self._trial_share = shares.TRIAL_SHARE

    def by_length(
        self, starts: list[Any], known: Result | None, slack: float
    ) -> Iterator[tuple[Any, MoveNames]]:
        """Each solution with the first of `starts` that it solves. `known` solves the only one."""
        puzzle, rules, context, least = self._puzzle, self._rules, self._context, 0
        if solved := [start for start in starts if puzzle.is_goal(start)]:
            yield solved[0], ()
            return
        if not starts or not listing_rules.may_end(puzzle, rules.not_last):
            return
        if known:
            least = len(known.moves)
            least = least if known.optimal else int(self._python.distance(starts[0], least))
        self._plan(known)
        longest: float | None = None  # until there is a solution
        for length in count(max(least, 1)):
            if not starts or length > (longest or math.inf):
                return
            if not longest:
                context.reach(length)
            given: set[MoveNames] = set()
            several = len(starts) > 1
            shortest = length == least and not (rules.not_first or rules.not_last)
            for start in starts.copy():
                for path in self._of_length(start, length, shortest, starts):
                    longest = longest or min(length + slack, context.limits.depth or math.inf)
                    if path not in given:
                        if several:
                            given.add(path)
                        yield start, path

    def _plan(self, known: Result | None) -> None:
        """Decide which walk begins, from how the `known` solution was found."""
        if self._data is None:
            return
        by_idastar = known and known.strategy == "idastar" and known.engine == "compiled"
        ready = database_sets(self._data).ready(self._context)
        if self._context.engine == "compiled" or (
            known and by_idastar and known.heuristic == "patterns"
        ):
            self._compiled, self._switched = self._compiled_walk(), True
        elif by_idastar or (ready and not known):  # each step in Python would be a long search
            self._python_credit = -shares.TRIAL_HEAD_START / self._trial_share
        else:
            self._python_credit = machine.NUMBA_LOAD * (not jit.loaded())
            self._python_credit += machine.DATABASES_START * (not ready)

    def _compiled_walk(self) -> CompiledWalk:
        jit.load()
        from permsearch.solving.listing.compiled import CompiledWalk

        assert self._data
        return CompiledWalk(self._data, self._sequences, self._rules.canonical, self._context)

    def _of_length(
        self, start: Any, length: int, shortest: bool, starts: list[Any]
    ) -> Iterator[MoveNames]:
        """The solutions of that `length`. If `start` has no longer ones, it leaves `starts`."""

        def compiled() -> Solutions:
            self._compiled = self._compiled or self._compiled_walk()
            yield None
            return (yield from self._compiled.solutions(start, length, shortest))

        # Both are indexed by whether the walk is the compiled one.
        walks, met = (self._python.solutions(start, length, shortest), compiled()), [0, 0]
        while True:
            is_compiled, began = self._switched or self._python_credit <= 0, clock()
            started = self._compiled is not None  # starting it was paid for by the head start
            try:
                path = next(walks[is_compiled])
            except StopIteration as end:
                if started:
                    self._trial_share = shares.TRIAL_SHARE ** (1 if is_compiled else -1)
                if not end.value:
                    starts.remove(start)
                return
            except MemoryLimitError:
                if self._switched or self._python_credit == math.inf:
                    raise
                self._switched, self._python_credit = not is_compiled, math.inf
                continue
            finally:
                if not is_compiled:
                    self._python_credit -= clock() - began
                elif started:
                    self._python_credit += (clock() - began) / self._trial_share
            if path is not None and self._sequences.allows(path):
                met[is_compiled] += 1
                if met[is_compiled] > met[not is_compiled]:
                    self._switched = is_compiled
                    yield path
