"""Rules over arrays, on every strategy and both engines, against NetworkX."""

from collections import Counter

import networkx as nx
import pytest
from attrs import evolve

import permsearch
from permsearch import Limits, Puzzle
from permsearch.tables.keys import keyset
from tests.random_graphs import RandomGraph

ENGINES = ["python", "compiled"]
WIDE = 1 << 62  # a slot with so many values fills a word, so a state takes two


def follow(state, move, children, costs, estimates, goals):
    child = children[state[0], move]
    state[0], state[1] = child, WIDE - 1 - child
    return child >= 0


def follow_all(state, children, costs, estimates, goals):
    for move in range(children.shape[1]):
        if not follow(state, move, children, costs, estimates, goals):
            return
        yield move


def cost(state, move, children, costs, estimates, goals):
    return costs[state[0], move]


def estimate(state, children, costs, estimates, goals):
    return estimates[state[0]]


def is_goal(state, children, costs, estimates, goals):
    return state[0] in goals


def state_of(node):
    return node, WIDE - 1 - node


def as_arrays(graph, rule=follow, listed=True):
    most = max(map(len, graph.edges))
    rows = [[*edges, *[(-1, 0)] * (most - len(edges))] for edges in graph.edges]
    children = [[child for child, _ in row] for row in rows]
    costs = [[float(cost) for _, cost in row] for row in rows]
    return Puzzle.from_arrays(
        rule,
        [f"m{move}" for move in range(most)],
        [graph.size, WIDE],
        goals=[state_of(goal) for goal in graph.goals] if listed else None,
        is_goal=None if listed else is_goal,
        args=(children, costs, graph.estimates, graph.goals),
        cost=cost if graph.priced else None,
        heuristic=estimate,
        reversible=not graph.one_way,
    )


def check(graph, node, result, optimal):
    states = tuple((state[0], 0) for state in result.states)
    graph.check((node, 0), evolve(result, states=states), optimal)


@pytest.mark.parametrize("costs", ["unit", "whole", "zero", "float"])
@pytest.mark.parametrize("engine", ENGINES)
def test_every_strategy_agrees_with_networkx(engine, costs):
    for seed in range(12):
        graph = RandomGraph(seed, costs, one_way=seed % 2 == 1)
        puzzle = as_arrays(graph, follow_all if seed % 3 == 0 else follow, listed=seed % 4 != 3)
        optimal = ["auto", "dijkstra", "astar", "idastar"]
        if costs == "unit":
            optimal += ["bfs", "iddfs"] + ["bidirectional", "table"] * (not graph.one_way)
        for strategy in [*optimal, "astar:weight=2", "greedy", "beam"]:
            for node in sorted(set(range(0, graph.size, 2)) - set(graph.goals)):
                result = permsearch.solve(puzzle, state_of(node), strategy=strategy, engine=engine)
                check(graph, node, result, strategy in optimal)
                assert result.engine == engine or strategy in ("table", "auto")


@pytest.mark.parametrize("strategy", ["dijkstra", "astar", "idastar", "greedy", "beam:width=2"])
def test_the_engines_agree_under_a_depth_limit(strategy):
    statuses = set()
    for seed in range(20):
        graph = RandomGraph(seed, "float")
        puzzle, limits = as_arrays(graph), Limits(depth=seed % 2)
        for node in graph.distances:
            one, other = (
                permsearch.solve(puzzle, state_of(node), strategy=strategy, engine=e, limits=limits)
                for e in ENGINES
            )
            assert one.status == other.status
            if strategy != "greedy":  # of two moves to one child, a kernel names the cheaper
                assert one.cost == pytest.approx(other.cost)
            statuses.add(one.status)
    assert statuses == {"solved", "limit"}


def carry(state, move):
    state[move * 23], state[-1 - move] = (state[-1 - move] + 1) % 3, state[move * 23]
    return True


def test_the_engines_agree_on_a_state_of_many_slots():
    puzzle = Puzzle.from_arrays(carry, "abcd", [3] * 75, [[0] * 75])
    one, other = (permsearch.census(puzzle, start=[1] * 75, engine=each) for each in ENGINES)
    assert one == other and one.total > 1000


@pytest.mark.parametrize("engine", ENGINES)
def test_counts_and_tables_agree_with_networkx(engine, monkeypatch):
    monkeypatch.setattr(keyset, "_BATCH_WORDS", 64)  # so that the threads meet
    options = {"engine": engine, "limits": Limits(threads=2)}
    for seed in range(6):
        graph = RandomGraph(seed, one_way=False, size=300)
        puzzle, counts = as_arrays(graph), Counter(graph.distances.values())
        expected = [counts[depth] for depth in range(len(counts))]
        assert permsearch.census(puzzle, **options).counts == expected
        for table in (permsearch.table(as_arrays(graph), **options) for _ in range(2)):
            assert table.counts == expected and bool(table.path) == (engine == "compiled")
            found = [table.distance(state_of(node)) for node in range(graph.size)]
            assert found == [graph.distances.get(node) for node in range(graph.size)]

        graph = RandomGraph(seed, size=300)
        ahead = nx.DiGraph({n: [to for to, _ in edges] for n, edges in enumerate(graph.edges)})
        layers = list(nx.bfs_layers(ahead, 0))
        puzzle = as_arrays(graph, follow_all)
        census = permsearch.census(puzzle, start=state_of(0), **options)
        assert census.counts == list(map(len, layers))
        far = state_of(layers[-1][-1])
        result = permsearch.solve(puzzle, state_of(0), goal=far, strategy="bfs", **options)
        assert result.length == len(layers) - 1
