"""The diamond and corner rotation, and their judges."""

import shutil
from collections import Counter
from itertools import permutations

import pytest

import permsearch
from permsearch import InputError
from permsearch_puzzles.corner_rotation import magic_squares
from tests.benchmarks.judges import compile_seed, every_state, run

# Both computed with two independent programs.
DIAMOND = [1, 3, 6, 6, 12, 18, 33, 36, 72, 90, 168, 186, 329, 321, 452, 297, 293, 108, 69, 15, 5]
ROTATION = [8, 64, 416, 2560, 15008, 74976, 198736, 70936, 176]

EVERYTHING = {
    "diamond": lambda: "5040\n" + every_state("0123456"),
    "corner-rotation": lambda: every_state("123456789") + "END\n",
}


def test_the_magic_squares_are_those_of_a_brute_force_search():
    lines = [slice(0, 9, 3), slice(1, 9, 3), slice(0, 9, 4), slice(2, 7, 2)]
    found = [
        list(square)
        for square in permutations(range(1, 10))
        if sum(square[:3]) == 15 == sum(square[3:6]) and all(sum(square[n]) == 15 for n in lines)
    ]
    assert sorted(magic_squares()) == found
    assert len(found) == 8


def test_which_way_a_corner_turns():
    puzzle = permsearch.load("corner-rotation")
    assert puzzle.play("B'", "135876492") == puzzle.parse("156837492")


def test_other_sizes_aim_for_reading_order():
    puzzle = permsearch.load("corner-rotation:3x4,clockwise=true")
    assert [move.name for move in puzzle.moves] == list("ABCDEF")
    assert puzzle.format(puzzle.play("F")) == "1 2 3 4 5 6 11 7 9 10 12 8"
    assert len(permsearch.load("corner-rotation:7").moves) == 2 * 36


@pytest.mark.parametrize("size", ["1x5", "3x", "x", "3x1000000000", "-3"])
def test_bad_sizes(size):
    with pytest.raises(InputError, match=size):
        permsearch.load(f"corner-rotation:{size}")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("diamond", {"-1": 2520} | {str(depth): n for depth, n in enumerate(DIAMOND)}),
        ("corner-rotation", {f"{depth} moves": n for depth, n in enumerate(ROTATION)}),
    ],
)
def test_a_judge_gives_the_known_counts(name, expected, tmp_path):
    (tmp_path / "all.txt").write_text(EVERYTHING[name]())
    assert Counter(permsearch.judge(name, tmp_path / "all.txt")) == expected


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
@pytest.mark.parametrize(("seed", "name"), list(enumerate(EVERYTHING)))
@pytest.mark.slow
def test_a_judge_agrees_with_the_program_of_its_write_up(seed, name, shared, tmp_path):
    program = compile_seed(sorted(shared.glob("seeds/*.txt"))[seed], tmp_path / "seed")
    (tmp_path / "all.txt").write_text(EVERYTHING[name]())
    expected = run([program], tmp_path / "all.txt")[1].decode().splitlines()
    assert list(permsearch.judge(name, tmp_path / "all.txt")) == expected
