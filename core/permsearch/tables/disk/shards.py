"""One shard's share of one level: the task that a thread or a worker runs.

A shard is a range of blocks. Its next level is a pure function of files that nobody changes, and
goes to a new file. So a task may run twice, or be killed at any point. No two levels share a file,
so that either can stand in for the other.
"""

import threading
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.model.errors import PermsearchError
from permsearch.model.limits import Limits
from permsearch.tables.bitmaps.forms import Form
from permsearch.tables.bitmaps.spaces import Bitmap, LinkedSpace
from permsearch.tables.bitmaps.sweep import Recorder
from permsearch.tables.disk.workdir import CHECKPOINT
from permsearch.tables.levels import FARTHEST
from permsearch.tables.store import files
from permsearch.tables.store.encodings import Encoding
from permsearch.tables.store.files import DamagedFileError, StoredFile
from permsearch.tables.store.locks import POLL

T = TypeVar("T")

CHECKED = 4  # shards in one task, since checking one takes no longer than sending a task
NO_FILE = -1  # the depth of a shard that holds no state yet
_spaces: dict[str, LinkedSpace] = {}  # of the one run that this process last served
_making = threading.Lock()


class ShardJob(NamedTuple):
    """All that a task needs to know, small enough to send with each."""

    run: str  # tells this run from any other
    folder: Path
    key: str
    form: Form
    shard_blocks: int
    encoding: Encoding | None  # None for a census

    def load(self, context: Context) -> LinkedSpace:
        """The job's space, which is made once in each process."""
        while not _making.acquire(timeout=POLL):
            context.report("waiting for another thread", None, 0)
        try:
            if self.run not in _spaces:
                _spaces.clear()
                _spaces[self.run] = cast(LinkedSpace, self.form.space(context))
            return _spaces[self.run]
        finally:
            _making.release()

    @property
    def space(self) -> LinkedSpace:
        """The job's space, for a task. A worker that lacks it makes it on one thread."""
        return _spaces.get(self.run) or self.load(Context(Limits(threads=1)))

    @property
    def shards(self) -> range:
        """The numbers of the shards."""
        return range(-(-self.space.blocks // self.shard_blocks))

    def blocks(self, shard: int) -> range:
        """The blocks of one shard."""
        first = shard * self.shard_blocks
        return range(first, min(first + self.shard_blocks, self.space.blocks))

    def path(self, shard: int, depth: int) -> Path:
        """A shard's file at `depth`."""
        return self.folder / f"permsearch-{depth}-{shard}.shard"


class Gain(NamedTuple):
    """How many states a shard gained, and the indices of the first few."""

    states: int = 0
    first: tuple[int, ...] = ()


def _identity(job: ShardJob, shard: int, depth: int) -> dict[str, Any]:
    """The fields of a shard's header that say where it belongs."""
    blocks = job.blocks(shard)
    return {"fingerprint": job.key, "depth": depth, "blocks": [blocks.start, blocks.stop]}


def opened(job: ShardJob, shard: int, depth: int, verify: bool = True) -> StoredFile | None:
    """A shard's file, if it has one at `depth`. With `verify`, every byte is checked."""
    if depth == NO_FILE:
        return None
    path = job.path(shard, depth)
    try:
        file = StoredFile(path)
        if verify:
            file.whole()
    except FileNotFoundError:
        raise DamagedFileError(f"{path.name} is missing") from None
    except DamagedFileError as error:
        raise DamagedFileError(f"{path.name}: {error}") from None
    if not _identity(job, shard, depth).items() <= file.header.items():
        raise DamagedFileError(f"{path.name} belongs elsewhere")
    return file


def _level(job: ShardJob, shard: int, file: StoredFile | None) -> Bitmap:
    """The payload is the bitmap, the blocks' counts, their fresh flags, and a table's entries."""
    space, blocks = job.space, job.blocks(shard)
    if file is None:
        return space.empty(blocks)
    seen = np.frombuffer(file.data, np.int64, len(blocks) * space.words * space.word_length)
    filled = np.frombuffer(file.data, np.int32, len(blocks), seen.nbytes)
    fresh = np.frombuffer(file.data, np.uint8, len(blocks), seen.nbytes + filled.nbytes)
    return Bitmap(blocks.start, seen.reshape(len(blocks), -1), filled, fresh.copy())


def entries(job: ShardJob, shard: int, file: StoredFile | None, depth: int) -> Recorder:
    """A shard's entries, wide enough for `depth`."""
    assert job.encoding
    recorder = Recorder(job.space, job.blocks(shard), job.encoding)
    if file:
        start = len(job.blocks(shard)) * job.space.block_bytes
        recorder.entries = np.frombuffer(file.data, np.uint8, offset=start).copy()
        recorder.width = file.header["width"]
    recorder.widen(depth, Context())
    return recorder


def check(job: ShardJob, depths: list[int], first: int) -> None:
    """Raise if a file is damaged, among those of CHECKED shards from `first` on."""
    _require_folder(job)
    for shard in job.shards[first : first + CHECKED]:
        opened(job, shard, depths[shard])


def or_damage(task: Callable[[int], T], shard: int) -> T | DamagedFileError:
    """Damage as a result, so that no task is still writing when the search goes back."""
    try:
        return task(shard)
    except DamagedFileError as error:
        return DamagedFileError(str(error))  # without the traceback, which keeps files mapped


def _require_folder(job: ShardJob) -> None:
    if not (job.folder / CHECKPOINT).exists():
        raise PermsearchError(
            f"a worker cannot see the work folder {job.folder}: all must share it"
        )


def seed(job: ShardJob, shard: int, goals: list[int]) -> Gain:
    """Write level 0 of a shard that holds these goals."""
    before, after = (job.space.empty(job.blocks(shard)) for _ in range(2))
    job.space.mark(after, np.array(goals, np.int64))
    return _save(job, shard, 0, None, before, after)


def advance(job: ShardJob, depths: list[int], depth: int, shard: int) -> Gain:
    """Take one shard to `depth`. `depths[s]` names the current file of each shard s.

    Sources are mapped one at a time, and not verified here: the level is accepted only after
    `check` has passed each of them once, which costs a read of each rather than one for every move.
    """
    _require_folder(job)
    space, blocks = job.space, job.blocks(shard)
    own = opened(job, shard, depths[shard])
    before, after = _level(job, shard, own), space.empty(blocks)
    if own:
        after.seen[:], after.filled[:] = before.seen, before.filled
    if (before.filled < space.capacity).any():
        parts = slices(len(blocks), 4096)
        links = np.concatenate([space.links(blocks[part.start : part.stop]) for part in parts])
        reached = np.bincount(links[..., 0].ravel() // job.shard_blocks + 1)[1:]
        for source in np.flatnonzero(reached).tolist():
            if depths[source] == depth - 1:
                file = opened(job, source, depth - 1, verify=False)
                space.pull(links, _level(job, source, file), after)
    return _save(job, shard, depth, own, before, after)


def _save(
    job: ShardJob, shard: int, depth: int, own: StoredFile | None, before: Bitmap, after: Bitmap
) -> Gain:
    """A shard that is still empty gets no file."""
    after.fresh[:] = after.filled > before.filled
    if not after.filled.any():
        return Gain()
    header = {"kind": "shard", **_identity(job, shard, depth)}
    pieces = [after.seen, after.filled, after.fresh]
    if job.encoding:
        recorder = entries(job, shard, own, depth)
        recorder.record(before, after, depth)
        header["width"] = recorder.width
        pieces.append(recorder.entries)
    data = [piece.data.cast("B") for piece in pieces]
    files.write(job.path(shard, depth), header, sum(map(len, data)), data, wait=False)
    first = tuple(islice(job.space.gained(before, after), FARTHEST))
    return Gain(job.space.count(after) - job.space.count(before), first)
