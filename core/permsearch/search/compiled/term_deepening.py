"""The compiled engine of `idastar` and `iddfs`, for a heuristic that is a sum of terms."""

from itertools import pairwise

import numpy as np

from permsearch.heuristics.terms.terms import Terms
from permsearch.jit.arrays import Array
from permsearch.jit.intrinsics import LANES
from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.model.costs import least_cost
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
from permsearch.search.compiled.term_deepening_kernel import descend
from permsearch.search.compiled.term_rules import as_terms, move_names, term_rules

_QUOTA = 2_000_000  # children in one call: some ms
_QUOTA_CELLS = 400_000_000  # a cap on those children times (slots + goals), for large puzzles
_MOST_PRUNED = 400  # cases: with more, comparing them in pairs takes seconds
# Where one move costs as much as so many of the cheapest, a pass could spend it on going round a
# cycle, and each further turn would need a pass of its own. So paths are then kept simple. That
# takes a look at every ancestor of each node, which more even costs would not repay.
_UNEVEN_COSTS = 16
_FIRST_ROOM = 32  # moves in a simple path: it doubles when a path needs more


def idastar(
    puzzle: PermutationPuzzle, start: Board, heuristic: Heuristic, context: Context
) -> Result:
    """Each pass raises the bound by the least amount by which a child exceeded it in the last."""
    if puzzle.is_goal(start):
        return context.solved([])
    terms, moves = as_terms(puzzle, heuristic), term_rules(puzzle)
    assert terms
    arrays = terms.arrays
    quota = min(_QUOTA, _QUOTA_CELLS // (len(start) + len(moves.goals)))
    prechecks = puzzle._derived.get((Prechecks, terms), lambda: _prechecks(puzzle, terms, context))
    excess = int(terms.excess(np.array([start]))[0])
    bound = max(1, terms(start), context.lower_bound)
    simple, room = moves.costs.max(initial=0) >= _UNEVEN_COSTS * least_cost(puzzle), _FIRST_ROOM

    def advance(path: TermStack) -> None:
        descend(moves, arrays, prechecks, path, quota)

    while True:
        context.reach(bound)
        root = _empty_path(puzzle, room if simple else bound // least_cost(puzzle), context)
        root.progress["simple"] = simple
        root.states[0, : len(start)], root.levels["budget"][0] = start, bound
        slack = bound * arrays.divisor - excess * arrays.multiplier
        root.branches[0] = slack, len(prechecks.arcs) - 1, 1
        paths, overshoot = [root], UNLIMITED
        while paths:
            in_threads(advance, paths, len(paths))
            for path in paths:
                context.expanded += int(path.progress["expanded"][0])
                context.generated += int(path.progress["generated"][0])
                overshoot = min(overshoot, int(path.progress["overshoot"][0]))
            for path in paths:
                if depth := path.progress["solved"][0]:
                    cases = path.levels["case"][2 : depth + 1].tolist()
                    return context.solved(move_names(puzzle, cases))
            paths = _split_among([path for path in paths if _waiting(path)], context.threads)
            context.check()
        if overshoot == UNLIMITED:
            return context.unsolvable()
        if not overshoot:
            room *= 2
        bound += -(-overshoot // arrays.divisor)


def _prechecks(puzzle: PermutationPuzzle, terms: Terms, context: Context) -> Prechecks:
    """Join the automaton of move pruning to the terms, so that each arc has what a child needs."""
    moves, arrays, count = term_rules(puzzle), terms.arrays, len(puzzle.cases)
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


def _empty_path(puzzle: PermutationPuzzle, longest: int, context: Context) -> TermStack:
    """Room for the root, its copy, `longest` moves, and the child that goes one too far."""
    width, depths = -(-puzzle.pieces.slots // LANES) * LANES, longest + 3
    branches = depths * len(puzzle.moves) + 1
    size = depths * 2 * width + branches * BRANCH.itemsize
    context.require(context.threads * size, "the search")
    return TermStack(
        np.array([(0, 1, 0, UNLIMITED, 0, 0)], TERM_PASS),
        np.zeros((depths, width), np.uint16),
        np.zeros(depths, PATH_NODE),
        np.zeros(branches, BRANCH),
    )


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
