"""A user's functions: their faults, their helpers, and what is kept of them between runs."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import permsearch
from permsearch import InputError, PermsearchError, Puzzle

EXAMPLES = Path(__file__).parents[2] / "examples"
STEP = 1


def faulty(state, move, fault, table):
    state[0] += 1
    if state[0] == 5:
        if fault == 1:
            state[0] = table[state[0]]
        if fault == 2:
            state[0] = 10
        if fault == 3:
            state[0] = -1
        if fault == 4:
            return None
        if fault == 5:
            raise ValueError("not five")
    return True


def faulty_cost(state, move, fault, table):
    return -1.5 if fault == 6 and state[0] == 4 else 1.0


def faulty_estimate(state, fault, table):
    return np.nan if fault == 7 and state[0] == 4 else 0.0


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("strategy", ["astar", "idastar", "beam"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, r"faulty \(test_rules.py line \d+\) raised IndexError at \(4,\): index 5 is out of"),
        (
            2,
            r"move up leads from \(4,\) to \(10,\), where slot 0 holds 10, not a value from 0 to 9",
        ),
        (3, "slot 0 holds -1"),
        (4, "gave None for move up"),
        (5, "raised ValueError .* not five"),
        (6, "move up costs -1.5"),
        (7, "the heuristic own gave nan"),
    ],
)
def test_a_fault_in_a_function_is_named(engine, strategy, fault, message):
    functions = {"cost": faulty_cost, "heuristic": faulty_estimate}
    puzzle = Puzzle.from_arrays(faulty, ["up"], [10], [[9]], args=(fault, [0, 1]), **functions)
    with pytest.raises(PermsearchError, match=message):
        permsearch.solve(puzzle, [0], strategy=strategy, engine=engine)


def yields_badly(state, second):
    state[0] += 1
    yield 0
    if state[0] == 2:
        yield second


@pytest.mark.parametrize(("second", "message"), [(0, "move a twice"), (2, "from 0 to 1")])
def test_a_generator_may_yield_each_move_once(second, message):
    puzzle = Puzzle.from_arrays(yields_badly, "ab", [10], [[9]], args=(second,))
    with pytest.raises(InputError, match=message):
        permsearch.solve(puzzle, [0], strategy="bfs", engine="compiled")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"moves": 4}, "list of names"),
        ({"moves": ["a", "a"]}, "2 moves are named a"),
        ({"values": 9}, "for each"),
        ({"values": [3, 0]}, "from 1 to"),
        ({"goals": [0, 1]}, r"write \[\[0, 1\]\]"),
        ({"goals": None}, "needs `goals`"),
        ({"start": [0, 3]}, "slot 1 holds 3"),
        ({"start": [0, 1.5]}, "give 2 whole numbers"),
        ({"args": [1, 2]}, "must be a tuple"),
        ({"cost": 1}, "must be a function"),
    ],
)
def test_a_bad_argument_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        Puzzle.from_arrays(faulty, **{"moves": "ab", "values": [3, 3], "goals": [[0, 1]]} | changes)


def test_a_rule_that_numba_refuses_runs_in_python():
    def by_dictionary(state, move):
        state[0] = (state[0] + steps[move]) % 7
        return True

    steps, said = {0: 1, 1: 3}, []
    puzzle = Puzzle.from_arrays(by_dictionary, "ab", [7], [[0]])
    for _ in range(2):
        result = permsearch.solve(puzzle, "1", engine="compiled", progress=said.append)
        assert (result.moves, result.engine) == (("b", "b"), "python")
    (line,) = [each.message for each in said if "Python" in each.message]
    assert f"test_rules.py line {by_dictionary.__code__.co_firstlineno + 1}: " in line
    assert "steps" in line and "\n" not in line


def stride():
    return STEP


def round_a_ring(state, move):
    ways = np.array([stride(), -stride()])  # which needs Numba's allocator
    state[0] = (state[0] + ways[move]) % 12
    return True


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_changed_global_changes_the_code_and_the_table(engine, monkeypatch):
    puzzle = Puzzle.from_arrays(round_a_ring, "+-", [12], [[0]], reversible=True)
    for step, distance in [(1, 6), (3, 2), (1, 6)]:
        monkeypatch.setitem(globals(), "STEP", step)
        assert permsearch.table(puzzle, engine=engine).distance([6]) == distance
        result = permsearch.solve(puzzle, [6], strategy="bidirectional", engine=engine)
        assert (result.length, result.engine) == (distance, engine)


RING = """
import helper, permsearch
def turn(state, move):
    state[0] = (state[0] + helper.stride() * (1 - 2 * move)) % 12
    return True
ring = permsearch.Puzzle.from_arrays(turn, "+-", [12], [[0]], reversible=True)
said = []
census = permsearch.census(ring, engine="compiled", progress=said.append)
print(census.total, any("compil" in each.message for each in said))
"""


def test_machine_code_serves_the_next_process_until_a_helper_changes(tmp_path):
    (tmp_path / "ring.py").write_text(RING)
    outputs, fresh = [], os.urandom(8).hex()  # so that no earlier run has compiled it
    for stride in (2, 2, 3):
        (tmp_path / "helper.py").write_text(f"def stride():\n    '{fresh}'\n    return {stride}")
        command = [sys.executable, "-B", tmp_path / "ring.py"]
        outputs.append(subprocess.run(command, capture_output=True, text=True).stdout)
    assert outputs == ["6 True\n", "6 False\n", "4 True\n"]


@pytest.mark.parametrize(("example", "length"), [("sokoban", 11), ("rush_hour", 60)])
def test_the_examples_are_compiled_and_agree_with_their_plain_forms(example, length):
    plain, arrays = (permsearch.load(f"{EXAMPLES / example}{end}.py") for end in ("", "_arrays"))
    result = permsearch.solve(arrays, None, engine="compiled")
    assert (result.length, result.engine) == (length, "compiled")
    assert permsearch.solve(plain, None).length == length
