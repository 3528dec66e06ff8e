"""A census or a table whose levels live on disk, and that goes on from the last finished one."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from permsearch import jit
from permsearch.jit.threads import Runner
from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.tables import building, choose_builder, levels
from permsearch.tables.bitmaps.sweep import goal_indices
from permsearch.tables.disk import shards
from permsearch.tables.disk.shard_plan import ShardPlan
from permsearch.tables.disk.shards import NO_FILE, Gain, ShardJob
from permsearch.tables.disk.workdir import WorkFolder
from permsearch.tables.levels import FARTHEST, Census, Levels
from permsearch.tables.reduced.reduced_layout import ReducedLayout
from permsearch.tables.store import cache, files
from permsearch.tables.store.cache import Contents
from permsearch.tables.store.encodings import PADDING, entry_bytes
from permsearch.tables.store.files import Buffer, DamagedFileError, StoredFile
from permsearch.tables.store.fingerprints import fingerprint, table_key

_MOST_DAMAGE = 2  # times that one level may turn out damaged, before the disk is given up


def census(puzzle: Puzzle[Any], folder: Path, run: Runner, context: Context) -> Census:
    """Count the states at each distance. Unless that is complete, `folder` keeps a checkpoint."""
    with _search(puzzle, folder, False, run, context) as search:
        found = levels.count(search, context.limits.depth)
        if found.complete:
            search.folder.delete()
        return found


def table(puzzle: Puzzle[Any], folder: Path, run: Runner, context: Context) -> Contents:
    """Build the table and stream it into the store, or into the work folder if that fails."""
    with _search(puzzle, folder, True, run, context) as search:
        depth = context.limits.depth
        if depth is not None and depth < len(search.counts) - 1:
            raise InputError(f"the search in {folder} has already gone past depth {depth}")
        while True:
            complete = levels.finish(search, depth)
            try:
                stored = _store(puzzle, search, complete, context)
                break
            except DamagedFileError as error:
                search.go_back(error)
        if complete:
            search.folder.delete()
        return stored


def _store(
    puzzle: Puzzle[Any], search: "_LevelsOnDisk", complete: bool, context: Context
) -> Contents:
    numbering, encoding = search.space.table_numbering, search.plan.form.encoding
    header = building.header(puzzle.name, search.counts, complete, encoding, numbering)
    appendix = numbering.appendix if isinstance(numbering, ReducedLayout) else b""
    key = table_key(puzzle, context.limits.depth, reduced=bool(appendix))
    size = entry_bytes(numbering.size, header["width"]) + PADDING + len(appendix)
    assert key
    try:
        path = cache.save(key, header, size, search.entries(appendix))
    except OSError as error:
        path = search.folder.path / f"{key}.table"
        context.notice(f"keeping the table in {path}: {cache.folder()}: {error.strerror}")
        files.write(path, header | {"fingerprint": key}, size, search.entries(appendix))
    return Contents(header, StoredFile(path))


@contextmanager
def _search(
    puzzle: Puzzle[Any], path: Path, table: bool, run: Runner, context: Context
) -> Iterator["_LevelsOnDisk"]:
    choose_builder.require_goals(puzzle)
    data = None if context.engine == "python" else as_data(puzzle)
    whole = data and choose_builder.dense(data)
    if not data or not whole or whole.layout.bits.size == 1:
        raise InputError(
            f"a work folder needs the compiled engine and a puzzle given as data whose states can "
            f"be ranked in blocks, and this search of {puzzle.name} is not one: leave out --workdir"
        )
    folder, key = WorkFolder(path, context.threads), fingerprint(data)
    job = "table" if table else "census"
    assert key
    with folder.locked(), jit.running(context), folder.faults_as_limits():
        jobs = [job, f"reduced {job}"] if context.limits.symmetry else [job]
        saved = folder.checkpoint(key, jobs, context)
        if saved:
            plan = ShardPlan.described(saved, data, table)
        else:
            plan = ShardPlan.chosen(whole, table, folder.room(), context)
        yield _LevelsOnDisk(plan, key, folder, saved, run, context)


class _Files(NamedTuple):
    """One finished level."""

    depths: list[int]  # for each shard, the depth in its file's name
    farthest: list[int]  # the indices of a few of its states


class _LevelsOnDisk(Levels):
    """Levels as files. Those of the level before the last are kept too, in case of damage."""

    def __init__(
        self,
        plan: ShardPlan,
        key: str,
        folder: WorkFolder,
        saved: dict[str, Any],
        run: Runner,
        context: Context,
    ) -> None:
        self.plan, self.folder, self._run, self._context = plan, folder, run, context
        self._keeps_previous = 3 * plan.level <= folder.room()
        folder.require((2 + self._keeps_previous) * plan.level, context)
        if not self._keeps_previous:
            context.notice("with no room for a third level, a damaged shard will cost all levels")
        context.require(plan.memory, "working on one shard")
        form, encoding = plan.form, plan.form.encoding if plan.table else None
        self._job = ShardJob(
            os.urandom(8).hex(), folder.path, key, form, plan.shard_blocks, encoding
        )
        self.counts = saved.get("counts", [])
        self._last = _Files(saved.get("depths", []), saved.get("farthest", []))
        self._previous = _Files(*saved["previous"]) if saved.get("previous") else None
        self._verified = False  # whether this run has written or checked the last level's files
        self._damaged = Counter[int]()
        if self.counts:
            context.notice(f"resuming from depth {len(self.counts) - 1}")
        self.space = self._job.load(context)  # here, where the limits and Ctrl-C can reach

    def advance(self) -> int:
        return self._accept(self._next_level())

    def has_more(self) -> bool:
        depth = len(self.counts)
        gains = self._next_level()
        if len(self.counts) < depth:  # a damaged shard sent it back
            self.counts.append(self._accept(gains))
            return not levels.finish(self, depth - 1)
        self._commit(self.counts, self._last, self._previous)  # which deletes the new files
        return any(gain.states for gain in gains.values())

    def farthest(self) -> list[Any]:
        return list(islice(self.space.states(self._last.farthest), FARTHEST))

    def go_back(self, damage: DamagedFileError) -> None:
        """Give up the last level, or all of them if the one before it is not kept."""
        depth = len(self.counts) - 1
        self._damaged[depth] += 1
        if self._damaged[depth] > _MOST_DAMAGE:
            raise LimitError(
                f"the files in {self.folder.path} are damaged again and again: {damage}"
            )
        if self._previous:
            self._context.notice(f"making depth {depth} again, since a shard is damaged: {damage}")
            self._last, self._previous, self._verified = self._previous, None, False
            self.counts.pop()
        else:
            self._context.notice(f"starting again, since a shard is damaged: {damage}")
            self._last = _Files([], [])
            self.counts.clear()

    def _next_level(self) -> dict[int, Gain]:
        """Write the next level's shards, and say what each gained. Nothing is committed yet."""
        with self.folder.faults_as_limits():
            while self.counts:
                try:
                    return self._pull()
                except DamagedFileError as error:
                    self.go_back(error)
            return self._seed()

    def _pull(self) -> dict[int, Gain]:
        job, depths = self._job, self._last.depths
        if not self._verified:
            self._verify()
        if sum(self.counts) == job.form.layout.size:
            return {}
        gains = self._each(partial(shards.advance, job, depths, len(self.counts)), job.shards)
        self._verify()
        return dict(enumerate(gains))

    def _seed(self) -> dict[int, Gain]:
        job, space = self._job, self.space
        self._last, self._verified = _Files([NO_FILE] * len(job.shards), []), True
        self._commit([], self._last, None)
        goals: dict[int, list[int]] = {}
        for index in space.own_indices(goal_indices(space.puzzle, space.layout, self._context)):
            goals.setdefault(int(index) // (space.capacity * job.shard_blocks), []).append(index)
        return {shard: shards.seed(job, shard, goals[shard]) for shard in sorted(goals)}

    def _accept(self, gains: dict[int, Gain]) -> int:
        """Commit a level unless it is empty, and return its count."""
        if count := sum(gain.states for gain in gains.values()):
            depths = [
                len(self.counts) if old != NO_FILE or gains.get(shard, Gain()).states else NO_FILE
                for shard, old in enumerate(self._last.depths)
            ]
            farthest = [index for gain in gains.values() for index in gain.first][:FARTHEST]
            last = _Files(depths, farthest)
            previous = self._last if self.counts and self._keeps_previous else None
            self._commit([*self.counts, count], last, previous)
            self._last, self._previous = last, previous
        return count

    def _commit(self, counts: list[int], last: _Files, previous: _Files | None) -> None:
        job = self._job
        header = {
            "kind": "checkpoint",
            "name": job.form.puzzle.name,
            "fingerprint": job.key,
            **self.plan.describe(),
            "counts": counts,
            **last._asdict(),
            "previous": previous,
        }
        kept = [previous, last] if previous else [last]
        paths = [[job.path(*shard) for shard in enumerate(level.depths)] for level in kept]
        with self.folder.faults_as_limits():
            self.folder.commit(header, paths, self._report)

    def _verify(self) -> None:
        job = self._job
        self._each(partial(shards.check, job, self._last.depths), job.shards[:: shards.CHECKED])
        self._verified = True

    def _report(self) -> None:
        done, total = sum(self.counts), self.plan.form.layout.size
        self._context.report("searching on disk", len(self.counts), done, total)

    def _each(self, task: Callable[[int], Any], numbers: Sequence[int]) -> list[Any]:
        results = self._run(partial(shards.or_damage, task), numbers, self._report)
        for result in results:
            if isinstance(result, DamagedFileError):
                raise result
        return results

    def entries(self, appendix: Buffer) -> Iterator[Buffer]:
        """The table's payload, a shard at a time."""
        depths = self._last.depths
        for shard, depth in enumerate(depths):
            file = shards.opened(self._job, shard, depth)
            recorder = shards.entries(self._job, shard, file, len(self.counts) - 1)
            yield recorder.entries.data[:-PADDING]
            self._context.report("writing the table", None, shard, len(depths))
        yield bytes(PADDING)
        yield appendix
