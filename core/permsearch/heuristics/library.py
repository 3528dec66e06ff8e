"""The pattern databases of one puzzle: those that are stored, those in memory, and when to grow."""

from __future__ import annotations

import math
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import store
from permsearch.tables.engine import compiled
from permsearch.tables.fingerprints import fingerprint

if TYPE_CHECKING:
    from permsearch.heuristics.abstractions import Abstraction
    from permsearch.heuristics.guide import Guide
    from permsearch.heuristics.patterns import Pattern

_FIRST_BUDGET = 4 << 20  # bytes
_GROWTH = 16
_BYTES_A_CELL = 128  # for each slot and value: the look-ups' weights
_SECONDS_A_BYTE = 4e-8  # of building


def _key(puzzle: PermutationPuzzle) -> str:
    key = fingerprint(puzzle, "pattern sets")
    assert key
    return key


def _listed(puzzle: PermutationPuzzle) -> list[dict[str, Any]]:
    found = store.find(_key(puzzle))
    return found.header["sets"] if found else []


def prepared_sets(puzzle: PermutationPuzzle, context: Context) -> list[dict[str, Any]]:
    """The stored sets, beyond the first rung, that fit in memory. The largest comes first."""
    fitting = [each for each in _listed(puzzle) if each["size"] <= context.memory]
    whole = [each for each in fitting if all(map(store.find, each["files"]))]
    return sorted(
        (each for each in whole if each["budget"] > _FIRST_BUDGET), key=lambda each: -each["size"]
    )


class Library:
    """Starts with the best stored set or else a small one, and grows as searches pay for it."""

    def __init__(self, puzzle: PermutationPuzzle) -> None:
        self._puzzle, self._lock = puzzle, threading.RLock()
        self._guide: Guide | None = None
        self._budget = 0
        self._exhausted_at = 0  # the memory limit under which nothing larger could be built
        self.spent = 0.0  # seconds of searching since the tables last grew

    @classmethod
    def of(cls, puzzle: PermutationPuzzle) -> Library:
        """The puzzle's library, which lives as long as it does."""
        library: Library = puzzle._memo.get(cls) or puzzle._memo.setdefault(cls, cls(puzzle))
        return library

    @property
    def loaded(self) -> bool:
        """Whether any tables are in memory."""
        return self._guide is not None

    def guide(self, context: Context) -> Guide:
        """The heuristic in use."""
        from permsearch.heuristics.abstractions import Abstraction

        with self._lock:
            for stored in () if self._guide else prepared_sets(self._puzzle, context):
                with suppress(MemoryLimitError):  # from rebuilding a damaged table
                    chosen = [Abstraction.described(each) for each in stored["abstractions"]]
                    self._install(chosen, stored["budget"], context)
                    break
            if self._guide is None:
                self.build(min(_FIRST_BUDGET, context.memory // 4), context)
            assert self._guide
            return self._guide

    def _next_budget(self, context: Context) -> int | None:
        """Building takes up to four times the memory of the result."""
        budget = min(max(self._budget, 1) * _GROWTH, context.memory // 4)
        exact = self._guide is not None and self._guide.exact
        stuck = exact or context.memory <= self._exhausted_at or budget < max(1, 2 * self._budget)
        return None if stuck else budget

    def seconds_until_growth(self, context: Context) -> float:
        """How much more searching would pay for the next larger set."""
        budget = self._next_budget(context)
        return math.inf if budget is None else max(0, 0.5 + budget * _SECONDS_A_BYTE - self.spent)

    def grow(self, context: Context) -> None:
        """Move to the next larger set."""
        with self._lock:
            try:
                if budget := self._next_budget(context):
                    self.build(budget, context)
            except MemoryLimitError:
                self._exhausted_at = context.memory

    def build(self, budget: int, context: Context) -> list[Pattern]:
        """Build, store and use the best set of tables that takes at most `budget` bytes."""
        from permsearch.heuristics.choosing import choose

        pieces = self._puzzle.pieces
        weights = _BYTES_A_CELL * pieces.slots * max(map(pieces.values, range(pieces.slots)))
        if weights > _FIRST_BUDGET:
            context.require(weights, "looking up pattern databases for this many slots")
        with self._lock, context.beyond_depth():
            chosen = choose(self._puzzle, budget, context)
            patterns = self._install(chosen, budget, context)
            entry = {
                "budget": budget,
                "size": sum(pattern.size for pattern in patterns),
                "files": [pattern.key for pattern in patterns],
                "abstractions": [each.describe() for each in chosen],
            }
            others = [each for each in _listed(self._puzzle) if each["files"] != entry["files"]]
            header = {"kind": "pattern sets", "name": self._puzzle.name, "sets": [*others, entry]}
            with suppress(OSError):
                store.save(_key(self._puzzle), header, 0, [])
            return patterns

    def _install(self, chosen: list[Abstraction], budget: int, context: Context) -> list[Pattern]:
        from permsearch.heuristics.guide import Guide
        from permsearch.heuristics.patterns import Pattern

        self._guide = None  # the old tables make room for the new
        with compiled(context), context.beyond_depth():
            patterns = [Pattern(self._puzzle, each, context) for each in chosen]
            self._guide = Guide(self._puzzle, patterns, context)
        self._budget, self.spent = budget, 0
        return patterns
