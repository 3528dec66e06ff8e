"""Listing solutions by length, and then in move order.

Two walks give the same list. One runs in Python and asks a search for the distance of each state,
so it serves any puzzle, starts at once, and is the reference. The other is the IDA* kernel, which
is far quicker wherever pattern databases prune well. Where it is not known which will win, they
take turns, and each solution is given out by whichever meets it first.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from attrs import evolve

from permsearch import jit
from permsearch.heuristics.patterns.database_sets import database_sets
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError, PermsearchError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data, compilable
from permsearch.solving.listing import rules as listing_rules
from permsearch.solving.listing.canonical import Grammar
from permsearch.solving.listing.rules import ListingRules, Path
from permsearch.solving.listing.walks import CompiledWalk, OracleWalk, Steps, Walk
from permsearch.solving.normalise import Normalised
from permsearch.solving.race import clock

_LOADING_NUMBA, _FIRST_DATABASES = 0.4, 0.6  # seconds, for which the walk in Python goes alone
_HANDICAP = 5  # the walk that lost last gets one part of the time, and the winner so many


class Lister:
    """Lists the solutions of any number of queries, with `oracle` as the search for distances.

    A solution visits no state twice, and ends at the first goal that it meets.
    """

    def __init__(self, oracle: Strategy) -> None:
        self._oracle = oracle

    def first(self, puzzle: Puzzle[Any], start: Any, context: Context, known: Result) -> Path:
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
                yield evolve(
                    context.solved(path, len(path) == context.lower_bound),
                    moves=(*opening, *path, *ending),
                    free=(len(opening), len(ending)),
                    strategy=known.strategy if known else context.strategy,
                )

        return listed()


def _replayed_ending(query: Normalised, opening: Path, path: Path, free: Path) -> Path:
    """The `free` moves that finish a solution, once it is replayed on the query as it was asked."""
    puzzle, state = query.original, query.start
    for name in opening:
        state = puzzle._named[name].apply(state)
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
    """One listing: the lengths in turn, and the race between the walks at each."""

    def __init__(
        self, puzzle: Puzzle[Any], rules: ListingRules, oracle: Strategy, context: Context
    ) -> None:
        self._puzzle, self._rules, self._context = puzzle, rules, context
        self._data = compilable(puzzle, context)
        self._grammar = Grammar(
            puzzle,
            "uncanonical" if rules.canonical else "banned",
            frozenset(rules.not_first),
            frozenset(rules.not_last),
            context.check,
        )
        self._python = OracleWalk(puzzle, self._grammar, rules.canonical, oracle, context)
        self._walks: list[Walk] = [self._python]  # the last winner first
        self._head_start = math.inf

    def by_length(
        self, starts: list[Any], known: Result | None, slack: float
    ) -> Iterator[tuple[Any, Path]]:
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
        self._choose_walks(known)
        longest: float | None = None  # until there is a solution
        for length in count(max(least, 1)):
            if not starts or length > (longest or math.inf):
                return
            if not longest:
                context.reach(length)
            given: set[Path] = set()
            several = len(starts) > 1
            shortest = length == least and not (rules.not_first or rules.not_last)
            for start in starts.copy():
                for path in self._race(start, length, shortest, starts):
                    longest = longest or min(length + slack, context.limits.depth or math.inf)
                    if path not in given:
                        if several:
                            given.add(path)
                        yield start, path

    def _choose_walks(self, known: Result | None) -> None:
        """The kernel alone if it has shown its worth. Otherwise one walk has a head start."""
        if self._data is None:
            return
        ready = database_sets(self._data).ready(self._context)
        proven = known and known.strategy == "idastar" and known.engine == "compiled"
        if proven or self._context.engine == "compiled":
            self._walks = [self._compiled_walk()]
        elif ready and not known:
            self._walks.insert(0, self._compiled_walk())
            self._python.charged = _LOADING_NUMBA + _FIRST_DATABASES
        else:
            self._head_start = _LOADING_NUMBA * (not jit.loaded())
            self._head_start += _FIRST_DATABASES * (not ready)

    def _compiled_walk(self) -> Walk:
        assert self._data
        return CompiledWalk(self._data, self._grammar, self._rules.canonical, self._context)

    def _race(self, start: Any, length: int, shortest: bool, starts: list[Any]) -> Iterator[Path]:
        """The solutions of that `length`. If `start` has no longer ones, it leaves `starts`."""
        running: dict[Walk, Steps] = {}
        met: dict[Walk, int] = {}
        given = 0
        while True:
            if self._python.charged >= self._head_start:
                self._head_start = math.inf
                with suppress(MemoryLimitError):
                    self._walks.insert(0, self._compiled_walk())
                    self._walks[0].charged = self._python.charged
            walk, began = min(self._walks, key=lambda each: each.charged), clock()
            if walk not in running:
                running[walk], met[walk] = walk.steps(start, length, shortest), 0
            handicap = 1 if walk is self._walks[0] else _HANDICAP
            try:
                path = next(running[walk])
            except StopIteration as end:
                if len(running) > 1:
                    self._walks.sort(key=lambda each: each is not walk)
                if not end.value:
                    starts.remove(start)
                return
            except MemoryLimitError:
                if len(self._walks) == 1:
                    raise
                self._walks.remove(walk)
                continue
            finally:
                walk.charged += (clock() - began) * handicap
            if path is not None and self._grammar.allows(path):
                met[walk] += 1
                if met[walk] > given:
                    given += 1
                    yield path
