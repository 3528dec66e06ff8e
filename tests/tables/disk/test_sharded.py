"""Searches on disk: killed, damaged, short of room, and on a cluster."""

import errno
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from filelock import FileLock
from hypothesis import assume, given, settings

import permsearch
from permsearch import InputError, LimitError, Limits, Query
from permsearch.tables import choose_builder
from permsearch.tables.disk import shards
from permsearch.tables.numbering import choose_layout
from permsearch.tables.store import cache as store
from permsearch.tables.store import encodings
from permsearch.tables.store.files import StoredFile
from permsearch.testing import puzzles
from tests.oracles import ring

# CayleyPy (MIT), cayleypy/data/pancake_cayley_growth.csv
PANCAKE_10 = [1, 9, 72, 575, 3963, 22825, 106461, 377863, 919365, 1309756, 814678, 73232]


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def on_disk(folder, spec="pancake:10", job=permsearch.census, **limits):
    notices = []
    found = job(
        permsearch.load(spec), workdir=folder, limits=Limits(**limits), progress=notices.append
    )
    return found, " ".join(each.message for each in notices if each.notice)


def same_table_both_ways(puzzle, folder):
    store.clear()
    sharded = permsearch.table(puzzle, workdir=folder).path.read_bytes()
    store.clear()
    return sharded == permsearch.table(puzzle, engine="compiled").path.read_bytes()


@settings(max_examples=settings().max_examples // 2)
@given(puzzles(max_slots=8, max_states=5_040))
def test_shards_give_the_table_that_memory_does(tmp_path, puzzle):
    with patch.object(choose_layout, "_MAX_AXIS", 4), patch.object(encodings, "SMALL", 0):
        assume(choose_builder.dense(puzzle).layout.bits.size > 1)
        assert same_table_both_ways(puzzle, tmp_path)


def test_entries_widen_on_disk_too(tmp_path):
    with patch.object(choose_layout, "_MAX_AXIS", 24), patch.object(encodings, "SMALL", 0):
        assert same_table_both_ways(ring(8, metric="one-way"), tmp_path)


def test_a_census_resumes_and_deletes_only_its_own_files(tmp_path):
    (tmp_path / "permsearch-notes.shard").write_text("mine")
    part, notices = on_disk(tmp_path, depth=5, memory="400K")
    assert (part.counts, part.complete) == (PANCAKE_10[:6], False) and "of disk" in notices
    assert on_disk(tmp_path, depth=2)[0].counts == PANCAKE_10[:3]
    whole, notices = on_disk(tmp_path)
    assert (whole.counts, whole.complete) == (PANCAKE_10, True) and "from depth 5" in notices
    assert whole.farthest == permsearch.census(permsearch.load("pancake:10")).farthest
    assert {path.name for path in tmp_path.iterdir()} - {"permsearch.lock"} == {
        "permsearch-notes.shard"
    }


@pytest.mark.slow
def test_killed_at_random_moments_it_resumes_to_the_same_table(tmp_path):
    expected = permsearch.table(permsearch.load("topspin:10")).path.read_bytes()
    store.clear()
    command = [sys.executable, "-m", "permsearch", "table", "topspin:10", "--workdir", tmp_path]
    moments, depths = random.Random(0), []

    def depth():
        try:
            return len(StoredFile(tmp_path / "permsearch.checkpoint").header["counts"])
        except FileNotFoundError:
            return 0

    for _ in range(4):
        wanted = depth() + moments.randint(1, 4)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while depth() < wanted and run.poll() is None:
                time.sleep(0.001)
            time.sleep(moments.uniform(0, 0.02))
            run.kill()
        depths.append(depth())
    assert depths == sorted(set(depths)) and not store.listing()
    table, notices = on_disk(tmp_path, "topspin:10", permsearch.table)
    assert "resuming" in notices and table.path.read_bytes() == expected


def damage(folder, pattern, harm="flip"):
    victim, *others = sorted(folder.glob(pattern))
    data = bytearray(victim.read_bytes())
    data[len(data) // 2] ^= 4
    victim.unlink()
    if harm != "delete":
        victim.write_bytes(
            others[0].read_bytes() if harm == "swap" else data[: -9 if harm == "truncate" else None]
        )


@contextmanager
def depths_made():
    made, advance = [], shards.advance

    def noting(job, depths, depth, shard):
        made.extend([depth] * (shard == 0))
        return advance(job, depths, depth, shard)

    with patch.object(shards, "advance", noting):
        yield made


@pytest.mark.parametrize("harm", ["flip", "truncate", "delete", "swap"])
def test_a_damaged_shard_costs_one_level(tmp_path, harm):
    on_disk(tmp_path, depth=7)
    damage(tmp_path, "permsearch-7-*.shard", harm)
    with depths_made() as made:
        census, notices = on_disk(tmp_path, depth=8)
    assert census.counts == PANCAKE_10[:9] and "making depth 7 again" in notices
    assert made == [7, 8, 9]  # the last only tells that there is more


def test_a_shard_that_has_stopped_growing_costs_one_level_too(tmp_path):
    puzzle = permsearch.load("lrx:8")
    expected = permsearch.table(puzzle, engine="compiled").path.read_bytes()
    store.clear()
    entries = shards.entries

    def harm_while_storing(job, shard, file, depth):
        if not harmed and shard == 0 and file and file.header["depth"] == 28:
            last = tmp_path / f"permsearch-28-{job.shards[-1]}.shard"
            harmed.append(last.unlink())
        return entries(job, shard, file, depth)

    harmed = []
    with patch.object(shards, "entries", harm_while_storing), depths_made() as made:
        table, notices = on_disk(tmp_path, "lrx:8", permsearch.table)
    assert table.path.read_bytes() == expected and "making depth 28 again" in notices
    assert made == [*range(1, 29), 28]


@pytest.mark.parametrize("victims", ["permsearch.checkpoint", "*-6-*.shard *-7-*.shard"])
def test_worse_damage_starts_it_again(tmp_path, victims):
    on_disk(tmp_path, depth=7)
    for pattern in victims.split():
        damage(tmp_path, pattern)
    census, notices = on_disk(tmp_path)
    assert census.counts == PANCAKE_10 and "starting again" in notices


def test_a_disk_that_damages_a_level_every_time_is_given_up(tmp_path):
    check = shards.check

    def failing(job, depths, shard):
        job.path(shard, 3).unlink(missing_ok=True)
        check(job, depths, shard)

    with patch.object(shards, "check", failing):
        census, _ = on_disk(tmp_path, threads=1)
    assert census.counts == PANCAKE_10[:4] and "again and again" in census.reason


def test_a_small_disk_holds_only_two_levels(tmp_path):
    with patch.object(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_100_000)):
        census, notices = on_disk(tmp_path, depth=7)
    assert census.counts == PANCAKE_10[:8] and "no room for a third level" in notices
    assert {path.name.split("-")[1] for path in tmp_path.glob("*.shard")} == {"7"}


def test_damage_in_mid_level_is_detected(tmp_path):
    advance, harmed = shards.advance, []

    def harmful(job, depths, depth, shard):
        if depth == 6 and shard == 1 and not harmed:
            with job.path(0, 5).open("r+b") as file:  # after its own task has verified it
                harmed.append(file.seek(2000))
                file.write(b"\xff" * 8)
        return advance(job, depths, depth, shard)

    with patch.object(shards, "advance", harmful):
        census, notices = on_disk(tmp_path, threads=1)
    assert harmed and census.counts == PANCAKE_10 and "making depth 5 again" in notices


def test_a_full_disk_loses_only_the_unfinished_level(tmp_path):
    def fsync(_):
        if list(tmp_path.glob("permsearch-7-*.shard")):
            raise OSError(errno.ENOSPC, "No space left on device")

    with patch.object(os, "fsync", fsync):
        census, _ = on_disk(tmp_path)
    assert census.counts == PANCAKE_10[:7] and "No space left" in census.reason
    census, notices = on_disk(tmp_path)
    assert census.counts == PANCAKE_10 and "from depth 6" in notices


def test_refusals(tmp_path):
    with (
        patch.object(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000)),
        pytest.raises(LimitError, match=r"needs up to 9\d\d\.\d KiB of disk .* only 1000 B"),
    ):
        on_disk(tmp_path)
    on_disk(tmp_path, depth=2)
    with pytest.raises(InputError, match=r"another puzzle \(pancake"):
        on_disk(tmp_path, "topspin:10")
    with pytest.raises(InputError, match="unfinished census of this puzzle"):
        on_disk(tmp_path, job=permsearch.table)
    with FileLock(tmp_path / "permsearch.lock"), pytest.raises(InputError, match="in use"):
        on_disk(tmp_path)
    with pytest.raises(InputError, match="leave out --workdir"):
        on_disk(tmp_path, "cube3")
    with pytest.raises(InputError, match="needs a work folder"):
        permsearch.census(permsearch.load("diamond"), cluster="local")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    from permsearch.solving.cluster import connected

    pytest.importorskip("distributed")
    cache = {"PERMSEARCH_CACHE": str(tmp_path_factory.mktemp("workers"))}
    with patch.dict(os.environ, cache), connected("local", 2) as client:
        yield client


@pytest.mark.slow
def test_a_worker_killed_in_mid_level_changes_nothing(client, tmp_path):
    workers, done = client.run(os.getpid), threading.Event()

    def kill_one():
        while not list(tmp_path.glob("permsearch-6-*.shard")) and not done.wait(0.001):
            pass
        os.kill(min(workers.values()), 9)

    killer = threading.Thread(target=kill_one)
    killer.start()
    try:
        census = permsearch.census(permsearch.load("pancake:10"), workdir=tmp_path, cluster=client)
    finally:
        done.set()
        killer.join()
    assert census.counts == PANCAKE_10
    assert min(workers.values()) not in client.run(os.getpid).values()


def test_a_batch_spreads_over_the_workers_and_keeps_its_order(client):
    puzzle = permsearch.load("diamond")
    queries = [*permsearch.random_states(puzzle, 300, seed=0), "1", Query("0123456", "1324506")]
    spread, here = (
        [result.length for result in permsearch.solve_many(puzzle, queries, cluster=cluster)]
        for cluster in (client, None)
    )
    assert spread == here and here[-2:] == [None, 10]


@pytest.mark.slow
def test_a_lost_scheduler_is_no_fault_of_the_disk(client, tmp_path):
    from distributed.comm import CommClosedError

    with (
        patch.object(client, "map", side_effect=CommClosedError),
        pytest.raises(permsearch.PermsearchError, match="scheduler was lost"),
    ):
        permsearch.census(permsearch.load("pancake:10"), workdir=tmp_path, cluster=client)
