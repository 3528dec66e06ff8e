"""A puzzle and a heuristic as the kernels take them."""

from collections.abc import Iterable

import numpy as np

from permsearch.heuristics.terms.terms import Terms
from permsearch.model.costs import least_cost
from permsearch.model.derived import derived
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.arrays import FIRST_GUARD_TEST, RuleArrays
from permsearch.tables.numbering.compiling import forward_steps

_CELLS = 6_000_000  # array elements that a kernel reads or writes in one call: some ms


@derived
def rule_arrays(puzzle: PermutationPuzzle) -> RuleArrays:
    """The puzzle's moves, costs and goals as arrays."""
    costs = np.array([move.cost for move in puzzle.moves for _ in move.cases], np.int64)
    goals, least = np.array(puzzle.goal_patterns, np.int32), least_cost(puzzle)
    steps, values = forward_steps(puzzle), puzzle.pieces.value_count
    first_tests, guarded = np.zeros(len(costs), FIRST_GUARD_TEST), np.diff(steps.first_test) > 0
    slots, rows = steps.tests[steps.first_test[:-1][guarded]].T
    first_tests["slot"][guarded], first_tests["row"][guarded] = slots, (rows + 1) * values
    passes = np.concatenate([np.ones(values, np.uint8), steps.allowed.ravel()])
    return RuleArrays(steps, first_tests, passes, costs, least, goals, puzzle.goals.wrong)


@derived
def no_terms(puzzle: PermutationPuzzle) -> Terms:
    """The sum that is always 0."""
    return Terms(puzzle)


def as_terms(puzzle: PermutationPuzzle, heuristic: Heuristic) -> Terms | None:
    """`heuristic` as a sum of terms, if it is one."""
    if heuristic is NO_HEURISTIC:
        return no_terms(puzzle)
    return heuristic if isinstance(heuristic, Terms) else None


def expansions_a_call(puzzle: PermutationPuzzle) -> int:
    """How many nodes to expand between two checks of the limits."""
    slots, moves = puzzle.pieces.slots, len(puzzle.moves)
    return max(1, _CELLS // (slots * (moves + 1) + len(puzzle.cases) + len(puzzle.goal_patterns)))


def move_names(puzzle: PermutationPuzzle, cases: Iterable[int]) -> list[str]:
    """The moves to which `cases` belong."""
    move_of = forward_steps(puzzle).move_of
    return [puzzle.moves[move_of[case]].name for case in cases]
