"""The forms that take and give arrays, held to those for one state and to NetworkX's distances."""

from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, Limits, PermutationPuzzle
from permsearch.permutation.relabelling import searchable
from permsearch.tables import depths
from permsearch.tables.numbering import choose_layout
from permsearch.tables.numbering.layout_arrays import ranked, unranked
from permsearch.tables.store import encodings
from permsearch.testing import puzzles
from tests.oracles import Jugs, true_distances

SMALL = puzzles(max_slots=7, max_states=720)
FEWER = settings(max_examples=settings().max_examples // 2)


def rows(array):
    return list(map(tuple, array.tolist()))


def assert_uniform(drawn, population):
    """Pearson's statistic lies within six standard deviations of its mean."""
    counts, mean = Counter(drawn), len(drawn) / len(population)
    assert set(counts) == set(population)
    statistic = sum((count - mean) ** 2 / mean for count in counts.values())
    assert statistic < len(counts) + 6 * (2 * len(counts)) ** 0.5 + 10


@FEWER
@given(SMALL, st.randoms(use_true_random=True))
def test_moves_on_arrays_are_those_on_single_states(puzzle, random):
    states, names = list(true_distances(puzzle))[:40], [move.name for move in puzzle.moves]
    children, legal = puzzle.successors_many(np.array(states))
    for state, row, flags in zip(states, children, legal, strict=True):
        found = dict(puzzle.successors(state))
        assert flags.tolist() == [name in found for name in names]
        assert rows(row) == [found.get(name, state) for name in names]
    starts, walks, ends = [], [], []
    for start in states:
        state, walk = start, []
        while len(walk) < 4 and (options := puzzle.successors(state)):
            name, state = random.choice(options)
            walk.append(names.index(name))
        if len(walk) == 4:
            starts, walks, ends = [*starts, start], [*walks, walk], [*ends, state]
    if walks:
        assert rows(puzzle.play_many(np.array(walks), np.array(starts))) == ends
        assert rows(puzzle.play_many([names[n] for n in walks[0]], starts[:1])) == ends[:1]


@FEWER
@given(SMALL)
def test_a_layout_numbers_an_array_as_it_does_each_state(puzzle):
    layout = choose_layout.plan(puzzle)
    indices = np.arange(0, layout.size, 1 + layout.size // 100)
    states = unranked(layout, indices)
    assert rows(states) == list(map(layout.state, indices.tolist()))
    assert ranked(layout, states).tolist() == indices.tolist()
    random = np.random.default_rng(0)
    for most in puzzle.pieces.value_count, 300:  # most of these rows are no states
        states[:, random.integers(layout.slots)] = random.integers(most, size=len(states))
        expected = [-1 if n is None else n for n in map(layout.index, rows(states))]
        assert ranked(layout, states).tolist() == expected


@FEWER
@given(SMALL)
def test_an_array_of_random_states_is_uniform(puzzle):
    solvable = [state for state, depth in true_distances(puzzle).items() if depth is not None]
    if solvable and searchable(puzzle) is puzzle and puzzle._analysis.random_images():
        drawn = permsearch.random_states(puzzle, 25 * len(solvable), seed=1, array=True)
        assert_uniform(rows(drawn), solvable)


@pytest.mark.parametrize("spec", ["burnt-pancake:5", "sliding:2x3", "topspin:7"])
def test_so_it_is_on_tracks_that_are_shuffled(spec):
    puzzle = permsearch.load(spec)
    solvable = [state for state, depth in true_distances(puzzle).items() if depth is not None]
    drawn = permsearch.random_states(puzzle, 20 * len(solvable), seed=1, array=True)
    assert_uniform(rows(drawn), solvable)


def test_random_cubes_are_solvable_and_play_as_one_does():
    cube, text = permsearch.load("cube3"), "[R, U] F2 D' L3"
    drawn = permsearch.random_states(cube, 60, seed=2, array=True)
    assert all(cube.solvability(state).solvable for state in rows(drawn))
    assert rows(cube.play_many(text, drawn)) == [cube.play(text, state) for state in rows(drawn)]


@pytest.mark.parametrize("rejecting", [False, True])
@pytest.mark.parametrize("small", [0, encodings.SMALL])
def test_states_at_a_distance_are_uniform_by_either_method(small, rejecting):
    puzzle = permsearch.load("lrx:6")
    level = [state for state, depth in true_distances(puzzle).items() if depth == 9]
    with patch.object(encodings, "SMALL", small):
        table = permsearch.table(puzzle, engine="compiled")
    assert sorted(rows(table.states(9, array=True))) == sorted(level)
    with patch.multiple(depths, _rejection_pays=lambda *_: rejecting, _DRAWN=1000, _SCANNED=128):
        drawn = permsearch.random_states(puzzle, 2500, distance=9, seed=3, array=True)
        first = list(permsearch.random_states(puzzle, 5, distance=9, seed=3))
    assert_uniform(rows(drawn), level)
    assert first == rows(drawn[:5])


def test_a_large_table_is_drawn_from_once_it_is_stored():
    puzzle = permsearch.load("cube3:pieces=corners")
    table = permsearch.table(puzzle)
    assert_uniform(
        list(permsearch.random_states(puzzle, 6000, distance=2, seed=0)), list(table.states(2))
    )
    drawn = permsearch.random_states(puzzle, 50, distance=9, seed=0, array=True)
    assert table.distances(drawn).tolist() == [9] * 50


def test_states_written_by_hand_fit_an_array_if_they_are_rows():
    truth = true_distances(jugs := Jugs())
    table = permsearch.table(jugs)
    assert set(rows(table.states(2, array=True))) == {s for s in truth if truth[s] == 2}
    assert table.states(99, array=True).shape == (0, 2)
    with pytest.raises(InputError, match="needs permutation data"):
        jugs.successors_many(np.zeros((1, 2), int))


@pytest.mark.parametrize(
    ("moves", "starts", "message"),
    [
        ("X", [[0, 1, 2], [0, 1, 1]], "row 1: .*repeated"),
        ("X", [[0, 1, 2 + 65536]], "row 0: 65538 in slot 2 is no piece's value"),
        ("X", [[0, 1, -1]], "row 0: -1 in slot 2"),
        ("X", [[2, 1, 0]], "row 0: c is forbidden in slot 0"),
        ("X", [0, 1, 2], r"2-D array .* shape \(3,\)"),
        ("X", [[0.0, 1, 2]], "float64"),
        ("X", [[0, 1]], "a state has 3 values, but a row has 2"),
        ("Y X", [[0, 1, 2]], "row 0: move 2, X, is not legal"),
        ([[0, 0], [1, 0]], None, "row 1: move 2, X, is not legal"),
        ([[2]], None, "no move 2: they are 0 to 1"),
        ([[0], [0]], [[0, 1, 2]], "1 states, but 2 rows"),
        ("X", None, "needs an array of states"),
    ],
)
def test_bad_arrays_are_refused_with_the_row_at_fault(moves, starts, message):
    puzzle = PermutationPuzzle.from_cycles({"X": "(0 1)", "Y": "(1 2)"}, "abc", forbidden=["0=c"])
    with pytest.raises(InputError, match=message):
        puzzle.play_many(moves, starts)


def test_an_array_that_cannot_fit_is_refused():
    with pytest.raises(permsearch.LimitError, match="an array of 1,000,000 states needs"):
        permsearch.random_states(
            permsearch.load("lrx:9"), 10**6, array=True, limits=Limits(memory="1M")
        )


@pytest.mark.parametrize("symmetry", [False, True])
def test_a_table_of_keys_answers_an_array_as_it_does_each_state(symmetry):
    cube = permsearch.load("cube3")
    table = permsearch.table(cube, limits=Limits(depth=5, symmetry=symmetry))
    assert (table.size < table.total) == symmetry
    states = cube.play_many(np.random.default_rng(0).integers(18, size=(300, 5)))
    with patch.object(table, "distance", None):
        found = table.distances(states).tolist()
    assert found == [table.distance(state) for state in rows(states)]
    with pytest.raises(permsearch.LimitError, match="beyond the table's depth"):
        table.distances(cube.play_many("R U F D L B R", np.array([cube.home])))
    states[7, 0] = states[7, 1]
    with pytest.raises(InputError, match="repeated"):
        table.distances(states)
