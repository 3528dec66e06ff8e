"""A census or a table whose levels live on disk, and that goes on from the last finished one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import lcm
from pathlib import Path
from typing import Any

from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import building, files, methods, numberings, shards, store
from permsearch.tables.census import FARTHEST, Census
from permsearch.tables.encodings import PADDING, entry_bytes
from permsearch.tables.engine import Runner, compiled
from permsearch.tables.files import Buffer, DamagedFileError, Payload, StoredFile
from permsearch.tables.fingerprints import fingerprint, table_key
from permsearch.tables.methods import Dense
from permsearch.tables.shards import NO_FILE, Gain, Job
from permsearch.tables.spaces import LINK_BYTES
from permsearch.tables.store import Contents
from permsearch.tables.sweep import goal_indices
from permsearch.tables.workdir import WorkFolder

_LARGEST_SHARD = 32 << 20  # bytes: a task takes well under a second
_FEWEST_SHARDS = 32
_COPIES = 6  # of a shard in one task's memory, with room to spare for the interpreter


def census(puzzle: Puzzle[Any], folder: Path, run: Runner, context: Context) -> Census:
    """As `building.census`. The folder keeps its checkpoint unless the census is complete."""
    with _search(puzzle, folder, "census", run, context) as search:
        complete, reason = False, ""
        try:
            complete = search.finish()
        except LimitError as error:
            reason = str(error)
        if complete:
            search.folder.delete()
        counts = search.counts[: None if context.limits.depth is None else context.limits.depth + 1]
        sample = search.farthest if counts == search.counts else []
        return Census(counts, complete, list(map(search.form.numbering.state, sample)), reason)


def table(puzzle: Puzzle[Any], folder: Path, run: Runner, context: Context) -> Contents:
    """As `building.table`, streamed into the store, or into the work folder if that fails."""
    with _search(puzzle, folder, "table", run, context) as search:
        depth, form = context.limits.depth, search.form
        if depth is not None and depth < len(search.counts) - 1:
            raise InputError(f"the search in {folder} has already gone past depth {depth}")
        complete = search.finish()
        header = building.header(
            puzzle.name, search.counts, complete, form.encoding, form.numbering
        )
        key, size = (
            table_key(puzzle, depth),
            entry_bytes(form.layout.size, header["width"]) + PADDING,
        )
        assert key
        try:
            path = store.save(key, header, size, search.entries())
        except OSError as error:
            path = search.folder.path / f"{key}.table"
            context.notice(f"keeping the table in {path}: {store.folder()}: {error.strerror}")
            files.write(path, header | {"fingerprint": key}, size, search.entries())
        if complete:
            search.folder.delete()
        return Contents(header, StoredFile(path))


@contextmanager
def _search(
    puzzle: Puzzle[Any], path: Path, job: str, run: Runner, context: Context
) -> Iterator["_Search"]:
    methods.require_goals(puzzle)
    data = puzzle if isinstance(puzzle, PermutationPuzzle) and context.engine != "python" else None
    form = data and methods.dense(data)
    if not data or not form or form.layout.bits.size == 1:
        raise InputError(
            f"a work folder needs the compiled engine and a puzzle given as data whose states can "
            f"be ranked in blocks, and this search of {puzzle.name} is not one: leave out --workdir"
        )
    folder = WorkFolder(path)
    with folder.locked(), compiled(context):
        try:
            yield _Search(data, form, folder, job, run, context)
        except OSError as error:
            raise _disk_fault(folder, error) from None


def _disk_fault(folder: WorkFolder, error: OSError) -> LimitError:
    return LimitError(f"cannot write in {folder.path}: {error.strerror}. Run it again to resume")


class _Search:
    """The loop over levels. `depths[s]` is the level at which shard s last grew."""

    def __init__(
        self,
        puzzle: PermutationPuzzle,
        form: Dense,
        folder: WorkFolder,
        kind: str,
        run: Runner,
        context: Context,
    ) -> None:
        self.folder, self._kind, self._run, self._context = folder, kind, run, context
        key = fingerprint(puzzle)
        assert key
        saved = folder.checkpoint(key, kind, context)
        if saved:  # a checkpoint keeps the layout that it began with
            numbering = numberings.described(saved["numbering"], puzzle, Payload(b""))
            form = Dense.numbered(puzzle, numbering)
        self.form, encoding = form, form.encoding if kind == "table" else None
        blocks = form.layout.size // form.layout.block_size
        level = form.memory(table=kind == "table") - form.bitmap_bytes
        folder.require(2 * level, context)
        each = _COPIES * (level // blocks + LINK_BYTES * len(puzzle.moves))
        shard_blocks = saved["shard_blocks"] if saved else self._shard_blocks(each)
        context.require(min(shard_blocks, blocks) * each, "working on one shard")
        self._job = Job(folder.path, key, form.puzzle, form.layout, shard_blocks, encoding)
        self.counts: list[int] = saved["counts"] if saved else []
        self.farthest: list[int] = saved["farthest"] if saved else []
        self._depths: list[int] = saved["depths"] if saved else []
        if self.counts:
            context.notice(f"resuming from depth {len(self.counts) - 1}")

    def _shard_blocks(self, bytes_each: int) -> int:
        """Whole values of a leading digit if they fit, for then a move has few source shards."""
        layout, context = self.form.layout, self._context
        room = min(_COPIES * _LARGEST_SHARD, context.memory // context.threads) // bytes_each
        most = max(8, min(room, layout.size // layout.block_size // _FEWEST_SHARDS))
        runs = [group.place // layout.block_size for part in layout.parts for group in part.groups]
        unit = max(unit for run in [1, *runs] if 0 < (unit := lcm(8, run)) <= most)
        return (
            most // unit * unit
        )  # a multiple of 8, so that the shards' entries join on whole bytes

    def finish(self) -> bool:
        """Go down to the depth limit or to the end, and say whether the end was reached."""
        try:
            try:
                self._verify(range(len(self.counts)))
                return self._deepen()
            except DamagedFileError as error:
                self._context.notice(f"starting again, since a shard is damaged: {error}")
                self.counts = []
                return self._deepen()
        except OSError as error:
            raise _disk_fault(self.folder, error) from None

    def _deepen(self) -> bool:
        job, limit = self._job, self._context.limits.depth
        _ = job.space  # compile here, where Ctrl-C and the notice can reach
        if not self.counts:
            self._seed()
        self._commit()
        while sum(self.counts) < job.layout.size:
            depth = len(self.counts)
            if limit is not None and depth > limit:
                return False
            gains = self._each(partial(shards.advance, job, self._depths, depth), job.shards)
            self._verify(range(depth - 1, depth))
            if not any(gain.states for gain in gains):
                break
            self._accept(dict(enumerate(gains)))
        return limit is None or len(self.counts) <= limit + 1

    def _seed(self) -> None:
        job = self._job
        self._depths = [NO_FILE] * len(job.shards)
        self._commit()
        goals: dict[int, list[int]] = {}
        for index in goal_indices(job.puzzle, job.layout, self._context).tolist():
            goals.setdefault(index // (job.layout.block_size * job.shard_blocks), []).append(index)
        self._accept({shard: shards.seed(job, shard, goals[shard]) for shard in sorted(goals)})

    def _accept(self, gains: dict[int, Gain]) -> None:
        for shard, gain in gains.items():
            if gain.states:
                self._depths[shard] = len(self.counts)
        self.counts.append(sum(gain.states for gain in gains.values()))
        self.farthest = [index for gain in gains.values() for index in gain.first][:FARTHEST]
        self._commit()

    def _commit(self) -> None:
        job = self._job
        header = {
            "kind": "checkpoint",
            "job": self._kind,
            "name": job.puzzle.name,
            "fingerprint": job.key,
            "numbering": self.form.numbering.describe(),
            "shard_blocks": job.shard_blocks,
            "counts": self.counts,
            "farthest": self.farthest,
            "depths": self._depths,
        }
        self.folder.commit(header, [job.path(*each) for each in enumerate(self._depths)])

    def _verify(self, depths: range) -> None:
        written = [shard for shard, depth in enumerate(self._depths) if depth in depths]
        self._each(partial(shards.check, self._job, self._depths), written)

    def _each(self, task: Callable[[int], Any], numbers: Sequence[int]) -> list[Any]:
        def report() -> None:
            done, total = sum(self.counts), self.form.layout.size
            self._context.report("searching on disk", len(self.counts), done, total)

        return self._run(task, numbers, report)

    def entries(self) -> Iterator[Buffer]:
        """The table's payload, a shard at a time."""
        for shard, depth in enumerate(self._depths):
            file = None if depth == NO_FILE else shards.verified(self._job, shard, depth)
            recorder = shards.entries(self._job, shard, file, len(self.counts) - 1)
            yield recorder.entries.data[:-PADDING]
            self._context.report("writing the table", None, shard, len(self._depths))
        yield bytes(PADDING)
