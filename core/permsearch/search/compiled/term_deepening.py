"""The compiled engine of `idastar` and `iddfs`, for a heuristic that is a sum of terms."""

from itertools import pairwise

import numpy as np

from permsearch.heuristics.terms.terms import Terms
from permsearch.jit.arrays import Array
from permsearch.jit.intrinsics import LANES
from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.model.heuristic import Heuristic
from permsearch.model.result import Result
from permsearch.permutation.cases import inverse
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.arrays import (
    ARC,
    BRANCH,
    CHILD_PRECHECK,
    MOVED,
    PATH_NODE,
    TERM_PASS,
    UNLIMITED,
    Automaton,
    Prechecks,
    TermStack,
)
from permsearch.search.compiled.move_pruning import move_pruning
from permsearch.search.compiled.rule_arrays import as_terms, move_names, rule_arrays
from permsearch.search.compiled.term_deepening_kernel import descend

_QUOTA = 2_000_000  # children in one call: some ms
_QUOTA_CELLS = 400_000_000  # a cap on those children times (slots + goals), for large puzzles
_MOST_PRUNED = 400  # cases: with more, comparing them in pairs takes seconds
# Where one move costs as much as so many of the cheapest, a pass could spend that on going round a
# cycle. So paths are then kept simple. That takes a look at every ancestor of each node, which more
# even costs would not repay.
_UNEVEN_COSTS = 16
_FINEST_STEPS = 16  # the bound is rushed by at most the dearest move's cost over this
_FIRST_ROOM = 32  # moves in a simple path: it doubles when a path needs more


def idastar(
    puzzle: PermutationPuzzle, start: Board, heuristic: Heuristic, context: Context
) -> Result:
    """Each pass raises the bound to the least g + h that the last one cut off.

    Under large costs that may add only one node a pass. So while the work fails to double, the
    bound is rushed ahead of what is proven. A solution above that is followed by a pass for a
    cheaper one.
    """
    if puzzle.is_goal(start):
        return context.solved([])
    terms, costs = as_terms(puzzle, heuristic), rule_arrays(puzzle).costs
    assert terms
    passes = _Passes(puzzle, start, terms, context)
    most_rush = int(costs.max(initial=0)) // _FINEST_STEPS
    proven = max(1, terms(start), context.lower_bound)  # no solution costs less
    best: list[int] = []
    best_cost, rush, last_nodes = UNLIMITED, 0, 0
    while proven < best_cost:
        context.reach(proven)
        bound = best_cost - 1 if best else int(min(proven + rush, context.depth_limit))
        before = context.generated
        cases, least_cut = passes.run(bound)
        if cases:
            best, best_cost = cases, int(costs[cases].sum())
        else:
            proven, nodes = least_cut, context.generated - before
            rush = min(2 * rush + 1, most_rush) if nodes < 2 * last_nodes else rush // 2
            last_nodes = nodes
    if not best:
        return context.unsolvable()
    context.reach(best_cost)
    return context.solved(move_names(puzzle, best))


class _Passes:
    """The depth-first searches from one start, each divided among the threads."""

    def __init__(
        self, puzzle: PermutationPuzzle, start: Board, terms: Terms, context: Context
    ) -> None:
        self._puzzle, self._start, self._context = puzzle, start, context
        self._rules, self._terms = rule_arrays(puzzle), terms.arrays
        self._prechecks = puzzle._derived.get(
            (Prechecks, terms), lambda: _prechecks(puzzle, terms, context)
        )
        self._excess = int(terms.excess(np.array([start]))[0])
        self._quota = min(_QUOTA, _QUOTA_CELLS // (len(start) + len(self._rules.goals)))
        self._simple = self._rules.costs.max(initial=0) >= _UNEVEN_COSTS * self._rules.least_cost
        self._room = _FIRST_ROOM

    def run(self, bound: int) -> tuple[list[int], int]:
        """The cases of a solution that costs at most `bound`. If there is none: no cases, and the
        least that one could cost, which is UNLIMITED if nothing was cut off.
        """
        context, paths, overshoot = self._context, [self._root(bound)], UNLIMITED
        while paths:
            in_threads(self._advance, paths, len(paths))
            for path in paths:
                context.expanded += int(path.progress["expanded"][0])
                context.generated += int(path.progress["generated"][0])
                overshoot = min(overshoot, int(path.progress["overshoot"][0]))
            for path in paths:
                if depth := path.progress["solved"][0]:
                    return path.levels["case"][2 : depth + 1].tolist(), 0
            if not overshoot:  # a path has outgrown its stack
                self._room *= 2
                return self.run(bound)
            paths = _split_among([path for path in paths if _waiting(path)], context.threads)
            context.check()
        rise = -(-overshoot // self._terms.divisor)
        return [], UNLIMITED if overshoot == UNLIMITED else bound + rise

    def _advance(self, path: TermStack) -> None:
        descend(self._rules, self._terms, self._prechecks, path, self._quota)

    def _root(self, bound: int) -> TermStack:
        """A stack whose one branch is the start."""
        longest = self._room if self._simple else bound // self._rules.least_cost
        depths = longest + 3  # with the root, its copy, and the child that goes one too far
        width = -(-len(self._start) // LANES) * LANES
        branches = depths * len(self._puzzle.moves) + 1
        size = depths * 2 * width + branches * BRANCH.itemsize
        self._context.require(self._context.threads * size, "the search")
        root = TermStack(
            np.array([(self._simple, 1, 0, UNLIMITED, 0, 0)], TERM_PASS),
            np.zeros((depths, width), np.uint16),
            np.zeros(depths, PATH_NODE),
            np.zeros(branches, BRANCH),
        )
        root.states[0, : len(self._start)], root.levels["budget"][0] = self._start, bound
        slack = bound * self._terms.divisor - self._excess * self._terms.multiplier
        root.branches[0] = slack, len(self._prechecks.arcs) - 1, 1
        return root


def _prechecks(puzzle: PermutationPuzzle, terms: Terms, context: Context) -> Prechecks:
    """Join the automaton of move pruning to the terms, so that each arc has what a child needs."""
    moves, arrays, count = rule_arrays(puzzle), terms.arrays, len(puzzle.cases)
    if count <= _MOST_PRUNED:
        automaton, undoing = move_pruning(puzzle, context).automaton, [-1] * count
        guarded = _guarded(puzzle, automaton)
    else:  # every case may follow, but for the one that undoes the last
        every = np.stack([np.arange(count), np.zeros(count, int)], axis=1)
        automaton, guarded = Automaton(np.array([0, count], np.int32), every), np.ones(1, bool)
        undoing = _undoing(puzzle, context)
    cases, histories = automaton.arcs.T
    prechecks, arcs = np.zeros(len(cases), CHILD_PRECHECK), np.zeros(len(cases) + 1, ARC)
    assumed = terms.least_after_first[cases] * arrays.multiplier
    for field in ("offset", "stride", "high", "low"):
        prechecks[field] = arrays.terms[field][arrays.first[cases]]
    prechecks["rest"] = assumed + moves.costs[cases] * arrays.divisor
    shared = prechecks[["rest", "offset", "stride", "high"]]
    begins = np.isin(np.arange(len(cases)), automaton.first)
    begins[1:] |= shared[1:] != shared[:-1]
    prechecks["run"] = np.maximum.accumulate(begins * np.arange(len(cases)))
    real, histories = arcs[:-1], np.append(histories, 0)
    arcs["case"] = np.append(cases, count)
    real["cost"], real["assumed"] = moves.costs[cases], assumed
    real["first_term"], real["end_term"] = arrays.first[cases] + 1, arrays.first[cases + 1]
    real["first_change"], real["end_change"] = moves.steps.first_change[[cases, cases + 1]]
    arcs["first_arc"], arcs["end_arc"] = automaton.first[[histories, histories + 1]]
    arcs["guarded"] = guarded[histories]
    entries = arrays.entries.astype(np.int64) * arrays.multiplier
    changes = moves.steps.changes[: 0 if any(any(case.twist) for case in puzzle.cases) else None]
    moved = np.zeros(len(changes), MOVED)
    moved["slot"], moved["source"] = changes[:, 0], changes[:, 1]
    return Prechecks(prechecks, arcs, entries, np.array([*undoing, -1], np.int32), moved)


def _undoing(puzzle: PermutationPuzzle, context: Context) -> list[int]:
    """[case]: a case that undoes it, or -1."""
    numbers, found = {case: number for number, case in enumerate(puzzle.cases)}, []
    for case in puzzle.cases:
        found.append(numbers.get(inverse(case, puzzle.pieces), -1))
        context.check()
    return found


def _guarded(puzzle: PermutationPuzzle, automaton: Automaton) -> Array:
    """[history]: whether the guards of the cases that may follow it need to be tested.

    They need not if its last case implies them all. On a sliding puzzle, for example, the last move
    says where the blank is.
    """
    guards = [set(case.guard) for case in puzzle.cases]
    last = dict(automaton.arcs[:, ::-1].tolist()) if any(guards) else {}
    guarded = np.zeros(len(automaton.first) - 1, bool)
    for history, (first, end) in enumerate(pairwise(automaton.first.tolist())):
        known = set()
        if history and history in last:
            known = set(inverse(puzzle.cases[last[history]], puzzle.pieces).guard)
        following = automaton.arcs[first:end, 0].tolist()
        guarded[history] = any(guards[case] - known for case in following)
    return guarded


def _waiting(path: TermStack) -> int:
    return int(path.progress["waiting"][0])


def _split_among(paths: list[TermStack], threads: int) -> list[TermStack]:
    """Give each idle thread every other branch of the busiest.

    That happens between slices of counted work, so timing does not affect the solution found.
    """
    while 0 < len(paths) < threads and _waiting(busiest := max(paths, key=_waiting)) > 1:
        other = TermStack(*(array.copy() for array in busiest))
        branches = busiest.branches[: _waiting(busiest)].copy()
        for path, share in ((busiest, branches[1::2]), (other, branches[::2])):
            path.branches[: len(share)], path.progress["waiting"] = share, len(share)
        paths.append(other)
    return paths
