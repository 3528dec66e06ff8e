"""Counting forward from a state."""

import io
from unittest.mock import patch

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, Limits, Move, Puzzle
from permsearch.model import context
from tests.oracles import counts_of
from tests.symmetric_puzzles import RULES, symmetric_puzzles


class Step(Move):
    def __init__(self, name, factor, term):
        self.name, self.factor, self.term = name, factor, term

    def apply(self, state):
        return (self.factor * state + self.term) % 1000


class Doubling(Puzzle):
    """It has no goals and no predecessors."""

    moves = (Step("add", 1, 1), Step("double", 2, 0))
    parse, format = int, str


def graph_from(puzzle, start):
    graph, queue = networkx.DiGraph(), [start]
    graph.add_node(start)
    for state in queue:
        children = [child for _, child in puzzle.successors(state)]
        queue += {child for child in children if child not in graph}
        graph.add_edges_from((state, child) for child in children)
    return graph


def depths_from(puzzle, start):
    return networkx.single_source_shortest_path_length(graph_from(puzzle, start), start)


@settings(max_examples=settings().max_examples // 2)
@given(symmetric_puzzles(max_states=1_000, also=RULES), st.data())
def test_both_engines_count_what_the_moves_reach(puzzle, data):
    start = puzzle.home
    for _ in range(data.draw(st.integers(0, 3))):
        start = data.draw(st.sampled_from([start, *(s for _, s in puzzle.predecessors(start))]))
    truth = depths_from(puzzle, start)
    for engine in ("python", "compiled"):
        found = permsearch.census(puzzle, start=start, engine=engine)
        assert found.complete and found.counts == counts_of(truth)
        assert {truth[state] for state in found.farthest} == {len(found.counts) - 1}


def test_a_hand_written_puzzle_needs_only_its_moves_and_reports_its_depth():
    reports = []
    with patch.object(context, "_REPORT_EVERY", 0):
        found = permsearch.census(Doubling(), start="1", progress=reports.append)
    assert found.counts == counts_of(depths_from(Doubling(), 1))
    assert {each.message for each in reports} == {"counting states"}
    assert all(
        sum(found.counts[: r.depth]) <= r.done <= sum(found.counts[: r.depth + 1]) for r in reports
    )
    assert permsearch.census(Doubling(), start=0, limits=Limits(depth=2)).counts == [1, 1, 1]
    with pytest.raises(InputError, match="not a state"):
        permsearch.census(Doubling(), start="one")


def test_the_edge_list_follows_the_start():
    text = io.StringIO()
    permsearch.write_edges(Doubling(), text, start="1")
    edges = {tuple(map(int, line.split("\t")[:2])) for line in text.getvalue().splitlines()}
    assert edges == set(graph_from(Doubling(), 1).edges)
