"""Censuses and tables over one block of each class, in memory and on disk."""

import os
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, LimitError, Limits
from permsearch.tables import choose_builder
from permsearch.tables.store import cache as store
from permsearch.tables.store import encodings
from tests.oracles import counts_of, true_distances
from tests.symmetric_puzzles import RULES, symmetric_puzzles

# Jaap Scherphuis, https://www.jaapsch.net/puzzles/cube2.htm
CUBE2 = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


@contextmanager
def always_reducing():
    with patch.multiple(choose_builder, _WORTH_REDUCING=0, _GAIN=-1):
        yield


def kinds():
    return [each.kind for each in store.listing()]


@settings(max_examples=settings().max_examples // 3)
@given(
    symmetric_puzzles(max_states=1_000, also=RULES), st.sampled_from([0, 1 << 24]), st.booleans()
)
def test_a_reduced_table_answers_as_the_whole_one_does(tmp_path, puzzle, small, on_disk):
    truth, answers = true_distances(puzzle), []
    sample = list(truth)[:: 1 + len(truth) // 30]
    with always_reducing(), patch.multiple(encodings, SMALL=small):
        on_disk &= choose_builder.dense(puzzle).layout.bits.size > 1
        for symmetry in (False, True):
            store.clear()
            options = {"engine": "compiled", "limits": Limits(symmetry=symmetry)}
            options["workdir"] = tmp_path if on_disk and symmetry else None
            table = permsearch.table(puzzle, **options)
            middle = sorted(table.states(len(table.counts) // 2))
            answers.append((table.counts, middle, list(map(table.solution, sample))))
        assume(kinds() == ["reduced distances"])
        census = permsearch.census(puzzle, **options)
    assert answers[0] == answers[1] and census.counts == table.counts == counts_of(truth)
    assert {truth[state] for state in census.farthest} == {len(census.counts) - 1}
    distances = table.distances(np.array(list(truth))).tolist()
    assert distances == [-1 if depth is None else depth for depth in truth.values()]


def test_the_corners_are_reduced_unless_that_is_forbidden():
    corners = permsearch.load("cube3:pieces=corners")
    table = permsearch.table(corners)
    assert table.total == 88_179_840 and kinds() == ["reduced distances"]
    assert table.size < 4 << 20 and table.solution(corners.play("R U F")) == ("F'", "U'", "R'")
    assert permsearch.census(corners, limits=Limits(memory="4M")).counts == table.counts
    with pytest.raises(LimitError, match="over the memory limit"):
        permsearch.census(corners, limits=Limits(memory="4M", symmetry=False))


def test_a_level_that_only_fits_reduced_is_listed():
    cube = permsearch.load("cube2")
    whole = permsearch.table(cube, limits=Limits(symmetry=False)).states(3)
    store.clear()
    with always_reducing():
        table = permsearch.table(cube)
    with patch("permsearch.model.context.available_memory", lambda: 1_200_000):
        assert sorted(table.states(3)) == sorted(whole)


def test_a_reduced_search_on_disk_resumes_as_it_began(tmp_path):
    cube, notices = permsearch.load("cube2"), []
    with always_reducing():
        permsearch.census(cube, workdir=tmp_path, limits=Limits(depth=6))
    with pytest.raises(InputError, match="unfinished reduced census of this puzzle"):
        permsearch.census(cube, workdir=tmp_path, limits=Limits(symmetry=False))
    for shard in tmp_path.glob("permsearch-6-*.shard"):
        shard.write_bytes(shard.read_bytes()[:-1])
    assert permsearch.census(cube, workdir=tmp_path, progress=notices.append).counts == CUBE2
    assert any("making depth 6 again" in each.message for each in notices)
