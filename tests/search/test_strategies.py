"""All strategies on both engines, held to distances that NetworkX finds."""

from itertools import islice
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, LimitError, Limits, PermutationPuzzle, Query, Verdict
from permsearch.tables.store import cache as store
from permsearch.testing import puzzles
from tests.oracles import Jugs, legal_states, ring, true_distances

STRATEGIES = ["auto", "bfs", "bidirectional", "table", "astar", "idastar"]
ENGINES = ["python", "compiled"]
SMALL = puzzles(max_slots=8, max_states=3_000)


def every_solution(puzzle, state, most, path=()):
    """By brute force, in move order."""
    if puzzle.is_goal(state):
        yield ()
    elif most:
        for name, child in puzzle.successors(state):
            if child not in (*path, state):
                for rest in every_solution(puzzle, child, most - 1, (*path, state)):
                    yield name, *rest


@given(SMALL, st.randoms(use_true_random=True), st.booleans())
def test_all_strategies_and_engines_agree(puzzle, random, without_verdicts):
    truth = true_distances(puzzle)
    solvable = [state for state, depth in truth.items() if depth is not None]
    starts = [max(solvable, key=truth.get), random.choice(solvable), random.choice(list(truth))]
    verdict = (lambda *_: Verdict(None)) if without_verdicts else PermutationPuzzle.solvability
    with patch.object(PermutationPuzzle, "solvability", verdict):
        for engine in ENGINES:
            for strategy in STRATEGIES:
                results = permsearch.solve_many(puzzle, starts, strategy=strategy, engine=engine)
                for start, result in zip(starts, results, strict=True):
                    assert result.length == truth[start], (strategy, engine)
                    if truth[start] is None:
                        assert result.status == "unsolvable" and result.reason
                    else:
                        assert result.optimal and puzzle.is_goal(puzzle.play(result.moves, start))
                        assert strategy in ("auto", result.strategy)
                        searched = result.length and strategy not in ("auto", "table", "astar")
                        assert result.engine == engine or not searched


@given(puzzles(max_slots=5, max_states=200), st.randoms(use_true_random=True), st.integers(0, 2))
def test_solutions_come_complete_and_in_move_order(puzzle, random, slack):
    truth = true_distances(puzzle)
    start = random.choice([state for state, depth in truth.items() if depth in range(4)])
    expected = sorted(every_solution(puzzle, start, truth[start] + slack), key=len)
    assert [each.moves for each in permsearch.solutions(puzzle, start, slack=slack)] == expected
    for engine in ENGINES:
        for strategy in STRATEGIES:
            found = permsearch.solve(puzzle, start, strategy=strategy, engine=engine, first=True)
            assert found.moves == expected[0], (strategy, engine)


@given(puzzles(max_slots=6, max_states=500), st.randoms(use_true_random=True))
def test_a_query_may_bring_its_own_goal(puzzle, random):
    states = list(legal_states(puzzle))
    goal = random.choice(states)
    truth = true_distances(puzzle.variant(goals=[goal]))
    starts = [random.choice(states), max(truth, key=lambda state: truth[state] or 0)]
    for result in permsearch.solve_many(puzzle, [Query(start, goal) for start in starts]):
        assert result.length == truth[result.start]
        assert result.length is None or puzzle.play(result.moves, result.start) == goal


def test_goals_of_one_shape_share_one_table():
    puzzle = permsearch.load("diamond")
    queries = [Query("0123456", goal) for goal in ("0654321", "0213465", "1324506", "6543201")]
    assert len(list(permsearch.solve_many(puzzle, queries, strategy="table"))) == 4
    assert len(store.listing()) == 2  # one for each place of the blank


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_hand_written_space(strategy):
    for jugs in (Jugs(), Jugs(2, 6, 3)):
        for start, depth in true_distances(jugs).items():
            result = permsearch.solve(jugs, start, strategy=strategy)
            assert result.length == depth
            assert depth is None or jugs.is_goal(jugs.play(result.moves, start))


def test_a_strategy_says_why_it_does_not_suit():
    jugs = Jugs()
    with pytest.raises(InputError, match="written by hand"):
        permsearch.solve(jugs, "0 0", engine="compiled")
    jugs.goals = ()
    with pytest.raises(
        InputError, match=r"bidirectional cannot search jugs: needs the goal states"
    ):
        permsearch.solve(jugs, "0 0", strategy="bidirectional")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("strategy", STRATEGIES)
class TestLimits:
    def test_depth(self, strategy, engine):
        diamond, settings = permsearch.load("diamond"), {"strategy": strategy, "engine": engine}
        short = permsearch.solve(diamond, "1324506", limits=Limits(depth=9), **settings)
        assert (short.status, short.lower_bound, short.length) == ("limit", 10, None)
        assert (
            permsearch.solve(diamond, "1324506", limits=Limits(depth=10), **settings).length == 10
        )

    def test_time(self, strategy, engine):
        puzzle, limits = ring(12 if strategy != "table" else 10), Limits(time=0)
        start = tuple(reversed(puzzle.home))
        result = permsearch.solve(puzzle, start, strategy=strategy, engine=engine, limits=limits)
        assert result.status == "limit" and "time limit" in result.reason

    def test_memory(self, strategy, engine):
        cube, limits = permsearch.load("cube3"), Limits(memory="4K", time=60)
        start = cube.play("R U F D L B R2 U' F2 D' L2 B'")
        result = permsearch.solve(cube, start, strategy=strategy, engine=engine, limits=limits)
        assert result.status == "limit" and "memory" in result.reason
        assert result.lower_bound <= 12


def test_a_large_batch_builds_the_table_once_and_one_easy_query_does_not():
    puzzle = permsearch.load("sliding:3x3")
    assert permsearch.solve(puzzle, "123456708").engine == "python"
    assert not store.listing()
    states = list(permsearch.random_states(puzzle, 400, seed=1))
    assert list(permsearch.solve_many(puzzle, states))[-1].strategy == "table"
    assert len(store.listing()) == 1


def test_a_bad_query_does_not_stop_a_batch():
    results = list(permsearch.solve_many(permsearch.load("diamond"), ["1124506", "1324506"]))
    assert [result.status for result in results] == ["invalid", "solved"]


def test_a_partial_goal_on_a_huge_puzzle_is_searched_without_what_it_ignores():
    puzzle = permsearch.load("sliding:4x4", goals=["1 2 3 4" + " ?" * 12])
    result = permsearch.solve(puzzle, "5 1 2 3 6 7 8 4 9 10 11 12 13 14 15 0")
    assert result.length == permsearch.solve(puzzle, result.start, strategy="bfs").length
    assert puzzle.is_goal(puzzle.play(result.moves, result.start))
    assert permsearch.table(puzzle).distance(result.start) == result.length


def test_listing_is_lazy_and_obeys_the_time_limit():
    puzzle = permsearch.load("pancake:7")
    endless = permsearch.solutions(puzzle, "3 1 4 2 7 5 6", slack=20)
    assert len({result.moves for result in islice(endless, 200)}) == 200
    with pytest.raises(LimitError, match="time limit"):
        list(permsearch.solutions(puzzle, "3 1 4 2 7 5 6", slack=20, limits=Limits(time=0.2)))


@pytest.mark.parametrize(("spec", "distance"), [("diamond", 20), ("diamond", 12), ("cube3", 5)])
def test_random_states_lie_at_the_distance_asked_for(spec, distance):
    puzzle = permsearch.load(spec)
    states = list(permsearch.random_states(puzzle, 3, seed=2, distance=distance))
    assert states == list(permsearch.random_states(puzzle, 3, seed=2, distance=distance))
    lengths = [permsearch.solve(puzzle, state, strategy="bidirectional").length for state in states]
    assert lengths == [distance] * 3
