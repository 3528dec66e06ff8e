"""Limits and effort on the largest inputs."""

import subprocess
import sys
from itertools import permutations
from random import Random

import pytest

import permsearch


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize(
    ("spec", "strategy"),
    [
        ("pancake:1000", "astar"),
        ("pancake:1000", "bidirectional"),
        ("corner-rotation:30x30", "bfs"),
        ("sliding:30x30", "bfs"),
    ],
)
@pytest.mark.slow
def test_wide_states_with_many_moves_keep_the_memory_limit(spec, strategy):
    program = f"""
import permsearch, pathlib, random
def peak(): return int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
puzzle = permsearch.load("{spec}")
start = tuple(random.Random(0).sample(puzzle.home, len(puzzle.home)))
puzzle.successors(start), puzzle.predecessors(start), puzzle.solvability(start)
before, limits = peak(), permsearch.Limits(memory="50M")
result = permsearch.solve(puzzle, start, strategy="{strategy}", engine="python", limits=limits)
print((peak() - before) >> 10, result.reason)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "memory limit" in output and int(output.split()[0]) < 80


def calls_to_solve(count):
    """A measure of work that no load on the machine can change."""
    goals = [" ".join([*order, *"????"]) for order in permutations("12345678", 4)]
    goals = Random(0).sample(goals + [" ".join(reversed(goal.split())) for goal in goals], count)
    calls = 0

    def note(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(note)
    try:
        result = permsearch.solve(
            permsearch.load("pancake:8,first=1", goals=goals), "3 7 1 8 5 2 6 4"
        )
    finally:
        sys.setprofile(None)
    assert result.optimal
    return calls


@pytest.mark.slow
def test_ten_times_the_goals_take_about_ten_times_the_work():
    calls_to_solve(30)  # which imports what is needed
    assert calls_to_solve(3_000) < 15 * calls_to_solve(300)
