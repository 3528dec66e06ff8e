"""Known puzzles against what is known of them, and the wording of reasons."""

import subprocess
import sys
from math import comb, factorial
from random import Random

import pytest
from attrs import evolve

from permsearch import InputError, Orbit, PermutationPuzzle
from permsearch.groups.chain import Chain
from permsearch.permutation.pieces import ANY
from permsearch.registry.loader import current

CUBE = 43252003274489856000


def load(spec, **changes):
    return current().puzzle(spec).variant(**changes)


def cycles(moves, goal, **options):
    return PermutationPuzzle.from_cycles(moves, goal, **{"metric": "quarter", **options})


def judge(puzzle, text):
    return puzzle.solvability(puzzle.parse(text))


def grid(rows, columns):
    cells = range(rows * columns)
    across = [(cell, cell + 1) for cell in cells if (cell + 1) % columns]
    return across + [(cell, cell + columns) for cell in cells[:-columns]]


def changed(state, swaps=(), values=()):
    state = list(state)
    for one, other in swaps:
        state[one], state[other] = state[other], state[one]
    for slot, value in values:
        state[slot] = value
    return tuple(state)


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        ("diamond", 2520),
        ("corner-rotation", factorial(9)),
        ("magic-sheet", factorial(8)),
        ("cube2", 3674160),
        ("cube3", CUBE),
        ("sliding:4x4", factorial(16) // 2),
        pytest.param("sliding:20x20", factorial(400) // 2, id="sliding"),
        pytest.param("pancake:200", factorial(200), id="pancake"),
        pytest.param("burnt-pancake:60", factorial(60) * 2**60, id="burnt"),
        pytest.param("lrx:500", factorial(500), id="lrx"),
    ],
)
def test_counts(spec, count):
    puzzle = load(spec)
    assert puzzle.count_is_quick and puzzle.count() == count
    assert puzzle.solvability(puzzle.random_state(Random(0))).solvable is True


def test_faults_of_a_cube_are_named():
    cube = load("cube3")
    home = cube.home
    for state, reason in [
        (changed(home, values=[(0, home[0] + 1)]), "the twists in CORNERS sum to 1"),
        (changed(home, values=[(8, home[8] + 1)]), "the twists in EDGES sum to 1"),
        (changed(home, [(8, 9)]), "an odd permutation of CORNERS and EDGES together"),
    ]:
        verdict = cube.solvability(state)
        assert verdict.solvable is False and reason in verdict.reason
    assert cube.solvability(changed(home, [(0, 1), (8, 9)])).solvable is True


def test_subgroups_of_the_cube():
    assert load("cube3", moves=["U", "R"]).count() == 73483200
    squares = load("cube3", moves=[face + "2" for face in "UDLRFB"])
    assert squares.count() == 663552
    assert "cannot reach slot" in squares.solvability(squares.play("U")).reason


def test_a_twisted_corner_under_a_partial_goal():
    cube = load("cube3")
    home = cube.home
    twisted = changed(home, values=[(0, home[0] + 1)])

    all_corners = evolve(cube, goal_patterns=(home[:8] + (ANY,) * 12,))
    assert all_corners.solvability(twisted).solvable is False
    assert all_corners.solvability(changed(home, [(0, 1)])).solvable is True
    assert all_corners.count() == CUBE * 4
    one_open = evolve(cube, goal_patterns=((*home[:7], ANY, *home[8:]),))
    assert one_open.solvability(twisted).solvable is True


def test_sliding_depends_on_the_goal():
    verdict = judge(load("sliding:4x4"), "1 2 3 7 12 8 15 4 13 10 11 5 9 6 14 0")
    assert verdict.solvable is False and "an odd permutation" in verdict.reason
    assert judge(load("sliding:3x3"), "134802765").solvable is False
    assert judge(load("sliding:3x3", goals=["123804765"]), "134802765").solvable is True
    assert judge(load("diamond"), "2410653").solvable is False


def test_sliding_on_graphs():
    """Wilson (1974): a cycle keeps its order, and one graph of seven slots gives PGL(2, 5)."""
    hexagon = [(n, (n + 1) % 6) for n in range(6)]
    assert PermutationPuzzle.from_edges(hexagon, "012345").count() == 6 * 5
    assert PermutationPuzzle.from_edges([*hexagon, (0, 6), (3, 6)], "0123456").count() == 7 * 120
    apart = PermutationPuzzle.from_edges([(0, 1), (2, 3)], "0123")
    assert judge(apart, "2103").reason == "piece 0 cannot reach slot 0"
    assert judge(apart, "0132").reason.endswith("piece 2 cannot reach slot 2")


def test_identical_pieces_and_several_blanks():
    tiles = PermutationPuzzle.from_edges(grid(4, 4), "0" + "R" * 7 + "B" * 8)
    assert tiles.count() == 16 * comb(15, 7)
    blanks = PermutationPuzzle.from_edges(grid(4, 4), [0, *range(15)])
    assert blanks.count() == factorial(16) // 2
    assert load("lrx:40", goals=["a" * 25 + "b" * 15]).count() == comb(40, 15)
    beads = cycles({"R": f"({' '.join(map(str, range(128)))})"}, "b" * 64 + "w" * 64)
    assert beads.count() == 128
    assert judge(beads, "bw" * 64).solvable is False


def test_big_cubes_with_identical_centres(shared):
    """The published counts hold the cube still, and the file's outer and inner turns do not."""
    cube = load(shared / "samples/twsearch/main/4x4x4.tws")
    assert cube.count() == 24 * 7401196841564901869874093974498574336000000000


def test_other_reasons():
    rings = cycles({"A": "(0 1 2)", "B": "(3 4 5)"}, "012345")
    assert judge(rings, "015342").reason == "piece 2 cannot reach slot 2"
    ring = cycles({"A": "(0 1 2 3)"}, "abcd")
    assert judge(ring, "acbd").reason == "piece b cannot reach slot 1 while keeping slot 0 solved"
    flipping = cycles({"A": "(0:1 1:1)"}, "a b", orbits=[Orbit("P", 2, 2)])
    assert judge(flipping, "b a").reason == "piece a cannot reach slot 0 with the right twist"
    either = cycles({"A": "(0 1)"}, ["abcd", "acbd"])
    assert judge(either, "abdc").reason.startswith("no goal is in reach")


def test_too_many_shapes_give_unknown_but_keep_what_is_proven():
    puzzle = PermutationPuzzle.from_edges(grid(6, 6), [0] * 12 + [*range(1, 25), 99])
    assert puzzle.count() is None and puzzle.random_state(Random(0)) is None
    assert puzzle.solvability(puzzle.home).solvable is True
    assert puzzle.solvability(changed(puzzle.home, [(0, 20)])).solvable is None
    assert puzzle.solvability(changed(puzzle.home, [(20, 36)])).solvable is False


def test_a_group_too_large_for_a_chain():
    puzzle = PermutationPuzzle.from_permutations(
        {"R": [*range(1, 3001), 0]}, list(range(3001)), metric="one-way"
    )
    assert not puzzle.count_is_quick
    assert puzzle.solvability(puzzle.play("R")).solvable is None
    assert "an odd permutation" in puzzle.solvability(changed(puzzle.home, [(0, 1)])).reason


def test_an_interrupted_chain_is_not_resumed(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    ring = cycles({"A": "(0 1 2 3)"}, "abcd")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Chain, "_add", interrupt)
        ring.count()
    assert ring.count() == 4


def test_only_plain_puzzles_have_a_base():
    assert all(load(name)._analysis.base() is None for name in ["cube2", "diamond"])
    assert load("corner-rotation")._analysis.base() is None
    analysis = cycles({"A": "(0 1 2)", "B": "(3 4)"}, "abcde")._analysis
    assert analysis.base() == [0, 3]
    assert analysis.complete((ANY, 0, ANY, ANY, 3)) == (2, 0, 1, 4, 3)
    for partial in (ANY,) * 5, (3, ANY, ANY, 0, ANY):
        with pytest.raises(InputError):
            analysis.complete(partial)


def test_a_verdict_needs_no_numpy():
    script = (
        "import sys; from permsearch_puzzles.cube import cube3; cube = cube3();"
        "print(cube.solvability(cube.play('R U')).solvable, 'numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "True False\n"
