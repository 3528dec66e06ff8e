"""Searches over packed keys: on many threads, and reduced by symmetry."""

import math
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from hypothesis import given, settings

import permsearch
from permsearch import LimitError, Limits
from permsearch.tables import choose_builder
from permsearch.tables.keys import key_classes, keyset
from permsearch.tables.store import cache as store
from tests.oracles import counts_of, true_distances
from tests.symmetric_puzzles import RULES, symmetric_puzzles

CUBE = [1, 18, 243, 3240, 43239, 574908]  # OEIS A080601


@contextmanager
def by_keys(batch_words=64):
    """Packed keys, and their classes, for any puzzle, in batches so small that threads meet."""
    with (
        patch.object(choose_builder, "choose", lambda puzzle, *_, **__: puzzle),
        patch.object(keyset, "_BATCH_WORDS", batch_words),
        patch.object(key_classes, "keyed_bytes", lambda *_: math.inf),
    ):
        yield


@settings(max_examples=settings().max_examples * 3 // 4)
@given(symmetric_puzzles(max_states=1_000, also=RULES))
def test_reduced_keys_give_the_whole_space(puzzle):
    truth = true_distances(puzzle)
    counts, sample = counts_of(truth), list(truth)[:: 1 + len(truth) // 40]
    answers = []
    for symmetry in (False, True):
        store.clear()
        options = {"engine": "compiled", "limits": Limits(symmetry=symmetry, threads=2)}
        with by_keys(1024):
            census, table = (
                permsearch.census(puzzle, **options),
                permsearch.table(puzzle, **options),
            )
        levels = [sorted(table.states(depth)) for depth in range(len(table.counts))]
        assert [table.distance(state) for state in sample] == [truth[state] for state in sample]
        assert all(truth[state] == depth for depth, level in enumerate(levels) for state in level)
        assert census.counts == table.counts == [len(set(level)) for level in levels]
        assert census.farthest and {truth[each] for each in census.farthest} == {len(counts) - 1}
        answers.append((census.counts, levels, [table.solution(state) for state in sample]))
    assert answers[0] == answers[1]
    assert len(census.counts) == len(counts)
    if table._puzzle is puzzle:  # else the pieces that no goal names were merged
        assert census.counts == counts


@settings(max_examples=settings().max_examples // 2)
@given(symmetric_puzzles(max_states=1_000, also=RULES))
def test_threads_find_the_solution_of_the_python_engine(puzzle):
    truth = true_distances(puzzle)
    start = max(truth, key=lambda state: truth[state] or 0)
    for strategy in ("bfs", "bidirectional"):
        with by_keys(16):
            python, one, four = (
                permsearch.solve(
                    puzzle, start, strategy=strategy, engine=engine, limits=Limits(threads=n)
                )
                for engine, n in (("python", 1), ("compiled", 1), ("compiled", 4))
            )
        assert one.length == truth[start]
        assert (one.moves, one.expanded, one.generated) == (
            four.moves,
            four.expanded,
            four.generated,
        )
        assert strategy != "bfs" or one.moves == python.moves


@pytest.mark.parametrize("symmetry", [False, True])
def test_the_cube_is_the_same_on_any_number_of_threads(symmetry):
    cube = permsearch.load("cube3")
    python = permsearch.census(cube, engine="python", limits=Limits(depth=3))
    for depth, threads in ((3, 2), (5, 1), (5, 5)):
        limits = Limits(depth=depth, threads=threads, symmetry=symmetry)
        with by_keys(4096):
            found = permsearch.census(cube, engine="compiled", limits=limits)
        assert found.counts == CUBE[: depth + 1] and not found.complete
        assert depth > 3 or symmetry or found == python


def test_a_reduced_table_is_small_and_is_read_without_numpy():
    cube, limits = permsearch.load("cube3"), Limits(depth=5)
    table = permsearch.table(cube, limits=limits)
    assert table.counts == CUBE and table.size < sum(CUBE)
    assert [each.kind for each in store.listing()] == ["reduced distances"]
    assert len(set(table.states(4))) == CUBE[4]
    with pytest.raises(LimitError, match="beyond the table's depth"):
        table.distance(cube.play("R U F D L B"))
    program = (
        "import sys, permsearch as p; cube = p.load('cube3');"
        "table = p.table(cube, limits=p.Limits(depth=5));"
        "print(*table.solution(cube.play('R U F2 D L')), {'numpy', 'numba'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "L' D' F2 U' R' set()\n", run.stderr


def test_a_whole_table_is_used_where_one_is_stored_and_is_all_that_no_symmetry_uses():
    cube = permsearch.load("cube3")
    reduced, whole, again = (
        permsearch.table(cube, limits=Limits(depth=5, symmetry=symmetry))
        for symmetry in (True, False, True)
    )
    assert reduced.path != whole.path == again.path
    assert {each.kind for each in store.listing()} == {"distances", "reduced distances"}
