"""Who answers, what is built on the way, and what becomes of an answer."""

from itertools import repeat
from unittest.mock import patch

import pytest

import permsearch
from permsearch import Limits, PermsearchError, PermutationPuzzle, Query, Strategy, Verdict
from permsearch.solving import planner, shares
from permsearch.tables.store import cache as store
from tests.oracles import Jugs, ring, true_distances

TWO_RINGS = PermutationPuzzle.from_cycles(
    {
        "L": f"({' '.join(map(str, range(20)))})",
        "R": f"(5 20 21 22 23 0 {' '.join(map(str, range(24, 38)))})",
    },
    "r" * 19 + "b" * 19,
    metric="quarter",
)


class Fixed(Strategy):
    """Always gives the same moves."""

    def __init__(self, moves, optimal=True):
        self.moves, self.optimal = moves, optimal

    def search(self, puzzle, start, context):
        return context.solved(self.moves, self.optimal)


@pytest.mark.parametrize(
    ("moves", "fault"),
    [
        (["L"], "it ends at .*, which is no goal"),
        ([], "it ends at"),
        (["Q"], "move 1, Q, is not a move"),
        (["X", "L", "L'", "L", "L'"], "its 5 moves are more than the depth limit of 4"),
    ],
)
@pytest.mark.parametrize("goal", [None, "1 0 2 3 4"])
def test_a_wrong_solution_is_an_error_that_names_the_strategy(moves, fault, goal):
    start, limits = "0 1 2 3 4" if goal else "1 0 2 3 4", Limits(depth=4)
    with pytest.raises(PermsearchError, match=f"strategy fixed gave a wrong solution: {fault}"):
        permsearch.solve(ring(5), start, goal=goal, strategy=Fixed(moves), limits=limits)


def test_a_move_that_is_not_searched_solves_nothing():
    puzzle = ring(5).variant(moves=["L"])
    with pytest.raises(PermsearchError, match="X, is not a move"):
        permsearch.solve(puzzle, puzzle.play("L"), strategy=Fixed(["X", "X", "L'"]))


def test_a_limit_does_not_cost_first_the_solution_that_it_had():
    cube, scramble = permsearch.load("cube3"), "R2 U2 F2 D2 L2 B2 " * 2 + "R U F D L B"
    undone = ["B'", "L'", "D'", "F'", "U'", "R'", *("B2", "L2", "D2", "F2", "U2", "R2") * 2]
    settings = {"strategy": Fixed(undone, False), "engine": "python", "limits": Limits(time=0.2)}
    result = permsearch.solve(cube, cube.play(scramble), first=True, **settings)
    assert (result.status, result.moves, result.optimal) == ("solved", tuple(undone), False)
    assert "time limit" in result.reason


def test_a_named_strategy_gives_only_its_own_solutions():
    """IDA* drowns here, in the many ways to one state. The search at its side solves it at once."""
    jugs = Jugs(23, 29, 1)
    assert permsearch.solve(jugs, "0 0", strategy="bfs").length > 15
    result = permsearch.solve(jugs, "0 0", strategy="idastar", limits=Limits(time=1))
    assert result.strategy == "idastar"


def test_a_side_search_proves_what_idastar_cannot():
    puzzle = permsearch.load("sliding:2x4")
    with patch.object(PermutationPuzzle, "solvability", lambda *_: Verdict(None)):
        permsearch.patterns(puzzle, 200)
        limits = Limits(memory="8M", time=60)
        result = permsearch.solve(puzzle, "21345670", strategy="idastar", limits=limits)
    assert result.status == "unsolvable"


def test_auto_stays_with_the_search_that_gains_on_the_goal():
    start = "bbbbrrbrbbrbbbbbrrrrrrbrbrbbbrrrbrrrrb"
    result = permsearch.solve(TWO_RINGS, start, limits=Limits(time=200))
    assert (result.length, result.optimal) == (31, True)


def test_auto_goes_on_when_its_favourite_runs_out_of_memory():
    puzzle = permsearch.load("sliding:4x4")
    start = next(permsearch.random_states(puzzle, 1, seed=1, distance=34))
    result = permsearch.solve(permsearch.load("sliding:4x4"), start, limits=Limits(memory="3M"))
    assert (result.length, result.strategy) == (34, "idastar")


def test_databases_grow_when_searches_have_paid_for_them():
    puzzle, notices = permsearch.load("sliding:3x3"), []
    permsearch.patterns(puzzle, 250)
    hard = repeat("867254301", 100_000)
    for result in permsearch.solve_many(puzzle, hard, strategy="idastar", progress=notices.append):
        assert result.length == 31
        if any("building a pattern database of" in notice.message for notice in notices):
            return
    pytest.fail("no larger database was built")


def test_a_table_that_would_outlast_the_time_limit_does_not_spoil_a_batch():
    puzzle = ring(9)
    starts, limits = [puzzle.play("L X")] * 300, Limits(time=4)
    with (
        patch.object(planner, "table_seconds", lambda *_: 5),
        patch.object(shares, "TABLE_PRICE", 0),
    ):
        results = list(permsearch.solve_many(puzzle, starts, limits=limits))
    assert {(each.length, each.strategy) for each in results} == {(2, "bidirectional")}


def test_each_goal_of_a_batch_pays_for_its_own_table():
    goals = ["01?????", "0?1????", "0??1???"]
    queries = (Query("1023456", goal) for goal in goals * 10_000)
    results = permsearch.solve_many(ring(7), queries)
    next(result for result in results if result.strategy == "table")
    assert next(results).strategy == "bidirectional" and len(store.listing()) == 1


def test_a_batch_of_a_hand_written_puzzle_comes_to_use_its_table():
    jugs = Jugs(7, 11, 6)
    results = permsearch.solve_many(jugs, repeat("0 0", 100_000))
    found = next(result for result in results if result.strategy == "table")
    assert found.length == true_distances(jugs)[0, 0]
