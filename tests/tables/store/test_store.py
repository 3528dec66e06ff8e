"""The cache may be damaged, shared, full or missing: the answer is the same."""

import errno
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import Limits, PermutationPuzzle
from permsearch.tables.store import cache as store
from permsearch.tables.store import files
from permsearch.tables.store.fingerprints import fingerprint
from tests.oracles import Jugs

FAR = "867254301"  # 31 moves
PROGRAM = """
import permsearch
def report(progress):
    if progress.notice:
        print(progress.message, flush=True)
print(permsearch.table(permsearch.load("sliding:2x4"), engine="python", progress=report).total)
"""


def answer(spec="diamond", state="1324506"):
    notices = []
    table = permsearch.table(permsearch.load(spec), progress=notices.append)
    return table.distance(state), " ".join(each.message for each in notices if each.notice), table


def replace(path, data):
    path.unlink()  # an earlier table may still have the old file mapped
    path.write_bytes(data)


@given(st.lists(st.integers(0, 40), max_size=6))
def test_a_file_gives_back_its_pieces_however_they_were_cut(cache, lengths):
    pieces = [os.urandom(length) for length in lengths]
    with patch.object(files, "CHUNK", 16):
        files.write(cache / "file", {"a": 1}, sum(lengths), pieces)
        file = files.StoredFile(cache / "file")
        assert (file.header["a"], file.whole()) == (1, b"".join(pieces))


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 7), st.booleans())
def test_a_damaged_table_is_rebuilt_with_a_notice(where, bit, truncate):
    path = answer()[2].path
    sound = path.read_bytes()
    data, at = bytearray(sound), int(where * len(sound))
    at += 4 * (8 <= at < 12)  # a higher version is no damage
    data[at] ^= 1 << bit
    replace(path, sound[:at] if truncate else data)
    assert store.listing(verify=True)[0].fault
    distance, notices, _ = answer()
    assert distance == 10 and "rebuilding the damaged table" in notices
    assert path.read_bytes() == sound


def test_a_look_up_verifies_only_the_chunks_that_it_touches():
    table = answer("pancake:10", "2 1 3 4 5 6 7 8 9 10")[2]
    data = bytearray(table.path.read_bytes())
    data[1000] ^= 1
    replace(table.path, data)
    distance, notices, table = answer("pancake:10", "2 1 3 4 5 6 7 8 9 10")
    assert (distance, notices) == (1, "")
    assert len(list(table.states(11))) == 73232 and table.path.read_bytes() != data


@pytest.mark.parametrize(
    "use", [lambda table: table.states(3), lambda table: table.distances(["1324506"] * 5000)]
)
def test_verifying_a_whole_table_heeds_the_time_limit(use):
    answer()
    table = permsearch.table(permsearch.load("diamond"), limits=Limits(time=1e-9))
    with pytest.raises(permsearch.LimitError, match="time limit"):
        use(table)


def test_a_table_of_a_future_version_is_left_alone():
    path = answer()[2].path
    data = bytearray(path.read_bytes())
    data[8] = 2
    replace(path, data)
    distance, notices, _ = answer()
    assert distance == 10 and "format 2" in notices and path.read_bytes() == data


def test_a_changed_definition_gets_its_own_table(cache):
    def puzzle(cycle):
        return PermutationPuzzle.from_cycles({"A": cycle}, "abcd", metric="one-way", name="same")

    old, new = permsearch.table(puzzle("(0 1 2 3)")), permsearch.table(puzzle("(3 2 1 0)"))
    assert (old.distance("bcda"), new.distance("bcda")) == (1, 3)
    replace(new.path, old.path.read_bytes())
    assert permsearch.table(puzzle("(3 2 1 0)")).distance("bcda") == 3


def test_a_hand_written_table_is_stored_only_under_a_version():
    class Versioned(Jugs):
        version = "1"

    assert permsearch.table(Jugs()).path is None
    first, other = permsearch.table(Versioned()), permsearch.table(Versioned(wanted=2))
    Versioned.version = "2"
    assert len({first.path, other.path, permsearch.table(Versioned()).path}) == 3
    assert first.distance("0 0") == 6


def test_with_no_writable_folder_the_answer_still_comes(cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setenv("PERMSEARCH_CACHE", str(cache / "file" / "folder"))
    distance, notices, table = answer()
    assert (distance, table.path) == (10, None) and "cannot be stored" in notices
    puzzle = permsearch.load("sliding:3x3")
    assert permsearch.solve(puzzle, FAR, strategy="idastar", engine="compiled").length == 31


def test_a_full_disk_leaves_no_file(cache):
    with patch.object(os, "fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        distance, notices, _ = answer()
    assert distance == 10 and "No space left" in notices and not list(cache.glob("*.table*"))


def test_clearing_deletes_only_tables(cache):
    answer()
    (cache / "notes.table").write_text("mine")
    assert (store.clear(), store.listing()) == (1, [])
    assert (cache / "notes.table").read_text() == "mine"


def test_eight_processes_get_one_table_after_its_builder_is_killed(cache):
    key = fingerprint(permsearch.load("sliding:2x4"))
    holding = (
        "import time, permsearch; "
        "from permsearch.tables.store import cache as store\n"
        f"store.obtain({key!r}, lambda: print(flush=True) or time.sleep(60), permsearch.Context())"
    )

    def start(program):
        return subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True)

    with start(holding) as holder:
        holder.stdout.readline()
        (cache / f"{key}.table.00000000.part").write_bytes(b"half")
        waiting = [start(PROGRAM) for _ in range(8)]
        try:
            assert all("waiting for another" in each.stdout.readline() for each in waiting)
        finally:
            holder.kill()
    assert [each.communicate()[0] for each in waiting] == ["20160\n"] * 8
    assert [stored.fault for stored in store.listing(verify=True)] == [None]


def solve_far(strategy):
    puzzle, limits = permsearch.load("sliding:3x3"), Limits(threads=2)
    return permsearch.solve(puzzle, FAR, strategy=strategy, engine="compiled", limits=limits).length


STRATEGIES = ["table", "idastar", "bidirectional", "table", "bfs", "auto"]


def test_the_library_from_threads():
    shared = permsearch.load("sliding:3x3")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(solve_far, STRATEGIES)) == [31] * 6
        results = pool.map(
            lambda name: permsearch.solve(shared, FAR, strategy=name), STRATEGIES * 2
        )
        assert [result.length for result in results] == [31] * 12


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_the_library_from_multiprocessing(method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    puzzle = permsearch.load("sliding:3x3")
    assert solve_far("idastar") == permsearch.solve(puzzle, FAR, strategy="table").length == 31
    store.clear()
    with multiprocessing.get_context(method).Pool(2) as pool:
        calls = [
            pool.apply_async(permsearch.solve, (puzzle, FAR), {"strategy": name})
            for name in STRATEGIES
        ]
        assert [call.get(timeout=120).length for call in calls] == [31] * 6
