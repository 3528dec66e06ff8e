"""The compiled engine of `beam`."""

import math
from abc import ABC, abstractmethod

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.model.heuristic import Heuristic
from permsearch.model.result import Result
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import no_solution
from permsearch.search.compiled.arrays import BEAM_CHILD, UNLIMITED
from permsearch.search.compiled.beam_kernel import BATCH, count_runs, keep_new, rate_children
from permsearch.search.compiled.nodes import DataTree, SearchTree
from permsearch.search.compiled.rule_arrays import as_terms

CHILD_BYTES = 2 * BEAM_CHILD.itemsize + 26  # with its share of the sorting
_SHORTLIST = 3  # times the width: enough, unless most of the best children are not new


def search(
    puzzle: PermutationPuzzle,
    start: Board,
    heuristic: Heuristic,
    context: Context,
    width: int,
    fewest_runs: bool = False,
) -> Result:
    """Keep the `width` new children of least g + h at each depth, until a level holds a goal.

    `fewest_runs` breaks the ties of a gap heuristic. A run is two or more consecutive pieces with
    no gap between them. Of states with equally many gaps, the one with the fewest runs has the most
    single pieces, which can join a run either way round. On 200 pancakes, preferring it is worth as
    much as a beam ten times as wide.
    """
    beam = _DataBeam(DataTree(puzzle, start, heuristic, context), context, width)
    if fewest_runs and (terms := as_terms(puzzle, heuristic)) and len(terms.gaps[0]):
        beam.gaps = terms.gaps
    return beam.run()


class BeamSearch(ABC):
    """A beam search in progress. `level` is the range of the nodes that it kept last.

    A subclass is the source of children: it lists them in the first `_count` of `_candidates`.
    """

    def __init__(self, nodes: SearchTree, context: Context, width: int) -> None:
        self._tree, self._context, self._width, self.level = nodes, context, width, range(1)
        self.filled = self.cut = False  # whether the width, and the depth limit, left out a state
        self._children_a_call = nodes.expansions_a_call * nodes.moves + 1
        self._candidates, self._count = np.empty(0, BEAM_CHILD), 0

    def run(self) -> Result:
        """Advance until a level holds a goal, or is empty."""
        while self.level:
            if (goal := self.advance()) is not None:
                return self._tree.solution(goal)
        return no_solution(self._context, self.cut, self.filled)

    def advance(self) -> int | None:
        """Return the node of a goal in this level, or else make the next level.

        It first tries a shortlist of the best children, and all of them only if too few were new.
        """
        nodes, level, limit = self._tree, self.level, self._context.cost_limit
        for shortlist in (_SHORTLIST * self._width, UNLIMITED):
            goal, shortened = self._rate(shortlist)
            if goal >= 0:
                return goal
            order = _best_first(self._candidates["total"][: self._count], limit)
            self._break_ties(order[: _SHORTLIST * self._width])
            full = level.stop + min(self._width, UNLIMITED // 2)
            for part in slices(len(order), self._children_a_call):
                if nodes.count < full:
                    self._keep_new(order[part.start : part.stop], full)
                    self._context.check()
            if nodes.count == full or not shortened:
                break
        self.level = range(level.stop, nodes.count)
        self.filled |= len(self.level) == self._width
        self.cut |= len(order) < self._count
        return None

    @abstractmethod
    def _rate(self, shortlist: int) -> tuple[int, bool]:
        """List the level's children, or at least the best `shortlist` of them.

        Returns a goal of the level or -1, and whether any child was left out.
        """

    @abstractmethod
    def _keep_new(self, rows: Array, full: int) -> None:
        """Add the new states among these candidates, in order, until there are `full` nodes."""

    def _break_ties(self, order: Array) -> None:
        """Reorder the rows that have equal totals."""
        return


class _DataBeam(BeamSearch):
    """The beam of a puzzle given as data, which makes only the children that it keeps."""

    gaps: tuple[Array, Array] | None = None  # see `Terms.gaps`
    _tree: DataTree

    def _keep_new(self, rows: Array, full: int) -> None:
        keep_new(self._tree.rules, self._tree.store, self._candidates, rows, full)

    def _break_ties(self, order: Array) -> None:
        """Sort the rows that have equal totals by their number of runs."""
        if not self.gaps:
            return
        nodes, best, (pairs, apart) = self._tree, self._candidates[order], self.gaps
        runs, child = np.empty(len(best), np.int64), np.empty_like(nodes.store.state)
        for part in slices(len(best), self._children_a_call):
            rows = slice(part.start, part.stop)
            count_runs(nodes.rules, nodes.store, best[rows], pairs, apart, child, runs[rows])
            self._context.check()
        order[:] = order[_best_first(best["total"] * (len(pairs) + 1) + runs)]

    def _rate(self, shortlist: int) -> tuple[int, bool]:
        nodes, context, candidates = self._tree, self._context, self._candidates
        if at_once := nodes.heuristic.prefers_batches:
            shortlist = UNLIMITED
        room = min(len(self.level) * nodes.moves, 2 * shortlist + self._children_a_call)
        room = max(room, len(candidates))
        nodes.make_room(min(self._width, room) + BATCH, room * CHILD_BYTES)
        candidates.resize(room, refcheck=False)
        self._count, cutoff, counts = 0, UNLIMITED, np.zeros(2, np.int64)
        for part in slices(len(self.level), nodes.expansions_a_call):
            if self._count > 2 * shortlist:
                best = _best_first(candidates["total"][: self._count])[:shortlist]
                candidates[:shortlist], self._count = candidates[best], shortlist
                cutoff = math.ceil(candidates["total"][shortlist - 1])
            parents, free = self.level[part.start : part.stop], candidates[self._count :]
            first, end = parents.start, parents.stop
            goal = rate_children(
                nodes.rules, nodes.terms, nodes.store, first, end, cutoff, free, counts
            )
            if goal >= 0:
                return goal, False
            found, generated = counts.tolist()
            if not nodes.in_kernels and not at_once:
                free["total"][:found] += nodes.estimates(free[:found])
            self._count += found
            context.expanded += len(parents)
            context.generated += generated
            context.check()
        if at_once:
            candidates["total"][: self._count] += nodes.estimates(candidates[: self._count])
        return -1, cutoff < UNLIMITED


def _best_first(totals: Array, limit: float = math.inf) -> Array:
    """The rows whose totals are within `limit`, in order. NumPy sorts small integers by radix."""
    if not len(totals):
        return np.empty(0, np.int64)
    above = totals - totals.min()
    if (most := above.max()) < 1 << 16:
        small = above.astype(np.min_scalar_type(int(most)))
        above = small if np.array_equal(small, above) else above
    order = np.argsort(above, kind="stable")
    return order if limit == math.inf else order[: np.count_nonzero(totals <= limit)]
