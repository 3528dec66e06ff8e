"""Commands that once gave a wrong answer or a refusal. Their files are in cases/."""

import shlex
from pathlib import Path

import pytest

import permsearch

UNTWISTED_EDGES = "? " * 8 + "/" + " ?:0" * 12


@pytest.fixture(autouse=True)
def _among_the_cases(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "cases")


@pytest.mark.parametrize(
    ("command", "lengths"),
    [
        ("""partial_inverse.toml "b a c / k _" --moves K --move "Z=C' K" """, [2]),
        (f'cube3 --scramble F --goal "{UNTWISTED_EDGES}"', [1]),
        ("rings.toml --file goal_column_ignored.csv", [0, 3]),
        ("rings.toml --file wildcards.csv", [0]),
        ("lowercase_rotation.kpuzzle.json --scramble 'a b'", [2]),
    ],
)
def test_lengths(cli, command, lengths):
    done = cli("solve", *shlex.split(command), "--print", "length")
    assert (done.status, list(map(int, done.lines))) == (0, lengths)


def test_a_comment_does_not_swallow_later_lines(cli):
    assert cli("solve", "pair.tws", "--file", "commented.scr", "--print", "moves").out == "a2\n"


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("comma_name.tws", [1, 4, 6, 10, 3]),
        ("rings.gap", [1, 4, 8, 16, 24, 6, 1]),
        ("generators.json", [1, 3, 5, 6, 5, 3, 1]),
    ],
)
def test_counts(cli, file, counts):
    assert cli("census", file, "--json").records[-1]["counts"] == counts


def test_small_pattern_databases_place_each_label_once():
    puzzle = permsearch.load("sliding:2x3", goals=["aaabc0"])
    permsearch.patterns(puzzle, 108)
    result = permsearch.solve(puzzle, "aac0ab", strategy="idastar", engine="compiled")
    assert (result.length, result.strategy) == (8, "idastar")


def test_a_file_of_scrambles_is_told_what_it_lacks(cli):
    done = cli("solve", "cube2", "--file", "-", stdin="R U\n" * 20)
    assert done.status == 2 and "begin the file with the line `scramble`" in done.out + done.err
    done = cli("solve", "cube2", "--file", "-", "--print", "moves", stdin="scramble\nR U\n[R, U]")
    assert done.lines == ["U' R'", "U R U' R'"]
    done = cli("solve", "pancake:4", "--file", "-", stdin="3 2 2")
    assert done.status == 2 and "scramble" not in done.out + done.err


def test_a_goal_named_like_a_state_means_the_same_everywhere(cli, tmp_path):
    """The goal `cab` is "b a c": two moves from the state `cab`, which is "c a b"."""
    solve = ("solve", "shadow.toml", "--print", "length")
    assert cli(*solve, "cab", "--goal", "cab").lines == ["2"]
    assert cli(*solve, "--file", "-", "--goal", "cab", stdin="cab").lines == ["2"]
    for batch in ["cab -> cab", "start,goal\ncab,cab", '{"start": "cab", "goal": "cab"}']:
        assert cli(*solve, "--file", "-", stdin=batch).lines == ["2"]
        (tmp_path / "batch").write_text(batch)
        (answer,) = permsearch.solve_file("shadow.toml", tmp_path / "batch")
        assert answer.result.length == 2
    assert permsearch.solve(permsearch.load("shadow.toml"), "cab", goal="cab").length == 2


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("1 2 4 4", "label 4 is repeated (2 times, not 1); label 3 is missing"),
        ("1 1 3 4", "label 1 is repeated (2 times, not 1); label 2 is missing"),
        ("0 1 3 3", "label 3 is repeated (2 times, not 1); label 2 is missing"),
        ("0 1 2 4", "unknown label '4'; label 3 is missing"),
    ],
)
def test_a_slip_is_named_in_the_numbering_that_was_typed(cli, state, cause):
    assert cli("solve", "pancake:4", state).err == f"error: {cause}\n"
