"""The store on file systems that are not at hand, simulated."""

import errno
import os
import platform
import weakref
from pathlib import Path

import pytest

import permsearch
from permsearch import InputError, LimitError, Limits
from permsearch.tables.store import cache as store
from permsearch.tables.store import files
from permsearch.tables.store.locks import held


@pytest.fixture
def no_flock(monkeypatch):
    """As on Lustre, mounted without the option."""

    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)


def abandon(lock):
    """Leave what a process leaves that is killed on another machine while it holds `lock`."""
    with held(lock, pytest.fail):
        left = {path: path.read_bytes() for path in lock.parent.glob(f"{lock.name}*")}
    for path, data in left.items():
        path.write_bytes(data.replace(platform.node().encode(), b"node7"))


@pytest.mark.filterwarnings("ignore:.*flock")
def test_an_abandoned_work_folder_says_who_held_it_and_how_to_clear_it(no_flock, tmp_path):
    puzzle, lock = permsearch.load("pancake:8"), tmp_path / "permsearch.lock"
    abandon(lock)
    with pytest.raises(InputError, match=f"process {os.getpid()} on node7, since .* delete {lock}"):
        permsearch.census(puzzle, workdir=tmp_path)
    lock.unlink()
    assert permsearch.census(puzzle, workdir=tmp_path).total == 40_320


@pytest.mark.filterwarnings("ignore:.*flock")
def test_waiting_for_an_abandoned_table_says_so(no_flock, cache):
    lock = cache / "locks" / permsearch.table(permsearch.load("diamond")).path.stem
    store.clear()
    abandon(lock)
    said = []
    with pytest.raises(LimitError):
        permsearch.table(permsearch.load("diamond"), limits=Limits(time=0.3), progress=said.append)
    (notice,) = (each.message for each in said if each.notice)
    assert "on node7" in notice and notice.endswith(f"delete {lock}")
    lock.unlink()
    assert permsearch.table(permsearch.load("diamond")).total == 2_520


@pytest.fixture
def mapped(monkeypatch):
    """The files that are mapped. As on Windows, none of them can be renamed or replaced."""
    opened, open_file, replace = weakref.WeakSet(), files.StoredFile.__init__, Path.replace

    def map_file(self, path):
        opened.add(self)
        open_file(self, path)

    def replace_unless_mapped(self, target):
        if self.exists() and {self, target} & {file.path for file in opened}:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(self, target)

    monkeypatch.setattr(files.StoredFile, "__init__", map_file)
    monkeypatch.setattr(Path, "replace", replace_unless_mapped)
    return opened


def test_a_damaged_table_is_repaired_while_it_is_mapped(mapped):
    def table():
        said = []
        found = permsearch.table(permsearch.load("diamond"), progress=said.append)
        assert found.distance("1324506") == 10
        return found.path, [each.message for each in said if each.notice]

    path, _ = table()
    sound = path.read_bytes()
    path.unlink()
    path.write_bytes(sound[:-20] + bytes([sound[-20] ^ 1]) + sound[-19:])
    reader = files.StoredFile(path)
    (notice,) = table()[1]
    assert notice.startswith("rebuilding") and reader in mapped
    assert table()[1] == []
    mapped.clear()  # as when those processes have ended
    assert table() == (path, [])
    assert path.read_bytes() == sound and len(store.listing()) == 1
