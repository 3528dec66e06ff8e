"""Move pruning loses no shortest solution, threads divide a pass, and costs need few passes."""

from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import Context, Limits
from permsearch.search.compiled.move_pruning import move_pruning, successors
from permsearch.testing import puzzles
from tests.oracles import ring, sliding_puzzles, true_costs, true_distances

SMALL = puzzles(max_slots=8, max_states=6_000)


def tiny_slices():
    """A small search then runs as a long one does: on threads, ranked and thoroughly pruned."""
    sizes = {"_QUOTA": 64, "_ONE_THREAD_NODES": 8, "_RANKED_NODES": 100, "_SEQUENCES": {0: 3_000}}
    return patch.multiple("permsearch.search.compiled.deepening", **sizes)


@given(SMALL | sliding_puzzles(), st.sampled_from([0, 3_000]))
def test_pruning_loses_no_shortest_solution(puzzle, sequences):
    truth, rows = true_distances(puzzle), successors(puzzle, Context(), sequences)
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


@pytest.mark.parametrize(("name", "depth"), [("sliding:3x3", 9), ("lrx:7", 9), ("cube2", 3)])
def test_thorough_pruning_leaves_one_path_to_each_state_near_the_goal(name, depth):
    puzzle = permsearch.load(name)
    rows = successors(puzzle, Context(), 50_000)
    moves = [type(m)("", (case,), puzzle.pieces) for m in puzzle.moves for case in m.cases]
    paths = [(puzzle.home, ())]
    for count in permsearch.census(puzzle, limits=Limits(depth=depth)).counts[1:]:
        steps = ((moves[c].apply(state), after) for state, last in paths for c, after in rows[last])
        paths = [step for step in steps if step[0]]
        assert len(paths) == count


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_divide_a_pass(threads):
    puzzle, limits = permsearch.load("sliding:3x3"), Limits(threads=threads)
    permsearch.patterns(puzzle, 250)
    with tiny_slices():
        for start, length in (("867254301", 31), ("234150768", 19)):
            result = permsearch.solve(puzzle, start, strategy="idastar", limits=limits)
            assert result.length == length and puzzle.is_goal(puzzle.play(result.moves, start))


def cheapest(puzzle, start, heuristic, threads=1):
    """The time limit turns a hang into a failure."""
    limits = Limits(threads=threads, time=60)
    settings = {"strategy": "idastar", "engine": "compiled", "heuristic": heuristic}
    result = permsearch.solve(puzzle, start, limits=limits, **settings)
    assert (result.engine, result.optimal) == ("compiled", True)
    return result


@pytest.mark.parametrize("heuristic", ["patterns", "patterns:size=20", "manhattan", "gap", "none"])
def test_a_move_that_costs_a_million_needs_no_pass_for_each_unit(heuristic):
    puzzle = ring(5, "abcde").with_costs({"X": 1_000_000})
    result = cheapest(puzzle, "edcba", heuristic)
    assert result.cost == 4_000_004 and result.generated < 1_000_000


@pytest.mark.parametrize("heuristic", ["patterns:size=200", "misplaced", "none"])
@pytest.mark.parametrize(("size", "metric"), [(9, "quarter"), (45, "one-way")])
def test_cheap_moves_do_not_go_round_a_long_cycle(heuristic, size, metric):
    """Move pruning remembers too few moves to see these cycles."""
    puzzle = ring(size, ["a", "b", *"c" * (size - 2)], metric).with_costs({"X": 1_000_000})
    result = cheapest(puzzle, puzzle.play("X L"), heuristic)
    assert result.cost == 1_000_000 + (1 if metric == "quarter" else size - 1)


@pytest.mark.parametrize("costs", [{"X": 7}, {"L": 3, "X": 2}, {"L": 2, "X": 2}, {"L'": 50}])
def test_threads_find_the_cheapest_of_solutions_of_many_lengths(costs):
    puzzle = ring(5).with_costs(costs)
    with tiny_slices():
        for start, cost in list(true_costs(puzzle).items())[1::11]:
            assert cheapest(puzzle, start, "patterns:size=20", threads=3).cost == cost


@pytest.mark.parametrize("heuristic", ["none", "manhattan", "gap"])
def test_costs_that_all_differ_need_no_pass_for_each_sum(heuristic):
    """Nearly every path has a cost of its own, so a pass for each would square the work."""
    random, plain = Random(0), permsearch.load("pancake:6")
    puzzle = plain.with_costs({m.name: random.randint(500_000, 1_000_000) for m in plain.moves})
    truth = true_costs(puzzle)
    for start in sorted(truth, key=truth.get)[-1:0:-90]:
        result = cheapest(puzzle, start, heuristic)
        assert result.cost == truth[start] and result.generated < 500_000
