"""The commands on puzzles that are functions in a file."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
COUNTER = """
from permsearch import Puzzle

def steps(n):
    if n < 9:
        yield "up", n + 1

def add(state, move):
    state[0] += 1 + move
    return state[0] < 9

puzzle = Puzzle.from_successors(steps, [9], start=6)
startless = Puzzle.from_successors(steps, [9])
arrays = Puzzle.from_arrays(add, ["one", "two"], [9], [[8]])
"""


def test_a_start_is_needed_only_if_the_puzzle_has_none(cli, tmp_path):
    (file := tmp_path / "counter.py").write_text(COUNTER)
    assert cli("solve", file, "--print", "length").lines == ["3"]
    assert cli("solve", file, "0", "--print", "length").lines == ["9"]
    refused = cli("solve", f"{file}:startless")
    assert refused.status == 2 and "give a START" in refused.err


def test_info_names_the_moves_of_a_rule_over_arrays(cli, tmp_path):
    (file := tmp_path / "counter.py").write_text(COUNTER)
    assert cli("info", f"{file}:arrays", "--json").records[0]["moves"] == ["one", "two"]


def test_sokoban_reads_the_boards_that_it_shows(cli):
    first, second, *_, result = cli("solve", EXAMPLES / "sokoban.py", "--trace", "--json").records
    assert first["state"].splitlines()[2:4] == ["# $ # #", "# @$ .#"]
    assert "          # @$ .#" in cli("info", EXAMPLES / "sokoban.py").lines
    again = cli("solve", EXAMPLES / "sokoban.py", second["state"].replace("\n", "|"), "--json")
    assert abs(again.records[0]["length"] - result["length"]) == 1


def test_random_says_what_a_one_way_puzzle_lacks(cli, tmp_path):
    (file := tmp_path / "counter.py").write_text(COUNTER)
    assert "needs `predecessors`" in cli("random", file, "--distance", "2").err
