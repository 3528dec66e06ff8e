"""The dense sweep over one block of each class, through every kind of axis."""

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import Context
from permsearch.permutation.cases import then
from permsearch.permutation.conditions import condition_of
from permsearch.permutation.symmetries import symmetry_group
from permsearch.tables import levels
from permsearch.tables.bitmaps.sweep import Sweep
from permsearch.tables.reduced.choose_reduction import reductions
from permsearch.tables.store.encodings import Encoding
from tests.oracles import counts_of, true_distances
from tests.symmetric_puzzles import symmetric_puzzles

CUBE2 = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]


@st.composite
def crossed_puzzles(draw, max_states):
    """Symmetric puzzles, some with wrong slots, and some with moves that test a twist."""
    puzzle = draw(symmetric_puzzles(max_states))
    feature = draw(st.sampled_from(["none", "none", "wrong", "tested"]))
    if feature == "wrong":
        return evolve(puzzle, wrong=draw(st.integers(1, 3)))
    return with_tested_twists(puzzle) if feature == "tested" else puzzle


def with_tested_twists(puzzle):
    """One more move, which needs in slot 0 what is there at home, and all its symmetric images."""
    pieces, case, value = puzzle.pieces, puzzle.cases[0], puzzle.home[0]
    (views, images), generators = symmetry_group(puzzle), dict(puzzle.generators)
    for view, cases in zip(views, images, strict=True):
        slot = int(view.slots[0, 0])
        guard = ((slot, condition_of([int(view.values[0, value])], slot, pieces)),)
        image = puzzle.cases[cases[0]]._replace(guard=())
        twice = then(image, image, pieces)._replace(guard=guard)
        if (twice,) not in generators.values() and case.moved:
            generators[f"T{len(generators)}_"] = (twice,)
    return evolve(puzzle, generators=generators, metric="one-way")


def one_of_each_kind(puzzle):
    """For each pair of kinds of axis, the reduction with the most symmetries."""
    ranked = sorted(reductions(puzzle), key=lambda reduction: len(reduction.views))
    return list({(each.bits.kind, each.words.kind): each for each in ranked}.values())


@given(crossed_puzzles(max_states=1_000), st.data())
def test_every_state_keeps_its_distance(puzzle, data):
    truth = {state: depth for state, depth in true_distances(puzzle).items() if depth is not None}
    options = one_of_each_kind(puzzle)
    for reduction in data.draw(st.permutations(options))[:3]:
        sweep = Sweep(reduction, Context(), "testing", Encoding("exact", 8))
        assert levels.finish(sweep, None)
        assert sweep.counts == counts_of(truth)
        entries, numbering = sweep.recorder.entries, sweep.space.numbering
        assert all(entries[numbering.index(state)] == 1 + truth[state] for state in truth)
        listed = [state for n in entries.nonzero()[0].tolist() for state in numbering.states(n)]
        assert sorted(listed) == sorted(truth)


def test_the_small_cube_has_its_published_counts_whatever_the_axes():
    options = [r for r in one_of_each_kind(permsearch.load("cube2")) if r.all_blocks < 6_000]
    assert {len(reduction.views) for reduction in options} == {6}
    for reduction in options:
        assert levels.count(Sweep(reduction, Context(), "testing"), None).counts == CUBE2


@pytest.mark.parametrize("symmetry", [True, False])
@pytest.mark.slow
def test_the_twists_of_a_few_pieces_make_an_axis(symmetry):
    goal = "UFL URF ULB UBR" + " x:?" * 4
    puzzle = permsearch.load("cube3:pieces=corners", goals=[goal])
    options = [each for each in reductions(puzzle, symmetry) if each.bits.kind == "group twist"]
    assert (len(options[0].views) > 1) == symmetry
    found = levels.count(Sweep(options[0], Context(), "testing"), None)
    assert found.counts == permsearch.census(puzzle, engine="python").counts
