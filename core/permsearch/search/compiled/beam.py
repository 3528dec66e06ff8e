"""The compiled engine of `beam`."""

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
from permsearch.search.compiled.nodes import SearchTree
from permsearch.search.compiled.rule_arrays import as_terms, expansions_a_call

_CHILD_BYTES = 2 * BEAM_CHILD.itemsize + 26  # with its share of the sorting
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
    context.reach(heuristic(start))
    beam = _Beam(puzzle, start, heuristic, context, width)
    if fewest_runs and (terms := as_terms(puzzle, heuristic)) and len(terms.gaps[0]):
        beam.gaps = terms.gaps
    while beam.level:
        if (goal := beam.advance()) is not None:
            return beam.nodes.solution(goal)
    return no_solution(context, beam.cut, beam.filled)


class _Beam:
    """A beam search in progress. `level` is the range of the nodes that it kept last."""

    def __init__(
        self,
        puzzle: PermutationPuzzle,
        start: Board,
        heuristic: Heuristic,
        context: Context,
        width: int,
    ) -> None:
        self.nodes, self.level = SearchTree(puzzle, start, heuristic, context), range(1)
        self.filled = self.cut = False  # whether the width, and the depth limit, left out a state
        self.gaps: tuple[Array, Array] | None = None  # see `Terms.gaps`
        self._context, self._width, self._moves = context, width, len(puzzle.moves)
        self._parents_a_call = expansions_a_call(puzzle)
        self._children_a_call = self._parents_a_call * self._moves + 1
        self._candidates, self._count = np.empty(0, BEAM_CHILD), 0
        if not self.nodes.incremental:
            self.nodes.store.nodes["excess"] = 0  # so that a total starts as the cost alone

    def advance(self) -> int | None:
        """Return the node of a goal in this level, or else make the next level.

        It first tries a shortlist of the best children, and all of them only if too few were new.
        """
        nodes, level, limit = self.nodes, self.level, self._context.limits.depth
        for shortlist in (_SHORTLIST * self._width, UNLIMITED):
            goal, shortened = self._rate(shortlist)
            if goal >= 0:
                return goal
            order = _best_first(self._candidates["total"][: self._count], limit)
            if self.gaps:
                self._break_ties(order[: _SHORTLIST * self._width], *self.gaps)
            full = level.stop + min(self._width, UNLIMITED // 2)
            for part in slices(len(order), self._children_a_call):
                if nodes.count < full:
                    rows = order[part.start : part.stop]
                    keep_new(nodes.rules, nodes.store, self._candidates, rows, full)
                    self._context.check()
            if nodes.count == full or not shortened:
                break
        self.level = range(level.stop, nodes.count)
        self.filled |= len(self.level) == self._width
        self.cut |= len(order) < self._count
        return None

    def _break_ties(self, order: Array, pairs: Array, apart: Array) -> None:
        """Sort the rows of `order` that have equal totals by their number of runs."""
        nodes, best = self.nodes, self._candidates[order]
        runs, child = np.empty(len(best), np.int64), np.empty_like(nodes.store.state)
        for part in slices(len(best), self._children_a_call):
            rows = slice(part.start, part.stop)
            count_runs(nodes.rules, nodes.store, best[rows], pairs, apart, child, runs[rows])
            self._context.check()
        order[:] = order[_best_first(best["total"] * (len(pairs) + 1) + runs, None)]

    def _rate(self, shortlist: int) -> tuple[int, bool]:
        """List the level's children, or at least the best `shortlist` of them.

        Returns a goal of the level or -1, and whether any child was left out.
        """
        nodes, context, candidates = self.nodes, self._context, self._candidates
        room = min(len(self.level) * self._moves, 2 * shortlist + self._children_a_call)
        room = max(room, len(candidates))
        nodes.make_room(min(self._width, room) + BATCH, room * _CHILD_BYTES)
        candidates.resize(room, refcheck=False)
        self._count, cutoff, counts = 0, UNLIMITED, np.zeros(2, np.int64)
        for part in slices(len(self.level), self._parents_a_call):
            if self._count > 2 * shortlist:
                best = _best_first(candidates["total"][: self._count], None)[:shortlist]
                candidates[:shortlist], self._count = candidates[best], shortlist
                cutoff = int(candidates["total"][shortlist - 1])
            parents, free = self.level[part.start : part.stop], candidates[self._count :]
            first, end = parents.start, parents.stop
            goal = rate_children(
                nodes.rules, nodes.terms, nodes.store, first, end, cutoff, free, counts
            )
            if goal >= 0:
                return goal, False
            found, generated = counts.tolist()
            if not nodes.incremental:
                free["total"][:found] += nodes.estimates(free[:found])
            self._count += found
            context.expanded += len(parents)
            context.generated += generated
            context.check()
        return -1, cutoff < UNLIMITED


def _best_first(totals: Array, limit: int | None) -> Array:
    """The rows whose totals are within `limit`, in order. NumPy sorts small integers by radix."""
    if not len(totals):
        return np.empty(0, np.int64)
    above = totals - totals.min()
    order = np.argsort(above.astype(np.min_scalar_type(above.max())), kind="stable")
    return order if limit is None else order[: np.count_nonzero(totals <= limit)]
