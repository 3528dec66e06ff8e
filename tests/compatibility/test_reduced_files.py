"""Tables and checkpoints that are reduced by symmetry, in format 1, as they were first written.

Never write these fixtures again. Every later release must use them as they are.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import networkx
import pytest

import permsearch
from permsearch import Limits
from permsearch.tables.store import cache as store

FIXTURES = Path(__file__).parent / "format_1" / "reduced"
#: A puzzle, its goals and a depth. The second holds depths mod 3, and its mirrors negate twists.
STORED = {
    "layout": ("lrx:7", None, None),
    "mod3": ("cube3:pieces=corners", ["UFL x:? ULB x:?" + " x:?" * 4], None),
    "keys": ("topspin:20", None, 7),
}


def load(kind):
    spec, goals, depth = STORED[kind]
    return permsearch.load(spec, goals=goals), Limits(depth=depth)


def distances(puzzle, depth=None):
    (goal,), graph = puzzle.goals, networkx.Graph()
    level = {goal}
    for _ in range(depth or 100):
        edges = [(state, child) for state in level for _, child in puzzle.successors(state)]
        level = {child for _, child in edges if child not in graph}
        graph.add_edges_from(edges)
    return networkx.shortest_path_length(graph, goal)


@pytest.mark.parametrize("kind", STORED)
def test_a_stored_table_gives_every_distance(cache, kind):
    shutil.copytree(FIXTURES / "cache", cache, dirs_exist_ok=True)
    puzzle, limits = load(kind)
    with patch.object(store, "save", side_effect=AssertionError("it was built again")):
        table = permsearch.table(puzzle, limits=limits)
    truth = distances(puzzle, limits.depth)
    assert {state: table.distance(state) for state in truth} == truth
    assert sorted(table.states(3)) == sorted(state for state in truth if truth[state] == 3)
    assert {each.kind for each in store.listing(verify=True)} == {"reduced distances"}


@pytest.mark.parametrize("kind", STORED)
@pytest.mark.parametrize("harm", ["cut", "header", "first entry", "last byte"])
def test_a_damaged_table_is_built_again(cache, kind, harm):
    shutil.copytree(FIXTURES / "cache", cache, dirs_exist_ok=True)
    (puzzle, limits), notices = load(kind), []
    table = permsearch.table(puzzle, limits=limits)
    path, start, state = table.path, table._payload.offset, puzzle.play([puzzle.moves[0].name])
    data, expected = bytearray(path.read_bytes()), table.distance(state)
    data[{"header": 40, "first entry": start}.get(harm, -9)] ^= 1
    path.unlink()
    path.write_bytes(data[: -20 if harm == "cut" else None])
    table = permsearch.table(puzzle, limits=limits, progress=notices.append)
    assert table.distance(state) == expected
    assert any("rebuilding the damaged table" in each.message for each in notices)
    assert not any(each.fault for each in store.listing(verify=True))


@pytest.mark.parametrize(("spec", "depth"), [("cube3:pieces=corners", None), ("cube3", 5)])
def test_a_kill_while_it_is_written_leaves_no_table(spec, depth):
    program = (
        "import os, permsearch as p; os.fsync = lambda _: os._exit(9);"
        f"p.table(p.load({spec!r}), limits=p.Limits(depth={depth}))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert [each.fault for each in store.listing()] == ["its writing was not finished"]
    puzzle = permsearch.load(spec)
    assert permsearch.table(puzzle, limits=Limits(depth=depth)).distance(puzzle.play("R U")) == 2
    assert [(each.kind, each.fault) for each in store.listing()] == [("reduced distances", None)]


@pytest.mark.parametrize("job", ["census", "table"])
@pytest.mark.parametrize("damaged", [False, True])
def test_a_checkpoint_resumes(tmp_path, job, damaged):
    work = shutil.copytree(FIXTURES / job, tmp_path / "work")
    if damaged:
        min(work.glob("permsearch-9-*.shard")).unlink()
    puzzle, notices = permsearch.load("lrx:7"), []
    found = getattr(permsearch, job)(puzzle, workdir=work, progress=notices.append)
    truth, said = distances(puzzle), " ".join(each.message for each in notices)
    assert "resuming from depth 9" in said and ("making depth 9 again" in said) == damaged
    assert found.counts == [list(truth.values()).count(depth) for depth in range(22)]
    assert job == "census" or {state: found.distance(state) for state in truth} == truth
