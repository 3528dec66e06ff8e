from math import factorial

import numpy as np
import pytest
from hypothesis import given

import permsearch
from permsearch import Orbit, PermutationPuzzle
from permsearch.permutation.conditions import all_values
from permsearch.permutation.moves import action
from permsearch.permutation.relabelling import searchable
from permsearch.permutation.symmetries import inverted, products, symmetry_count, symmetry_group
from tests.oracles import ring, true_distances
from tests.tables.reduced.test_reductions import crossed_puzzles


@pytest.mark.parametrize(
    ("spec", "count"),
    [("cube3", 48), ("cube2", 6), ("pancake:9", 1), ("sliding:4x4", 2), ("sliding:3x4", 1)],
)
def test_the_catalogue_has_the_symmetries_of_its_shapes(spec, count):
    puzzle = permsearch.load(spec)
    assert symmetry_count(puzzle) == (count, True)
    assert len(symmetry_group(puzzle).views) == count


@pytest.mark.parametrize(("name", "count"), [("3x3x3", 48), ("kilominx", 120), ("megaminx", 120)])
def test_files_that_declare_none_have_those_of_their_solids(shared, name, count):
    puzzle = permsearch.load(shared / "samples" / "twsearch" / "main" / f"{name}.tws")
    assert not puzzle.symmetries
    assert symmetry_count(puzzle) == (count, True)


def test_costs_and_goals_take_symmetries_away():
    cube = permsearch.load("cube3")
    assert symmetry_count(cube.with_costs({"U": 2, "U'": 1})) == (4, True)  # mirrors swap them
    assert symmetry_count(cube.with_costs({"U": 2})) == (8, True)
    assert symmetry_count(searchable(permsearch.load("cube3", goals=["cross"]))) == (8, True)


def test_the_inverse_is_as_far_only_if_undoing_costs_the_same_and_no_slot_may_be_wrong():
    puzzle = ring(5)
    assert inverted(puzzle) and inverted(puzzle.with_costs({"X": 3}))
    assert not inverted(puzzle.with_costs({"L": 2, "L'": 1}))
    assert not inverted(permsearch.load("cube2", wrong=2))


def test_of_very_many_symmetries_a_subgroup_is_listed():
    swaps = {f"S{a}{b}": f"({a} {b})" for a in range(7) for b in range(a)}
    puzzle = PermutationPuzzle.from_cycles(swaps, list(range(7)))
    assert symmetry_count(puzzle) == (factorial(7), True)
    images = set(symmetry_group(puzzle).cases)
    assert 1 < len(images) < factorial(7)
    assert {tuple(one[n] for n in other) for one in images for other in images} == images


def assert_closed_on_slots_and_labels(puzzle):
    """The views multiply as `products` says on every value of every slot, solvable or not."""
    views, table, pieces = symmetry_group(puzzle).views, products(puzzle), puzzle.pieces
    cells = [(slot, value) for slot in range(pieces.slots) for value in all_values(slot, pieces)]
    held = tuple(np.transpose(cells))
    for a, b in np.ndindex(min(len(views), 8), len(views)):
        for found, listed in zip(views[-a].then(views[b]), views[table[-a, b]], strict=True):
            assert (found[held] == listed[held]).all()


def die_beside_a_ring(beads):
    """Exchanging all opposite faces is a symmetry that fixes every move."""
    turns = {"A": "DIE (1 2 5 3)", "B": "DIE (0 1 4 5)", "C": "DIE (0 2 4 3)"}
    moves = {**turns, "L": f"RING ({' '.join(map(str, range(beads)))})", "X": "RING (0 1)"}
    orbits = [Orbit("DIE", 6), Orbit("RING", beads)]
    goal = [*"abcdef", *range(beads)]
    return PermutationPuzzle.from_cycles(moves, [goal], orbits=orbits, metric="powers")


def test_a_symmetry_that_fixes_every_move_leaves_the_others_a_group():
    puzzle = die_beside_a_ring(12)
    assert len(symmetry_group(puzzle).views) == 48
    assert_closed_on_slots_and_labels(puzzle)


def test_a_cube_of_stickers_keeps_all_its_symmetries(shared):
    puzzle = permsearch.load(shared / "data" / "santa" / "cube_3x3x3.json")
    assert len(symmetry_group(puzzle).views) == 48
    assert_closed_on_slots_and_labels(puzzle)


@given(crossed_puzzles(max_states=400))
def test_symmetries_keep_distances_and_turn_moves_into_moves(puzzle):
    truth, (views, images) = true_distances(puzzle), symmetry_group(puzzle)
    assert_closed_on_slots_and_labels(puzzle)
    actions = [action(case, puzzle.pieces) for case in puzzle.cases]
    for view, cases in list(zip(views, images, strict=True))[-6:]:
        assert all(truth[view.of(state)] == depth for state, depth in truth.items())
        for act, image in zip(actions, cases, strict=True):
            assert view.of(act(puzzle.home)) == actions[image](view.of(puzzle.home))
