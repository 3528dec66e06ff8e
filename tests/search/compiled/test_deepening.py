"""Move pruning loses no shortest solution, and threads divide a pass."""

from unittest.mock import patch

import pytest
from hypothesis import given

import permsearch
from permsearch import Context, Limits
from permsearch.search.compiled.move_pruning import move_pruning, successors
from permsearch.testing import puzzles
from tests.oracles import true_distances

SMALL = puzzles(max_slots=8, max_states=6_000)


@given(SMALL)
def test_pruning_loses_no_shortest_solution(puzzle):
    truth, rows = true_distances(puzzle), successors(puzzle, Context())
    single = [
        type(move)("", (case,), puzzle.pieces) for move in puzzle.moves for case in move.cases
    ]

    def downhill(state, history):
        children = ((single[case].apply(state), after) for case, after in rows[history])
        steps = [step for step in children if step[0] and truth[step[0]] == truth[state] - 1]
        return not truth[state] or any(downhill(*step) for step in steps)

    for state, depth in list(truth.items())[:: 1 + len(truth) // 100]:
        if depth is not None:
            assert downhill(state, ())
            assert move_pruning(puzzle, Context()).parity(state) in (None, depth % 2)


def test_pruning_finds_the_cube_s_branching_and_the_sliding_parity():
    assert sorted(
        {len(row) for row in successors(permsearch.load("cube3"), Context()).values()}
    ) == [
        12,
        15,
        18,
    ]
    sliding = permsearch.load("sliding:3x3")
    assert move_pruning(sliding, Context()).parity(sliding.parse("867254301")) == 31 % 2


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_divide_a_pass(threads):
    puzzle, limits = permsearch.load("sliding:3x3"), Limits(threads=threads)
    permsearch.patterns(puzzle, 250)
    with (
        patch("permsearch.search.compiled.deepening._QUOTA", 64),
    ):
        for start, length in (("867254301", 31), ("234150768", 19)):
            result = permsearch.solve(puzzle, start, strategy="idastar", limits=limits)
            assert result.length == length and puzzle.is_goal(puzzle.play(result.moves, start))
