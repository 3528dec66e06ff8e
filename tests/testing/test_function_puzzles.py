"""The laws and `compare` on puzzles made of functions: with keys, and free or fractional moves."""

import json
import math
from fractions import Fraction
from itertools import count

import pytest

from permsearch import InputError, Puzzle, compare
from permsearch.testing import LawError, check

QUICK = {"examples": 5, "max_states": 500}


def pour(jugs):
    """Move a drop from one of three alike jugs to another."""
    for source, target in ((s, t) for s in range(3) for t in range(3) if s != t and jugs[s]):
        after = [n - (at == source) + (at == target) for at, n in enumerate(jugs)]
        yield f"{source} to {target}", tuple(after)


def jugs(**changes):
    options = {"start": (2, 2, 2), "reversible": True, "key": lambda state: tuple(sorted(state))}
    return Puzzle.from_successors(pour, [(6, 0, 0)], **options | changes)


def walk(place):
    """On a 4 by 4 grid, by tenths that floats cannot add exactly. Waiting is free."""
    x, y = place
    yield "wait", place, 0
    for dx, dy in (0, 1), (1, 0), (1, 1):
        if x + dx < 4 and y + dy < 4:
            yield f"{dx}{dy}", (x + dx, y + dy), math.hypot(dx, dy) / 10


def grid(scale=1):
    return Puzzle.from_successors(
        walk, [(3, 3)], start=(0, 0), heuristic=lambda at: scale * math.dist(at, (3, 3)) / 10
    )


ROADS = {"a": [("b", Fraction(1, 3)), ("c", 1)], "b": [("c", Fraction(1, 3))]}


def roads():
    return Puzzle.from_successors(lambda at: ((to, to, km) for to, km in ROADS[at]), "c", start="a")


@pytest.mark.parametrize(
    ("puzzle", "laws"),
    [
        (jugs(), {"keys-keep-distances", "predecessors-match-apply", "goals-match-is-goal"}),
        (jugs(key=max, reversible=False), {"keys-keep-distances"}),  # unlike, but equally far
        (grid(), {"heuristic-is-admissible", "parse-reverses-format"}),
        (roads(), {"states-are-values"}),
    ],
)
def test_a_right_puzzle_passes(puzzle, laws):
    strategies = ["bfs", "dijkstra", "astar", "idastar", "auto"]
    found = check(puzzle, strategies=strategies, **QUICK)
    passed = {each.law for each in found if each.status == "passed"}
    assert {"moves-have-names", "strategies-agree", *laws} <= passed


def numbers(successors, **options):
    return Puzzle.from_successors(successors, **{"goals": [3], "start": 0} | options)


@pytest.mark.parametrize(
    ("puzzle", "said"),
    [
        (jugs(key=min), "keys-keep-distances failed: .* lead to them do not correspond"),
        (
            numbers(lambda n: [("+", n + 1)], key=lambda n: n // 2, goals=None, is_goal=(4).__eq__),
            "4 and 5 have the same key, but only the first is a goal",
        ),
        (
            numbers(lambda n: [("+", n + 1)], key=lambda n: max(n, 1)),  # with no end of states
            "the first is solved in 2 moves, and the second needs at least 3",
        ),
        (grid(1.1), "heuristic-is-admissible failed"),
        (numbers(lambda n: [("+", (n + 1) % 5)], reversible=True), "no move leads back"),
        (numbers(lambda n: [("go", 1), ("go", 3)]), "2 moves from 3 are named go"),
        (numbers(lambda n, c=count(): [("go", next(c))]), "states-are-values failed"),  # noqa: B008
        (numbers(lambda n: [("go", 3, -1)]), "costs -1"),
    ],
)
def test_a_wrong_one_is_told_why(puzzle, said):
    with pytest.raises(LawError, match=said):
        check(puzzle, **QUICK)


def test_a_comparison_takes_the_start_and_any_costs():
    found = compare(grid(), strategies=["bfs", "dijkstra", "astar"])
    assert [row.cost for row in found.rows] == [pytest.approx(0.3 * math.sqrt(2))] * 2
    assert found.flagged == [] and "counts only moves" in found.skipped["bfs"]
    (record,) = json.loads(json.dumps(compare(roads(), ["a"], strategies="dijkstra").records()))
    assert (record["cost"], record["lower_bound"], record["flag"]) == (2 / 3, 2 / 3, "")


def test_a_comparison_draws_states_under_a_key_or_says_what_it_lacks():
    found = compare(jugs(), strategies="bidirectional", random=2, distance=3)
    assert [(row.length, row.verified) for row in found.rows] == [(3, True)] * 2
    with pytest.raises(InputError, match="need a `parse`"):
        compare(jugs(format=lambda state: "jugs"), strategies="bfs", distance=3)


def test_a_key_is_found_out_far_from_any_goal_that_brute_force_meets():
    def steps(state):
        place, limps = state
        yield "step", (place + 1, limps)
        if not limps:
            yield from [("fall", (place + 1, True)), ("jump", (place + 2, False))]

    options = {"is_goal": lambda state: state[0] >= 60, "key": lambda state: min(state[0], 60)}
    puzzle = Puzzle.from_successors(steps, start=(0, False), **options)
    with pytest.raises(LawError, match="by searches with that key the first is solved in"):
        check(puzzle, examples=3, max_states=50)


def test_a_rule_over_arrays_is_tried_on_both_engines():
    def flip(lamps, move):
        lamps[move] = 1 - lamps[move]
        return True

    puzzle = Puzzle.from_arrays(flip, "abc", [2] * 3, [[0] * 3], reversible=True)
    *_, agree = check(puzzle, strategies=["bfs"], seconds=60, **QUICK)
    assert "compiled: bfs" in agree.detail and "census agrees to depth 3" in agree.detail
