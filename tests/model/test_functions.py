"""Puzzles made of plain functions, held to NetworkX on random graphs."""

import json
import math
import pickle
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest

import permsearch
from permsearch import InputError, Limits, Puzzle
from tests.random_graphs import COSTS, RandomGraph

COUNTING = ["bfs", "bidirectional", "table", "iddfs"]
PRICING = ["auto", "dijkstra", "astar", "idastar"]
EXACT = [*COUNTING, *PRICING, "mm", "bae"]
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


@pytest.mark.parametrize("strategy", EXACT + INEXACT)
def test_a_first_search_misses_no_cost_among_steps_that_give_none(strategy):
    """A line leads from 6 to 0, and a long detour of free moves from `leave` to `join`."""
    for leave, join, one_way in product(range(1, 7), [0, 3], [True, False]):
        graph = nx.DiGraph([*pairwise(range(7)), *pairwise(range(6, -1, -1))])
        detour = [leave, *range(10, 18), join]
        nx.add_path(graph, detour, weight=0)
        if not one_way:
            nx.add_path(graph, detour[::-1])
        distances = nx.shortest_path_length(graph, target=0, weight="weight")

        def steps(node, graph=graph):
            return [(str(to), to, *edge.values()) for to, edge in graph[node].items()]

        def steps_back(node, graph=graph):
            return [(str(node), parent) for parent in graph.pred[node]]

        for depth in [None, distances[6]] if strategy in EXACT else [None]:
            options = {"predecessors": steps_back} if one_way else {"reversible": True}
            puzzle = Puzzle.from_successors(steps, [0], heuristic=lambda _: 0, **options)
            try:
                result = permsearch.solve(puzzle, 6, strategy=strategy, limits=Limits(depth=depth))
            except InputError as error:
                assert strategy in COUNTING and "counts only moves" in str(error)
            else:
                assert result.status == "solved" and result.lower_bound <= distances[6]
                assert result.cost == distances[6] or strategy in INEXACT


def test_a_cost_is_found_in_any_branch_of_a_yield():
    roads = {"S": "xy", "x": "G", "y": "z", "z": "G", "G": ""}

    def steps(town):
        for to in roads[town]:
            yield (to, to, 0) if town in "yz" else (to, to)

    assert permsearch.solve(Puzzle.from_successors(steps, ["G"]), "S").cost == 1


def test_an_estimate_is_not_rounded_up_while_a_step_may_yet_have_a_cost():
    roads = {"R": [("a", "y"), ("b", "x")], "y": [("a", "G")], "x": [("a", "G", 0.5)], "G": []}
    puzzle = Puzzle.from_successors(roads.get, ["G"], heuristic=lambda town: 0.5 * (town == "x"))
    assert permsearch.solve(puzzle, "R", strategy="astar").cost == 1.5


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


@pytest.mark.filterwarnings("ignore:overflow")  # in a first try, if the start shows no byte
@pytest.mark.parametrize("strategy", [*PRICING, "mm", "greedy"])
@pytest.mark.parametrize("first", [np.uint8(200), 200])
def test_costs_that_are_bytes_do_not_wrap_round(strategy, first):
    roads = {"S": [("a", "x", first), ("b", "G", 250)], "x": [("a", "G", np.uint8(100))], "G": []}
    back = {"G": [("a", "x"), ("b", "S")], "x": [("a", "S")], "S": []}
    puzzle = Puzzle.from_successors(roads.get, ["G"], predecessors=back.get, heuristic=lambda _: 0)
    assert permsearch.solve(puzzle, "S", strategy=strategy).cost == 250


def test_moves_that_are_played_on_the_state_itself_are_refused():
    class Tally(list):
        def __hash__(self):
            return len(self)

    def steps(tally):
        tally.append(1)
        yield "add", tally
        tally.pop()

    puzzle = Puzzle.from_successors(steps, is_goal=lambda tally: len(tally) == 3)
    puzzle.start = Tally()
    with pytest.raises(InputError, match="yield a new state instead"):
        permsearch.solve(puzzle, None)


def test_goals_are_listed_or_tested_but_not_both():
    with pytest.raises(InputError, match="not both"):
        Puzzle.from_successors(doubling, [50], is_goal=lambda n: n > 40)


def test_the_noise_in_a_heuristic_is_not_rounded_up():
    def steps(n):
        yield "one", n + 1
        yield "two", n + 2

    def left(n):
        return max(0, 6 - n) * 0.1 * 5  # which is 3.0000000000000004 at 0

    puzzle = Puzzle.from_successors(steps, [6], heuristic=left)
    assert permsearch.solve(puzzle, 0, strategy="idastar").length == 3
