"""The sets of pattern databases of one puzzle: those that are stored, and the one in memory.

A search starts with the strongest stored set that fits, or else builds a small one. Once searching
has cost as much as a larger set would (see `solving/escalation.py`), it calls `grow`.
"""

from __future__ import annotations

import threading
from contextlib import suppress
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from permsearch import jit
from permsearch.model.context import Context
from permsearch.model.costs import has_costs
from permsearch.model.derived import Kept, derived
from permsearch.model.errors import MemoryLimitError
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.store import cache
from permsearch.tables.store.fingerprints import fingerprint

if TYPE_CHECKING:
    from permsearch.heuristics.patterns.abstractions import Abstraction
    from permsearch.heuristics.patterns.database import PatternDatabase
    from permsearch.heuristics.patterns.lookup import DatabaseHeuristic

FIRST_BUDGET = 4 << 20  # bytes: built in under a second
# The kinds of the two stored lists of sets: without a reduced database, and with one.
_KINDS = {False: "pattern sets", True: "reduced pattern sets"}
_REDUCED_WORTH = 4  # a reduced set is taken to prune like a plain one of so many times its size
_GROWTH = 16  # from one set to the next, so that all the earlier ones cost little beside the last
_BYTES_A_CELL = 128  # for each slot and value: the look-ups' weights


class DatabaseSets:
    """Starts with the largest stored set or else a small one, and builds larger ones on request."""

    def __init__(self, puzzle: PermutationPuzzle) -> None:
        self._puzzle, self._lock = puzzle, threading.RLock()
        self._reduced = False  # whether any database of the current set is
        self._current = Kept["DatabaseHeuristic"]()
        self._named: dict[str, Kept[DatabaseHeuristic]] = {}  # by the text that names their pieces
        self._budget = 0
        self._exhausted_at = 0  # the memory limit under which nothing larger could be built
        #: The seconds that searches have spent with the current set.
        self.searched = 0.0

    def ready(self, context: Context) -> bool:
        """Whether a set is in memory, or a set beyond the first small one is stored."""
        stored = () if self._current.value else self._fitting(context)
        return bool(self._current.value) or any(each["budget"] > FIRST_BUDGET for each in stored)

    def heuristic(self, context: Context) -> DatabaseHeuristic:
        """The set in use: the one in memory, a stored one, or a small one built now."""
        with context.holding(self._lock):
            if self._current.size > context.memory or self._reduced > context.limits.symmetry:
                self._current.drop()
            if current := self._current.use(context):
                return current
            jit.load()
            from permsearch.heuristics.patterns.abstractions import Abstraction
            from permsearch.heuristics.patterns.database import check_header

            for stored in self._fitting(context):
                files = (cache.find(key, check_header) for key in stored["files"])
                with suppress(MemoryLimitError):  # then a smaller set may do
                    if stored["files"] and all(files):
                        chosen = list(map(Abstraction.described, stored["abstractions"]))
                        return self._install(chosen, stored["budget"], context, stored["size"])
            self.build(min(FIRST_BUDGET, context.memory // 4), context, patient=False)
            assert self._current.value
            return self._current.value

    def of_size(self, budget: int, context: Context) -> DatabaseHeuristic:
        """The best set that takes at most `budget` bytes, which then is the one in use."""
        with context.holding(self._lock):
            if self._budget != budget or not self._current.value:
                self.build(budget, context)
            return self.heuristic(context)

    def of_pieces(self, text: str, context: Context) -> DatabaseHeuristic:
        """Exactly the databases that `text` names. No other search takes them up."""
        with context.holding(self._lock):
            place = self._named.setdefault(text, Kept())
            if named := place.use(context):
                return named
            from permsearch.heuristics.patterns import piece_names
            from permsearch.heuristics.patterns.abstractions import require_room

            chosen = piece_names.read(self._puzzle, text)
            named = self._load(chosen, context, require_room(self._puzzle, chosen, context))
            return place.keep(named, named.size, context)

    def next_budget(self, context: Context) -> int | None:
        """The size of the next larger set, if one fits: building takes up to four times as much."""
        budget = min(max(self._budget * _GROWTH, FIRST_BUDGET), context.memory // 4)
        exact = self._current.value is not None and self._current.value.exact
        stuck = exact or context.memory <= self._exhausted_at or budget < max(1, 2 * self._budget)
        return None if stuck else budget

    def grow(self, context: Context, to: int | None = None) -> None:
        """Move to the next larger set, or `to` one of so many bytes, if it can be built."""
        with context.holding(self._lock):
            try:
                if (budget := self.next_budget(context)) and (to is None or to > self._budget):
                    self.build(min(to or budget, context.memory // 4), context, patient=False)
            except MemoryLimitError:
                self._exhausted_at = context.memory

    def build(self, budget: int, context: Context, patient: bool = True) -> list[PatternDatabase]:
        """Build, store and use the best set that takes at most `budget` bytes.

        One who is not `patient` would rather have no table than one that is slow to build.
        """
        pieces = self._puzzle.pieces
        with context.holding(self._lock), context.building() as builder:
            self._current.drop()  # the old tables make room for the new
            if (weights := _BYTES_A_CELL * pieces.slots * pieces.value_count) > FIRST_BUDGET:
                builder.require(weights, "looking up pattern databases for this many slots")
            jit.load()
            from permsearch.heuristics.patterns import choose_abstractions

            chosen = choose_abstractions.choose(self._puzzle, budget, builder, patient)
            installed = self._install(chosen, budget, builder)
            entry = {
                "budget": budget,
                "size": installed.size,
                "files": [database.key for database in installed.databases],
                "abstractions": [each._asdict() for each in chosen],
                "suggested": self._puzzle.abstractions,
            }
            others = [e for e in self._stored(self._reduced) if e["files"] != entry["files"]]
            kind, name = _KINDS[self._reduced], self._puzzle.name
            header = {"kind": kind, "name": name, "sets": [*others, entry]}
            with suppress(OSError):
                cache.save(fingerprint(self._puzzle, kind) or "", header, 0, [])
            return installed.databases

    def _stored(self, reduced: bool) -> list[dict[str, Any]]:
        found = cache.find(fingerprint(self._puzzle, _KINDS[reduced]))
        return found.header["sets"] if found else []

    def _fitting(self, context: Context) -> list[dict[str, Any]]:
        """The stored sets that leave a search some memory, the strongest first."""
        worth = {False: 1, True: _REDUCED_WORTH} if context.limits.symmetry else {False: 1}
        stored = [
            (each["size"] * n, each) for kind, n in worth.items() for each in self._stored(kind)
        ]
        suggested = list(self._puzzle.abstractions)  # a set that was chosen without them won't do
        return [
            each
            for _, each in sorted(stored, key=itemgetter(0), reverse=True)
            if not suggested or each.get("suggested", suggested) == suggested
            if each["size"] <= context.memory * 0.98 and all(map(cache.find, each["files"]))
        ]

    def _install(
        self, chosen: list[Abstraction], budget: int, context: Context, size: int = 0
    ) -> DatabaseHeuristic:
        """Make the `chosen` databases the set in use."""
        heuristic = self._load(chosen, context, size)
        self._budget, self.searched = budget, 0
        self._reduced = any(each.reduced for each in chosen)
        return self._current.keep(heuristic, heuristic.size, context)

    def _load(self, chosen: list[Abstraction], context: Context, size: int) -> DatabaseHeuristic:
        """Load or build the `chosen` databases.

        Their `size`, where it is known, is claimed before any is read. A slow disk gives the rival
        searches of a race many turns, in which they would take the same memory.
        """
        from permsearch.heuristics.patterns import additive
        from permsearch.heuristics.patterns.database import LOADING, PatternDatabase
        from permsearch.heuristics.patterns.lookup import DatabaseHeuristic

        loaded: dict[Abstraction, PatternDatabase] = {}  # two sums may share a table
        with context.building() as builder, jit.running(builder):
            builder.require(size, LOADING)
            for each in dict.fromkeys(chosen):
                held = sum(database.size for database in loaded.values())
                loaded[each] = PatternDatabase(self._puzzle, each, builder, held)
            sums = [[loaded[each] for each in run] for run in additive.sums(chosen)]
            heuristic = DatabaseHeuristic(self._puzzle, sums, builder)
            builder.require(0, LOADING)  # from here on, they count among the tables in use
        return heuristic


@derived
def database_sets(puzzle: PermutationPuzzle) -> DatabaseSets:
    """The sets that every search of `puzzle` shares. They count moves, whatever those cost."""
    return database_sets(puzzle.with_costs({})) if has_costs(puzzle) else DatabaseSets(puzzle)
