"""Random states come from the group where they can, and all work on the group heeds the limits."""

from itertools import product
from math import factorial
from random import Random

import pytest

import permsearch
from permsearch import LimitError, Limits, PermutationPuzzle


def test_a_large_board_of_lights_has_its_published_count_and_needs_no_table():
    puzzle, tasks = permsearch.load("lights-out:19x19"), set()
    limits = Limits(memory="20M")
    states = permsearch.random_states(
        puzzle, 2, limits=limits, progress=lambda p: tasks.add(p.message)
    )
    assert [puzzle.solvability(state).solvable for state in states] == [True, True]
    assert tasks <= {"finding the group's order"}
    assert puzzle.count() == 2 ** (19 * 19 - 16)  # the nullity is 16: OEIS A159257


@pytest.mark.parametrize("seed", range(12))
def test_dials_that_only_turn_are_counted_and_judged_as_a_search_finds(seed):
    random = Random(seed)
    moduli = random.choices([2, 3, 4, 6, 8], k=3)
    turns = [[random.randrange(modulus) for modulus in moduli] for _ in range(random.randint(1, 4))]
    turns[0][-1] = 1
    moves = {
        f"M{n}": " ".join(f"({slot}:{turn})" for slot, turn in enumerate(row) if turn)
        for n, row in enumerate(turns)
        if any(row)
    }
    values = [range(modulus) for modulus in moduli]
    puzzle = PermutationPuzzle.from_rules(moves, "0 0 0", values=values, metric="one-way")
    reached = {(0, 0, 0)}
    for row in turns:
        reached = {
            tuple((old + n * turn) % m for old, turn, m in zip(state, row, moduli, strict=True))
            for state, n in product(reached, range(24))
        }
    assert puzzle.count() == len(reached)
    assert {s for s in product(*values) if puzzle.solvability(s).solvable} == reached


def mirrored_rings(beads):
    """Two rings that always move alike, so that the chain of their group is long to build."""
    first, second = (" ".join(map(str, range(n, n + beads))) for n in (0, beads))
    moves = {"L": f"({first})({second})", "X": f"(0 1)({beads} {beads + 1})"}
    return PermutationPuzzle.from_cycles(moves, list(range(2 * beads)), metric="quarter")


@pytest.mark.parametrize("distance", [None, 3])
def test_the_time_limit_stops_the_work_on_the_group(distance):
    puzzle, limits = mirrored_rings(300), Limits(time=0.01)
    with pytest.raises(LimitError, match=r"time limit of 0\.01 s"):
        list(permsearch.random_states(puzzle, 1, distance=distance, limits=limits))


def test_the_memory_limit_stops_it_too():
    with pytest.raises(LimitError, match=r"stabiliser chain needs .* memory limit"):
        permsearch.random_states(mirrored_rings(800), 1, limits=Limits(memory="8M"))


def test_work_that_a_limit_stopped_is_taken_up_again():
    puzzle = mirrored_rings(50)
    with pytest.raises(LimitError):
        permsearch.random_states(puzzle, 1, limits=Limits(time=1e-6))
    assert puzzle.count() == factorial(50)
