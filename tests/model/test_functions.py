"""Puzzles made of plain functions, held to NetworkX on random graphs."""

import json
import math
import pickle
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import pytest

import permsearch
from permsearch import InputError, Limits, Puzzle
from tests.random_graphs import COSTS, RandomGraph

COUNTING = ["bfs", "bidirectional", "table", "iddfs"]
PRICING = ["auto", "dijkstra", "astar", "idastar"]
INEXACT = ["astar:weight=1.5", "greedy", "beam", "quick"]


def graphs(costs, seeds=8):
    for seed in range(seeds):
        yield RandomGraph(seed, costs, one_way=seed % 2 == 0, twins=1 + 2 * (seed % 4 > 1))


@pytest.mark.parametrize("costs", COSTS)
def test_every_strategy_agrees_with_networkx(costs):
    for graph in graphs(costs):
        puzzle, starts = graph.puzzle(), [(node, node % graph.twins) for node in range(graph.size)]
        for strategy in PRICING + INEXACT + COUNTING * (costs == "unit"):
            results = permsearch.solve_many(puzzle, starts, strategy=strategy)
            for start, result in zip(starts, results, strict=True):
                graph.check(start, result, optimal=strategy not in INEXACT)


def test_counts_tables_and_listings_agree_with_networkx():
    for graph in graphs("unit"):
        puzzle, levels = graph.puzzle(), Counter(graph.distances.values())
        assert permsearch.census(puzzle).counts == [levels[depth] for depth in sorted(levels)]
        table = permsearch.table(puzzle)
        ways = dict.fromkeys(graph.goals, 1)
        for node, distance in graph.distances.items():  # the nearest first
            start = node, graph.twins - 1
            nearer = [to for to, _ in graph.edges[node] if graph.distances.get(to) == distance - 1]
            ways.setdefault(node, sum(ways[to] for to in nearer))
            listed = list(permsearch.solutions(puzzle, start))
            assert table.distance(start) == distance
            assert len({result.moves for result in listed}) == len(listed) == ways[node]
            graph.check(start, listed[-1])


def doubling(n):
    yield from ((name, to) for name, to in [("times two", 2 * n), ("add", n + 1)] if to <= 100)


def test_a_function_and_a_goal_are_enough():
    puzzle = Puzzle.from_successors(doubling, goals=[50], start=1)
    result = permsearch.solve(pickle.loads(pickle.dumps(puzzle)), None)
    assert result.states == (1, 2, 3, 6, 12, 24, 25, 50)
    assert puzzle.play(result.moves, 1) == puzzle.play(", ".join(result.moves), "1") == 50
    assert permsearch.solve(puzzle, "3", goal="7").moves == ("times two", "add")
    with pytest.raises(InputError, match="needs `predecessors`, or `reversible=True`"):
        permsearch.table(puzzle)


def test_overriding_successors_is_the_same_thing():
    class Dear(Puzzle):
        goals = (50,)

        def successors(self, n):
            return ((name, to, 0.5 if name == "add" else 9) for name, to in doubling(n))

    class No24(Dear):
        def successors(self, n):
            return [step for step in super().successors(n) if step[1] != 24]

    assert Dear().successors(3) == [("times two", 6), ("add", 4)]
    assert permsearch.solve(Dear(), "1").cost == 21
    assert permsearch.solve(No24(), "1").cost == 22


class Point(NamedTuple):
    x: int
    y: int


@pytest.mark.parametrize(
    "state", [7, "0123", "12", (1, 2), ("a", "b"), (3, frozenset({1, 2})), ((), (1,)), Point(1, 2)]
)
def test_the_default_text_of_a_state_reads_back(state):
    puzzle = Puzzle.from_successors(lambda _: (), goals=[state])
    assert puzzle.parse(puzzle.format(state)) == state
    assert type(puzzle.parse(puzzle.format(state))) is type(state)


def test_text_is_read_as_the_kind_of_state_that_the_puzzle_has():
    numbers = Puzzle.from_successors(lambda _: (), goals=[(1, 2, 3)])
    assert {numbers.state(text) for text in ["3 1 2", "312", "3,1,2", "[3, 1, 2]"]} == {(3, 1, 2)}
    with pytest.raises(InputError, match=r"write a value like \(1, 2, 3\)"):
        numbers.state("__import__('os')")
    text = Puzzle.from_successors(lambda s: [("r", s[1:] + s[0])], is_goal=lambda s: s == "123")
    assert permsearch.solve(text, "312").moves == ("r",)


def test_a_cost_that_shows_only_later_is_honoured():
    def steps(n):
        yield "walk", n + 1
        if n == 3:
            yield "fly", 10, 8.5

    for strategy in "auto", "dijkstra":
        puzzle = Puzzle.from_successors(steps, goals=[10], start=0)
        assert permsearch.solve(puzzle, 0, strategy=strategy).cost == 10
    with pytest.raises(InputError, match="counts only moves"):
        permsearch.solve(Puzzle.from_successors(steps, goals=[10]), 0, strategy="bfs")
    with pytest.raises(InputError, match="counts only moves"):
        permsearch.census(Puzzle.from_successors(steps, goals=[10]), start=0)


@pytest.mark.parametrize("strategy", PRICING + INEXACT)
def test_a_field_of_free_moves_hangs_no_search(strategy):
    def steps(cell):
        x, y = cell
        for name, to in zip("rldu", [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)], strict=True):
            if min(to) >= 0 and max(to) < 9:
                yield name, to, Fraction(1, 3) if to == (8, 8) else 0

    puzzle = Puzzle.from_successors(steps, goals=[(8, 8)], heuristic=lambda _: 0)
    result = permsearch.solve(puzzle, (0, 0), strategy=strategy)
    assert result.cost == Fraction(1, 3)
    assert json.loads(json.dumps(result.as_dict()))["cost"] == 1 / 3


@pytest.mark.parametrize("strategy", PRICING + INEXACT)
def test_rounding_puts_no_solution_over_the_depth_limit(strategy):
    puzzle = Puzzle.from_successors(lambda n: [("on", n + 1, 0.1)], [30], heuristic=lambda _: 0)
    assert permsearch.solve(puzzle, 0, strategy=strategy, limits=Limits(depth=3)).cost == 3


@pytest.mark.parametrize("strategy", ["auto", "astar", "idastar", "greedy"])
@pytest.mark.parametrize(
    ("step", "message"),
    [
        (5, r"a move of 2 is 5: yield \(name, state\)"),
        ((3, 3, 1), "with the name as text"),
        (("on", [3], 1), r"\[3\] is no state"),
        (("on", 3, -1), "costs -1"),
        (("on", 3, math.nan), "costs nan"),
        (("on", 3, "1"), "costs '1'"),
    ],
)
def test_a_bad_step_is_named(strategy, step, message):
    puzzle = Puzzle.from_successors(
        lambda n: [step if n == 2 else ("on", n + 1, 1)], goals=[4], heuristic=lambda _: 0
    )
    with pytest.raises(InputError, match=message):
        permsearch.solve(puzzle, 0, strategy=strategy)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs `goals`"),
        ({"goals": 50}, r"such as \[50\]"),
        ({"goals": (1, 2), "start": (2, 1)}, r"for one goal, write \[\(1, 2\)\]"),
        ({"goals": [50], "key": 3}, "key must be a function"),
        ({"goals": [50], "start": 1, "key": lambda n: [n]}, "is no key"),
        ({"goals": [50]}, "no start of its own"),
        ({"goals": [1], "start": 3, "reversible": True}, "check `predecessors`, `reversible`"),
    ],
)
def test_a_bad_definition_is_named(options, message):
    with pytest.raises(InputError, match=message):
        permsearch.solve(Puzzle.from_successors(doubling, **options), None)


@pytest.mark.parametrize("cost", [1e-6, 0.1, 2500])
def test_quick_needs_no_heuristic_at_any_scale_of_costs(cost):
    puzzle = Puzzle.from_successors(lambda n: [(*step, cost) for step in doubling(n)], goals=[50])
    assert permsearch.solve(puzzle, 1, strategy="quick").length == 7
