"""Odd queries, odd puzzles and tight limits."""

import numpy as np
import pytest

import permsearch
from permsearch import InputError, LimitError, Limits, PermutationPuzzle, Verdict
from tests.oracles import Jugs, ring


@pytest.fixture
def no_verdicts(monkeypatch):
    monkeypatch.setattr(PermutationPuzzle, "solvability", lambda *_: Verdict(None))


def test_listing_ends_when_no_longer_solution_exists():
    puzzle = PermutationPuzzle.from_cycles({"A": "(0 1 2 3 4)"}, "abcde", metric="quarter")
    found = permsearch.solutions(puzzle, "bcdea", slack=10**12, limits=Limits(time=20))
    assert [result.length for result in found] == [1, 4]


@pytest.mark.parametrize("strategy", ["astar", "idastar"])
def test_a_memory_limit_too_small_for_any_pattern_ends_the_search(strategy):
    puzzle, limits = ring(9), Limits(memory=1, time=0.8)
    result = permsearch.solve(puzzle, puzzle.home[::-1], strategy=strategy, limits=limits)
    assert result.status == "limit"


def test_deepening_ends_where_no_move_is_legal(no_verdicts):
    stuck = PermutationPuzzle.from_cycles({"A": "(0 1 2) if 0=a"}, "abc", metric="one-way")
    permsearch.patterns(stuck, 0)
    settings = {"strategy": "idastar", "engine": "compiled", "limits": Limits(time=20)}
    assert permsearch.solve(stuck, "bac", **settings).status == "unsolvable"


@pytest.mark.parametrize("strategy", ["astar", "idastar"])
def test_the_python_engine_believes_a_pattern_that_rules_the_start_out(no_verdicts, strategy):
    puzzle = permsearch.load("sliding:3x3")
    permsearch.patterns(puzzle, 400_000)
    settings = {"strategy": strategy, "engine": "python", "limits": Limits(depth=50)}
    result = permsearch.solve(puzzle, "213456780", **settings)
    assert (result.status, result.generated) == ("unsolvable", 0)


def test_random_states_of_a_small_group_in_a_large_space():
    # PSL(2, 13) on the projective line: most placements of its base belong to no state.
    moves = {"A": "(0 1 2 3 4 5 6 7 8 9 10 11 12)", "B": "(0 13)(1 12)(2 6)(3 4)(7 11)(9 10)"}
    puzzle = PermutationPuzzle.from_cycles(moves, list(range(14)), metric="quarter")
    assert permsearch.table(puzzle, engine="compiled").total == 1092
    for state in permsearch.random_states(puzzle, 20, seed=0, distance=8):
        assert permsearch.solve(puzzle, state, strategy="bfs").length == 8


@pytest.mark.parametrize("last_row", ["13 14 0 15", "13 15 14 0"])
def test_random_walks_set_out_from_the_goal_and_not_from_home(last_row):
    puzzle = permsearch.load("sliding:4x4", goals=["1 2 3 4 5 6 7 8 9 10 11 12 " + last_row])
    states = list(permsearch.random_states(puzzle, 12, seed=0, distance=1))
    assert set(states) == {state for _, state in puzzle.successors(puzzle.goal_patterns[0])}


def test_a_long_walk_obeys_the_time_limit():
    cube = permsearch.load("cube3")
    with pytest.raises(LimitError, match="time limit"):
        next(permsearch.random_states(cube, 1, distance=10**9, limits=Limits(time=0.1)))


def test_listing_very_many_goals_obeys_the_limits():
    jugs = Jugs()
    jugs.goals = range(10**12)
    assert "memory limit" in permsearch.census(jugs, limits=Limits(memory="1M")).reason


@pytest.mark.parametrize(
    "call",
    [
        lambda puzzle: permsearch.solutions(puzzle, "1324506", slack=0.5),
        lambda puzzle: permsearch.random_states(puzzle, 2.5, distance=3),
        lambda puzzle: permsearch.random_states(puzzle, 2, distance=-1),
        lambda puzzle: permsearch.patterns(puzzle, -5),
        lambda puzzle: permsearch.solve_many(puzzle, "1324506"),
        lambda puzzle: permsearch.solve_many(puzzle, None),
        lambda puzzle: permsearch.solve(puzzle, "1324506", goal=np.zeros(7, int)),
        lambda puzzle: permsearch.table(puzzle).distances(7),
        lambda _: permsearch.solve(Jugs(), {0}),
    ],
)
def test_a_bad_argument_is_named(call):
    with pytest.raises(InputError):
        call(permsearch.load("diamond"))


def test_random_walks_set_out_from_every_goal():
    puzzle = ring(14, [list(range(14)), list(range(14))[::-1]])
    assert set(permsearch.random_states(puzzle, 20, seed=0, distance=0)) == set(puzzle.goals)


def test_a_goals_name_means_that_goal_even_where_it_spells_a_state():
    moves, named = {"L": "(0 1 2)", "X": "(0 1)"}, {"cab": "b a c"}
    puzzle = permsearch.PermutationPuzzle.from_cycles(
        moves, "a b c", metric="quarter", named_goals=named
    )
    results = [
        permsearch.solve(puzzle, "cab", goal="cab"),
        permsearch.solve(puzzle.variant(goals=["cab"]), "cab"),
        *permsearch.solve_many(puzzle, [permsearch.Query("cab", "cab")]),
    ]
    assert {puzzle.format(puzzle.play(each.moves, "cab")) for each in results} == {"b a c"}
    assert permsearch.solve(puzzle, "cab", goal="c a b").length == 0


def test_neighbours_are_found_from_text_too():
    puzzle = permsearch.load("lrx:4")
    state = puzzle.play("L X")
    assert puzzle.successors(puzzle.format(state)) == puzzle.successors(state)
    assert puzzle.predecessors(puzzle.format(state)) == puzzle.predecessors(state)


@pytest.mark.parametrize("moves", [None, 3, [1, 2]])
def test_only_names_can_be_played(moves):
    with pytest.raises(permsearch.InputError, match="moves are text or a list of names"):
        permsearch.load("lrx:4").play(moves)
