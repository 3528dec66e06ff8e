"""`mm`, `bae` and `dfs`, held to NetworkX."""

import math
import random
from itertools import islice

import networkx as nx
import pytest

import permsearch
from permsearch import Limits, PermutationPuzzle, Puzzle, solve
from tests.random_graphs import COSTS, RandomGraph


def problems(costs):
    """Graphs with and without one-way moves and keys, each with a start."""
    for seed in range(24):
        yield RandomGraph(seed, costs, seed % 4 > 0, twins=1 + seed % 3 // 2), (seed % 10, 0)


def share_of_the_truth(puzzle, context):
    """Admissible, and far from consistent. It knows only the puzzle that it is given."""
    graph, waiting = nx.MultiDiGraph(), list(puzzle.goals)
    graph.add_nodes_from(goals := {puzzle.key(goal) for goal in waiting})
    for state in waiting:
        for name, parent in puzzle.predecessors(state):
            if puzzle.key(parent) not in graph:
                waiting.append(parent)
            cost = puzzle.move_cost(parent, name)
            graph.add_edge(puzzle.key(state), puzzle.key(parent), weight=cost)
    truth = nx.multi_source_dijkstra_path_length(graph, goals)

    def estimate(state):
        return truth.get(puzzle.key(state), 9) * [0.99, 0, 0.99, 0.5][state[0] % 4]

    estimate.admissible = True
    return estimate


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("strategy", ["mm", "bae"])
def test_cheapest_on_random_graphs(strategy, costs):
    for graph, start in problems(costs):
        for own in "none", "own":
            graph.check(start, solve(graph.puzzle(), start, strategy=strategy, heuristic=own))
        if graph.one_way:  # where the factory can read the costs from `predecessors`
            told = []
            settings = {"heuristic": share_of_the_truth, "progress": told.append}
            graph.check(start, solve(graph.puzzle(), start, strategy=strategy, **settings))
            assert not [each.message for each in told if each.notice]


@pytest.mark.parametrize("costs", COSTS)
def test_dfs_finds_any_solution_that_there_is(costs):
    for graph, start in problems(costs):
        graph.check(start, solve(graph.puzzle(), start, strategy="dfs"), optimal=False)


@pytest.mark.parametrize("strategy", ["dfs", "mm", "bae"])
def test_a_solution_is_found_exactly_if_there_is_one_within_the_limit(strategy):
    for graph, start in [*problems("zero"), *problems("whole")]:
        result = solve(graph.puzzle(), start, strategy=strategy, limits=Limits(depth=3))
        cheapest = graph.distances.get(start[0], math.inf)
        assert (result.status == "solved") == (cheapest <= 3)
        assert (result.lower_bound or 0) <= cheapest


def rings(metric, costs):
    moves = {"A": "(0 1 2 3)", "B": "(2 3 4)"}
    return PermutationPuzzle.from_cycles(moves, goal="abcde", metric=metric, costs=costs)


@pytest.mark.parametrize(
    "puzzle",
    [
        rings("one-way", {}),
        rings("one-way", {"A": 3}),
        rings("quarter", {"A": 2, "B": 5}),
        rings("quarter", {"A": 1, "A'": 9, "B": 9, "B'": 1}),
        permsearch.load("sliding:2x3"),
        permsearch.load("pancake:5", goals=["? ? 3 4 5"]),
    ],
)
def test_derived_heuristics_serve_both_ways(puzzle):
    graph, states = nx.DiGraph(), [puzzle.home]
    for state in states:
        for name, child in puzzle.successors(state):
            states += [child] * (child not in graph)
            graph.add_edge(child, state, weight=puzzle.move_cost(state, name))
    truth = nx.multi_source_dijkstra_path_length(graph, set(filter(puzzle.is_goal, graph)))
    for start in random.Random(0).sample(states, 8):
        for strategy, heuristic in ("mm", "manhattan"), ("bae", "gap"), ("bae", None):
            result = solve(puzzle, start, strategy=strategy, heuristic=heuristic)
            assert (result.cost, result.optimal) == (truth[start], True)


def test_the_backward_heuristic_estimates_the_way_from_the_start():
    start = "8 6 7 2 5 4 3 0 1"
    places = {tile: divmod(slot, 3) for slot, tile in enumerate(start.split())}
    steps = permsearch.trace(permsearch.load("sliding:3x3"), start, strategy="bae")
    backward = [step for step in islice(steps, 300) if step.backward]
    assert len(backward) > 100
    for step in backward:
        tiles = [(places[t], divmod(n, 3)) for n, t in enumerate(step.text.split()) if t != "0"]
        assert step.h == sum(abs(a - c) + abs(b - d) for (a, b), (c, d) in tiles)


def always_to_nine(puzzle, context):
    return lambda number: abs(9 - number)


@pytest.mark.parametrize(
    ("heuristic", "why"), [("own", "only the way to its goal"), (always_to_nine, "overestimates")]
)
def test_a_heuristic_that_cannot_turn_round_is_named(heuristic, why):
    told = []
    line = Puzzle.from_successors(
        lambda n: [("up", n + 1), ("down", n - 1)],
        goals=[9],
        reversible=True,
        heuristic=lambda n: abs(9 - n),
    )
    assert solve(line, 2, strategy="mm", heuristic=heuristic, progress=told.append).length == 7
    assert any(why in each.message for each in told)
