"""The heuristic that a search gets when the user names none: what prunes best for its cost.

Sums of terms are ready at once, and pattern databases must be built. Both are judged by their mean
on one sample of states. A database of n entries on a puzzle that branches b ways has a mean of
about log n to base b, which says beforehand whether it could win.
"""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING

from permsearch.heuristics.patterns.database_sets import FIRST_BUDGET, database_sets
from permsearch.model.context import Context, own_heuristic
from permsearch.model.costs import least_cost
from permsearch.model.derived import derived
from permsearch.model.errors import InputError, MemoryLimitError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.permutation.puzzle import PermutationPuzzle

if TYPE_CHECKING:
    from permsearch.jit.arrays import Array

# The mean of a sum of terms, over that of a database of the size in question. From the first ratio
# the terms are tried before any database is built, and from the second none is built.
_WORTH_TRYING, _UNBEATABLE = 1.25, 2
_LOOK_UP_COST = 3  # a look-up in databases costs about so many nodes of a search by terms
_SAMPLE_CELLS, _LEAST_SAMPLE = 20_000, 8  # states times slots, so that a mean is quick; and states


class HeuristicChoice:
    """What has been measured of one puzzle's heuristics."""

    def __init__(self, puzzle: PermutationPuzzle) -> None:
        self._puzzle, self._sets = puzzle, database_sets(puzzle)
        self._terms: tuple[float, Heuristic] | None = None  # the best, after its mean
        self._too_little = 0  # a memory limit under which some terms could not be derived
        self._own_mean: float | None = None
        self._database_means: dict[int, float] = {}  # by the size of the set

    @cached_property
    def _sample(self) -> Array:
        from permsearch.heuristics import samples

        states = samples.scrambled(self._puzzle)
        wanted = max(_LEAST_SAMPLE, _SAMPLE_CELLS // self._puzzle.pieces.slots)
        return states[:: 1 + len(states) // wanted]

    def _mean(self, heuristic: Heuristic) -> float:
        return float(sum(heuristic.of_all(self._sample)) / max(1, len(self._sample)))

    @cached_property
    def _additive(self) -> bool:
        """Whether databases can be added, as on sliding puzzles. Then they beat `manhattan`."""
        from permsearch.heuristics.patterns import additive

        return additive.blank_of(self._puzzle) is not None

    @cached_property
    def _branching(self) -> float:
        states = self._sample[-_LEAST_SAMPLE:].tolist()
        children = sum(len(self._puzzle.successors(tuple(state))) for state in states)
        return max(1.5, children / max(1, len(states)) - 1)

    def _depth_of(self, nodes: float) -> float:
        """The cost, in the cheapest moves, within which so many nodes lie."""
        return math.log(max(nodes, 1), self._branching) * least_cost(self._puzzle)

    def _best_terms(self, context: Context) -> tuple[float, Heuristic]:
        if self._terms and (not self._too_little or context.memory < 2 * self._too_little):
            return self._terms
        context.check()  # on a huge puzzle, each step here takes a second
        self._too_little = 0
        best: tuple[float, Heuristic] = 0, NO_HEURISTIC
        for name in ["manhattan"] if self._additive else ["gap", "manhattan"]:
            if best[0] < _UNBEATABLE * self._depth_of(2 * FIRST_BUDGET):
                context.check()
                try:
                    from permsearch.heuristics.terms import derived

                    terms = derived.derive(name, self._puzzle, context)
                except InputError:  # its tables would be too large for any memory
                    continue
                except MemoryLimitError:
                    self._too_little = context.memory
                    continue
                best = max(best, (self._mean(terms), terms), key=lambda each: each[0])
        self._terms = best
        return best

    def terms(self, context: Context) -> Heuristic:
        """The best sum of terms, however weak."""
        return self._best_terms(context)[1]

    def own_is_best(self, context: Context) -> bool:
        """Whether the puzzle brings a heuristic that no sum of terms can stand in for."""
        if not self._puzzle.has_heuristic:
            return False
        if self._own_mean is None:
            self._own_mean = self._mean(own_heuristic(self._puzzle, context))
        return self._own_mean > self._best_terms(context)[0]

    def strong_terms(self, context: Context) -> Heuristic | None:
        """The best sum of terms, if it is worth a search before any database is built."""
        mean, terms = self._best_terms(context)
        strong = self._additive or mean >= _WORTH_TRYING * self._depth_of(2 * FIRST_BUDGET)
        return terms if mean and (strong or self._puzzle.has_heuristic) else None

    def ready(self, context: Context) -> bool:
        """Whether a good heuristic is at hand, so that a search need not start without."""
        if self._sets.ready(context):
            return not self.own_is_best(context)
        return bool(self._terms and self.strong_terms(context)) and not self.own_is_best(context)

    def databases_could_win(self, context: Context) -> bool:
        """Whether any pattern databases that fit in memory could prune better than the terms."""
        most = _UNBEATABLE * self._depth_of(2 * context.memory)
        return self._additive or self._best_terms(context)[0] < most

    def best(self, context: Context) -> Heuristic:
        """The best derived heuristic for now. It builds only the first set of databases."""
        terms = self.strong_terms(context)
        if terms and not (self._sets.ready(context) and self.databases_could_win(context)):
            return terms
        context.check()
        try:
            databases = self._sets.heuristic(context).priced(self._puzzle)
        except MemoryLimitError:
            if self.terms(context) is NO_HEURISTIC:
                raise
            return self.terms(context)
        if databases.size not in self._database_means:
            self._database_means[databases.size] = self._mean(databases)
        gain = self._database_means[databases.size] - self._best_terms(context)[0]
        return databases if gain >= self._depth_of(_LOOK_UP_COST) or not terms else terms


@derived
def heuristic_choice(puzzle: PermutationPuzzle) -> HeuristicChoice:
    """The measurements of the puzzle's heuristics, which every search of it shares."""
    return HeuristicChoice(puzzle)
