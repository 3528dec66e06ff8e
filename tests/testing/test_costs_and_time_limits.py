"""Whenever a time limit cuts short a search with costs, what it reports is still true."""

from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import Limits
from permsearch.testing import puzzles
from tests.oracles import true_costs

SEARCHES = [
    {"strategy": "auto"},
    {"strategy": "dijkstra"},
    {"strategy": "astar"},
    {"strategy": "idastar"},
    {"strategy": "astar", "heuristic": "patterns"},
    {"strategy": "idastar", "heuristic": "patterns"},
    {"strategy": "greedy"},
    {"strategy": "beam"},
]


@given(
    puzzles(max_states=800),
    st.sampled_from([(1, 2, 3), (2, 4, 30), (1, 1_000, 1_000_000)]),
    st.sampled_from([0.05, 0.005, 0.0005, 0]),
    st.sampled_from(["auto", "python", "compiled"]),
    st.randoms(use_true_random=True),
)
def test_every_claim_holds(puzzle, prices, seconds, engine, random):
    puzzle = puzzle.with_costs({move.name: random.choice(prices) for move in puzzle.moves})
    truth = true_costs(puzzle)
    farthest = max(truth, key=lambda state: truth[state] or 0)
    for search in random.sample(SEARCHES, 3):
        start = random.choice([farthest, random.choice(list(truth))])
        result = permsearch.solve(
            puzzle, start, engine=engine, limits=Limits(time=seconds), **search
        )
        if truth[start] is None:
            assert result.status in ("unsolvable", "limit")
            continue
        assert result.status in ("solved", "limit") and result.lower_bound <= truth[start]
        if result.status == "solved":
            assert puzzle.is_goal(puzzle.play(result.moves, start))
            assert result.cost == truth[start] if result.optimal else result.cost >= truth[start]
