"""The limit on the nodes generated."""

import pytest

import permsearch
from permsearch import Limits

START = "3 7 1 6 0 5 2 4"


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("strategy", ["bfs", "bidirectional", "astar", "idastar"])
def test_a_search_is_answered_only_within_its_nodes(strategy, engine):
    def run(nodes):
        options = {"strategy": strategy, "engine": engine, "limits": Limits(nodes=nodes, threads=1)}
        guide = "gap" if "star" in strategy else None
        return permsearch.solve(permsearch.load("pancake:8"), START, heuristic=guide, **options)

    free = run(None)
    assert run(free.generated).length == free.length
    short = run(free.generated - 1)
    assert (short.status, short.lower_bound <= free.length) == ("limit", True)
    assert short.reason == f"stopped at the limit of {free.generated - 1:,} nodes"


def test_the_python_engine_stops_within_one_expansion():
    options = {"strategy": "bfs", "engine": "python", "limits": Limits(nodes=100)}
    assert 100 < permsearch.solve(permsearch.load("pancake:8"), START, **options).generated <= 107


def test_a_census_stops_and_a_table_built_on_the_way_does_not_count():
    puzzle, limits = permsearch.load("pancake:7"), Limits(nodes=100)
    assert "100 nodes" in permsearch.census(puzzle, engine="python", limits=limits).reason
    result = permsearch.solve(puzzle, "3 1 6 0 5 2 4", strategy="table", limits=limits)
    assert result.status == "solved"
