"""Derived bounds never overestimate, and pruning loses no shortest solution."""

from unittest.mock import patch

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import Context, Limits, PermutationPuzzle
from permsearch.heuristics import library, patterns, views
from permsearch.heuristics.library import Library
from permsearch.search.pruning import Pruning, successors
from permsearch.tables import store
from permsearch.testing import puzzles
from tests.oracles import ring, true_distances

SMALL = puzzles(max_slots=8, max_states=6_000)


def guide_of(puzzle, budget):
    Library.of(puzzle).build(budget, Context())
    return Library.of(puzzle).guide(Context())


def check_guide(puzzle, budget, truth):
    """Admissible everywhere, and the kernel that uses it finds the shortest solutions."""
    guide = guide_of(puzzle, budget)
    solvable = {state: depth for state, depth in truth.items() if depth is not None}
    for state, depth in list(solvable.items())[:: 1 + len(solvable) // 1500]:
        assert guide.admits(state) and guide.estimate(state) <= depth
    starts = sorted(solvable, key=solvable.get)[:: -1 - len(solvable) // 12]
    with patch.object(Library, "seconds_until_growth", lambda *_: 1):
        for result in permsearch.solve_many(puzzle, starts, strategy="idastar", engine="compiled"):
            assert result.length == solvable[result.start]
            assert puzzle.is_goal(puzzle.play(result.moves, result.start))
    return guide


@given(SMALL, st.sampled_from([16, 60, 400]))
def test_every_derived_heuristic_is_admissible(puzzle, budget):
    check_guide(puzzle, budget, true_distances(puzzle))


@given(puzzles(max_slots=6, max_states=800), st.data())
def test_a_suggested_symmetry_is_used_only_if_it_is_one(puzzle, data):
    """A move is a symmetry now and then: where it commutes with the others, say."""
    guesses = [case._replace(guard=()) for case in puzzle.cases[:2]]
    puzzle = evolve(puzzle, symmetries=tuple(guesses))
    truth = true_distances(puzzle)
    for view in [*views.symmetric(puzzle), *filter(None, [views.inverted(puzzle)])]:
        assert all(truth[view.of(state)] == depth for state, depth in truth.items())
    check_guide(puzzle, data.draw(st.sampled_from([16, 100])), truth)


@pytest.mark.parametrize("goal", ["1 2 3 4 5 0", "1 0 2 3 4 5", "a a b b c 0", "1 2 ? ? ? ?"])
@pytest.mark.parametrize("budget", [80, 250])
def test_sums_are_admissible_on_a_sliding_puzzle(goal, budget):
    puzzle = permsearch.load("sliding:2x3", goals=[goal])
    check_guide(puzzle, budget, true_distances(puzzle))


def test_a_sliding_puzzle_gets_sums_and_their_reflection():
    puzzle = permsearch.load("sliding:3x3")
    guide, table = guide_of(puzzle, 6_000), permsearch.table(puzzle)
    assert [len(stage.reads) for stage in guide._stages] == [2, 2]
    states = list(permsearch.random_states(puzzle, 2_000, seed=0))
    estimates, distances = list(map(guide.estimate, states)), table.distances(states)
    assert all(map(int.__le__, estimates, distances))
    assert sum(estimates) > 0.85 * sum(distances)


def test_the_cube_is_looked_up_on_three_axes_both_ways_and_a_move_early():
    cube = permsearch.load("cube3")
    suggestion = "c " * 8 + "e:? " * 8 + "s:? " * 4
    cube = evolve(cube, abstractions=(suggestion,))
    guide = guide_of(cube, 700_000)
    assert guide._reads[0].pattern.layout.size == 2187 * 495
    stages = [(len(stage.unchanged), stage.family) for stage in guide._stages[:6]]
    assert stages == [(10, 0), (10, 0), (10, 3), (0, 0), (0, 0), (0, 3)]
    for depth in (1, 3, 6):
        for state in permsearch.random_states(cube, 10, seed=depth, distance=depth):
            assert 0 < guide.estimate(state) <= depth


def test_the_inverse_is_not_used_with_two_goals():
    assert views.inverted(permsearch.load("pancake:5")) is not None
    assert views.inverted(permsearch.load("pancake:5", goals=["12345", "21534"])) is None


def test_too_few_bits_round_depths_down():
    puzzle = ring(7)
    with patch("permsearch.heuristics.choosing._width", lambda *_: 3):
        guide = check_guide(puzzle, 400, true_distances(puzzle))
    assert len(guide._reads[0].pattern.counts) > 8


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
            assert Pruning.of(puzzle, Context()).parity(state) in (None, depth % 2)


def test_pruning_finds_the_cube_s_branching_and_the_sliding_parity():
    assert sorted(
        {len(row) for row in successors(permsearch.load("cube3"), Context()).values()}
    ) == [
        12,
        15,
        18,
    ]
    sliding = permsearch.load("sliding:3x3")
    assert Pruning.of(sliding, Context()).parity(sliding.parse("867254301")) == 31 % 2


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_divide_a_pass(threads):
    puzzle, limits = permsearch.load("sliding:3x3"), Limits(threads=threads)
    guide_of(puzzle, 250)
    with patch("permsearch.search.deepening._QUOTA", 64), patch.object(library, "_GROWTH", 1):
        for start, length in (("867254301", 31), ("234150768", 19)):
            result = permsearch.solve(puzzle, start, strategy="idastar", limits=limits)
            assert result.length == length and puzzle.is_goal(puzzle.play(result.moves, start))


def test_tables_grow_when_the_search_has_paid_for_them():
    puzzle, notices = permsearch.load("sliding:3x3"), []
    guide_of(puzzle, 250)
    Library.of(puzzle).spent = 10
    with patch("permsearch.search.deepening._QUOTA", 64):
        result = permsearch.solve(puzzle, "867254301", strategy="idastar", progress=notices.append)
    assert result.length == 31
    assert any("building a pattern database of" in notice.message for notice in notices)


def test_prepared_patterns_serve_a_later_process_and_survive_damage():
    built = permsearch.patterns(permsearch.load("sliding:4x4"), "5M")
    assert sum(pattern.size for pattern in built) <= 5 << 20
    data = bytearray(built[0].path.read_bytes())
    data[len(data) // 2] ^= 1
    built[0].path.write_bytes(data)
    puzzle, notices = permsearch.load("sliding:4x4"), []
    start = "5 1 7 3 9 2 11 4 13 6 15 8 0 10 14 12"
    result = permsearch.solve(
        puzzle, start, strategy="idastar", engine="compiled", progress=notices.append
    )
    assert result.length == permsearch.solve(puzzle, start, strategy="bidirectional").length
    assert sum("building a pattern" in each.message for each in notices if each.notice) == 1
    assert not any(stored.fault for stored in store.listing(verify=True))


def test_a_plugin_s_own_heuristic_is_used():
    puzzle = permsearch.load("pancake:20")
    start = next(permsearch.random_states(puzzle, 1, seed=3))
    best, deepening = (permsearch.solve(puzzle, start, strategy=s) for s in ("astar", "idastar"))
    assert best.length == deepening.length >= puzzle.heuristic(start) and not store.listing()


def test_a_bad_suggestion_is_named():
    puzzle = PermutationPuzzle.from_cycles({"X": "(0 1)"}, "abc", abstractions=["a b"])
    with pytest.raises(permsearch.InputError, match="abstraction: expected 3 labels"):
        permsearch.patterns(puzzle, "1M")


def test_no_depth_is_mistaken_for_impossible():
    assert max(patterns.window([1] * 500_000, 8)) + 1 < patterns.IMPOSSIBLE


def test_a_pattern_that_is_cleared_while_it_loads_is_built_again():
    permsearch.patterns(permsearch.load("sliding:3x3"), 6_000)
    load, cleared = patterns._loaded, []

    def clearing(*arguments):
        cleared.append(cleared or store.clear())
        return load(*arguments)

    with patch.object(patterns, "_loaded", clearing):
        assert permsearch.patterns(permsearch.load("sliding:3x3"), 6_000) and cleared[0]
