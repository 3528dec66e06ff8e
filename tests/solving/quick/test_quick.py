"""The strategy `quick` as a whole: what it claims, and how it spends its time."""

import json
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import Context, InputError, Interrupted, Limits, PermutationPuzzle
from permsearch.solving.quick.beams import Beams
from permsearch.solving.quick.method import Best
from permsearch.solving.quick.words import rounds
from permsearch.testing import puzzles
from tests.cli.conftest import cli  # noqa: F401
from tests.oracles import Jugs, ring, true_costs

FAR = " ".join(map(str, Random(1).sample(range(30), 30)))  # for ring(30)


@pytest.fixture(autouse=True)
def small_tables(monkeypatch):
    monkeypatch.setattr(rounds, "FULL", 100_000)


def quick(puzzle, start, **options):
    return permsearch.solve(puzzle, start, strategy="quick", **options)


@settings(max_examples=settings().max_examples * 3 // 4)
@given(
    puzzles(max_states=800),
    st.sampled_from([0, 0, 0, 1, 2]),
    st.sampled_from([0, 0, 4, 1_000_000]),
    st.sampled_from([None, 600]),
    st.randoms(),
)
def test_it_solves_exactly_the_solvable_states_and_claims_only_the_truth(
    puzzle, wrong, dearest, seconds, random
):
    puzzle = puzzle.variant(wrong=wrong)
    if dearest:
        puzzle = puzzle.with_costs({m.name: random.randint(1, dearest) for m in puzzle.moves})
    costs = true_costs(puzzle)
    for state in Random(0).sample(list(costs), min(len(costs), 4)):
        result = quick(puzzle, state, limits=Limits(time=seconds))
        assert result.status == ("unsolvable" if costs[state] is None else "solved")
        if result.status == "solved":
            assert result.strategy == "quick"
            assert puzzle.is_goal(puzzle.play(result.moves, state))
            assert result.lower_bound <= costs[state] <= result.cost
            assert result.optimal == (result.lower_bound == result.cost)
            assert result.optimal or seconds is None


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_beam_that_never_filled_is_not_widened(engine):
    """Flipping k pancakes costs k. Each beam ends at once, far above the lower bound."""
    flips = {f"f{k}x": [*reversed(range(k)), *range(k, 30)] for k in range(2, 31)}
    stack = PermutationPuzzle.from_permutations(flips, list(range(30)))
    stack = stack.with_costs({f"f{k}x": k for k in range(2, 31)})
    best, context = Best(), Context(Limits(time=600), engine)
    rounds = list(islice(Beams().rounds(stack, stack.play("f30x"), best, context), 5))
    assert best.moves == ("f30x",)
    assert len(rounds) < 5


def test_a_cheap_position_of_a_huge_puzzle_is_solved_optimally():
    cube = permsearch.load("cube3")
    result = quick(cube, cube.play("R U2 F' L D B2"))
    assert (result.length, result.optimal) == (6, True)


def test_a_hard_position_gets_a_solution_and_a_bound():
    result = quick(ring(30), FAR)
    assert (result.status, result.optimal) == ("solved", False)
    assert 0 < result.lower_bound < result.length


def test_a_time_limit_gives_the_best_so_far_unless_the_effort_is_fixed(monkeypatch):
    """The clock here counts nodes: the time is up once the fixed effort has been doubled."""
    puzzle, now = ring(30), [0.0]
    fixed = quick(puzzle, FAR)

    def tick(progress):
        if progress.message == "searching" and progress.done > 2 * fixed.generated:
            now[0] = 601

    monkeypatch.setattr(Context, "seconds", property(lambda _: now[0]))
    timed = quick(puzzle, FAR, limits=Limits(time=600), progress=tick)
    assert timed.status == "solved"
    assert timed.length <= fixed.length
    assert timed.generated > fixed.generated
    now[0] = 0
    limited = permsearch.solve(puzzle, FAR, strategy="quick:improve=false", limits=Limits(time=600))
    assert limited.moves == fixed.moves


def test_a_solution_over_the_depth_limit_is_no_answer(monkeypatch):
    monkeypatch.setattr("permsearch.solving.shares.MORE_ROUNDS", 0)
    result = quick(ring(30), FAR, limits=Limits(depth=60))
    assert result.status == "limit"
    assert "over the depth limit" in result.reason


def test_ctrl_c_carries_the_best_so_far():
    puzzle = ring(30)
    fixed = quick(puzzle, FAR)

    def interrupt(progress):
        if progress.done > fixed.generated:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        quick(puzzle, FAR, limits=Limits(time=600), progress=interrupt)
    assert puzzle.is_goal(puzzle.play(stop.value.result.moves, FAR))


def test_a_puzzle_written_by_hand_is_searched():
    assert quick(Jugs(), (0, 0)).length == 6
    assert quick(Jugs(2, 6, 3), (0, 0)).status == "unsolvable"


@pytest.mark.parametrize(
    "puzzle",
    [
        ring(14),
        ring(14, "aaaabbbbcccddd"),
        ring(10, metric="one-way"),
        permsearch.load("sliding:3x3"),
    ],
    ids=["distinct", "identical", "one-way", "sliding"],
)
def test_a_scramble_leads_from_home_to_its_state(puzzle):
    states = [puzzle.home, *permsearch.random_states(puzzle, 2, seed=3)]
    assert [puzzle.play(moves) for moves in permsearch.scrambles(puzzle, states)] == states


def test_a_state_that_home_cannot_reach_has_no_scramble():
    puzzle = PermutationPuzzle.from_cycles({"A": "(0 1 2)"}, ["abc", "bac"], metric="quarter")
    with pytest.raises(InputError, match="no scramble"):
        list(permsearch.scrambles(puzzle, ["acb"]))


def test_the_commands(cli, cache):  # noqa: F811
    assert json.loads(cli("table", "lrx:16", "--quick", "--json").out)["size"] > 0
    stored = sorted(cache.glob("*.table"))
    [drawn] = cli("random", "lrx:16", "--scrambles", "--seed", 1, "--json").records
    assert cli("random", "lrx:16", "--seed", 1).lines == [drawn["state"]]
    assert cli("apply", "lrx:16", *drawn["scramble"]).lines == [drawn["state"]]
    [answer] = cli("solve", "lrx:16", drawn["state"], "--quick", "--json").records
    assert (answer["status"], answer["strategy"]) == ("solved", "quick")
    assert sorted(cache.glob("*.table")) == stored


def test_a_scramble_with_slices_leads_to_its_state():
    cube = permsearch.load("cube3:slices=true")
    states = [cube.play(moves) for moves in ("M U R", "M U M' U2 E F", "R U")]
    assert [cube.play(moves) for moves in permsearch.scrambles(cube, states)] == states
