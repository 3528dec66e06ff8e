"""A puzzle, strategy or heuristic in a file that is not installed."""

import subprocess
import sys
from pathlib import Path

import pytest

import permsearch
from permsearch import InputError
from permsearch.cli import main
from permsearch.solving.sending import pack

RING = """
from __future__ import annotations
from dataclasses import dataclass
from permsearch import PermutationPuzzle, Strategy
from permsearch.search.bfs import Bfs

def puzzle(beads: int = 4):
    turn = str(tuple(range(beads)))
    return PermutationPuzzle.from_cycles({"T": turn}, range(beads), metric="one-way")

five = puzzle(5)

@dataclass
class Turner(Strategy):
    extra: int = 0

    def search(self, puzzle, start, context):
        return context.solved(["T"] * (start[0] + self.extra), optimal=False)

def first(state, scale: int = 1):
    return scale * state[0]
first.admissible = True

def factory(puzzle, context, constant: int = 0):
    return lambda state: constant
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("ring.py").write_text(RING)
    yield
    for name in ("ring", "other", "bad"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("spec", "beads"),
    [
        ("ring.py", 4),
        (Path("ring.py"), 4),
        ("./ring.py:five", 5),
        ("ring.py:puzzle:6", 6),
        ("ring.py:puzzle:beads=7", 7),
        ("ring.py:6", 6),
        ("ring.py::6", 6),
        ("ring.py:beads=6", 6),
    ],
)
def test_the_ways_to_name_a_puzzle(spec, beads):
    assert len(permsearch.load(spec).home) == beads


def test_a_strategy_and_a_heuristic():
    ring = permsearch.load("ring.py")
    assert permsearch.solve(ring, "2301", strategy="ring.py").length == 2
    assert permsearch.solve(ring, "2301", strategy="ring.py:Turner:4").length == 6
    for heuristic, proven in ("first", True), ("first:0", True), ("factory:1", False):
        result = permsearch.solve(ring, "2301", strategy="astar", heuristic=f"ring.py:{heuristic}")
        assert (result.length, result.optimal) == (2, proven)


def test_a_file_is_run_once_until_it_changes_and_may_import_its_neighbours():
    Path("other.py").write_text("from ring import five")
    assert permsearch.load("ring.py:five") is permsearch.load("other.py")
    Path("ring.py").write_text(RING.replace("puzzle(5)", "puzzle(6)"))
    assert len(permsearch.load("ring.py:five").home) == 6


@pytest.mark.parametrize("name", ["random.py", "my ring-2.py"])
def test_any_name_of_a_file_reaches_another_process_and_hides_no_module(name):
    Path("ring.py").rename(name)
    found = permsearch.compare(name, "2301", strategies=f"{name}:Turner", engine="python")
    assert [(row.length, row.verified) for row in found.rows] == [(2, True)]
    assert hasattr(sys.modules["random"], "shuffle")


@pytest.mark.parametrize(
    ("text", "spec", "said"),
    [
        ("x = 1\ndef f(:\n", "bad.py", "bad.py, line 2: SyntaxError"),
        ("import json\njson.loads('')", "bad.py", "bad.py, line 2: JSONDecodeError"),
        ("\ndef puzzle():\n    return {}[1]", "bad.py", "bad.py, line 3: KeyError: 1"),
        ("def puzzle():\n    int('x')", "bad.py", "bad.py, line 2: invalid literal"),
        ("raise SystemExit(0)", "bad.py", "bad.py, line 1: it exits"),
        ("def puzzle(): ...", "bad.py", "gave a NoneType, not a Puzzle"),
        ("from ring import five\nsix = five", "bad.py", "which puzzle is meant? It has five, six"),
        ("", "bad.py", "nothing in it is called puzzle"),
        ("", "ring.py:fiev", "did you mean five?"),
        ("", "ring.py:five:3", "cannot take '3'"),
        ("", "ring.py:puzzle:x", "beads must be a whole number"),
        ("", "absent.py", "absent.py: No such file"),
    ],
)
def test_an_error_names_its_cause(text, spec, said, capsys):
    Path("bad.py").write_text(text)
    assert main(["info", spec]) == 2
    assert said in capsys.readouterr().err


def test_a_cell_gives_a_parameter_and_never_code():
    Path("bad.py").write_text("open('ran', 'w').close()")
    Path("rows.csv").write_text("n,state\n3,120\nbad.py,120\n")
    for template in "ring.py:puzzle:{n}", "ring.py:beads={n}", "pancake:{n}", "./{n}":
        *_, last = permsearch.solve_file(template, "rows.csv", engine="python")
        assert last.result.status == "invalid"
    with pytest.raises(InputError):
        permsearch.load(Path("bad.py:puzzle"))
    assert not Path("ran").exists()


def test_a_files_code_reaches_a_worker_that_cannot_import_it(tmp_path_factory):
    Path("other.py").write_text("from functools import cache\n@cache\ndef half(n): return n // 2")
    Path("bad.py").write_text(
        "import other, permsearch\n"
        "def steps(n): yield 'halve', other.half(n)\n"
        "puzzle = permsearch.Puzzle.from_successors(steps, [1])"
    )
    packed = pack(permsearch.load("bad.py"), "it", far=True)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).successors(9))"
    elsewhere = {"cwd": tmp_path_factory.mktemp("worker"), "capture_output": True}
    done = subprocess.run([sys.executable, "-c", script], input=packed, **elsewhere)
    assert done.stdout.strip() == b"[('halve', 4)]"
