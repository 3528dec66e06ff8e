"""The work folder of a sharded search: its lock, its checkpoint, and its room on the disk."""

import os
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from permsearch.jit.threads import Between, in_threads
from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError
from permsearch.model.limits import format_size
from permsearch.tables.store import files
from permsearch.tables.store.files import DamagedFileError, NewerFileError, StoredFile
from permsearch.tables.store.locks import held

CHECKPOINT = "permsearch.checkpoint"
_OURS = re.compile(r"permsearch(-\d+-\d+\.shard|\.checkpoint)(\.[0-9a-f]{8}\.part)?")


class WorkFolder:
    """A folder that may hold the user's files too: only those that match `_OURS` are touched."""

    def __init__(self, path: Path, threads: int) -> None:
        self.path, self._threads = path.resolve(), threads

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder, or refuse if another search does."""

        def refuse(holder: str) -> None:
            raise InputError(f"the work folder {self.path} is in use by another search: {holder}")

        with ExitStack() as stack:
            try:
                stack.enter_context(held(self.path / "permsearch.lock", refuse))
            except OSError as error:
                raise InputError(f"cannot work in {self.path}: {error.strerror}") from None
            yield

    @contextmanager
    def faults_as_limits(self) -> Iterator[None]:
        """Turn an `OSError`, as of a full disk, into a limit: the finished levels are kept."""
        try:
            yield
        except OSError as error:
            raise LimitError(
                f"cannot write {error.filename or self.path}: {error.strerror}. "
                "Run it again to resume"
            ) from None

    def checkpoint(self, key: str, jobs: Collection[str], context: Context) -> dict[str, Any]:
        """The last finished level, or else empty. It is refused unless it is of one of `jobs`."""
        try:
            header = StoredFile(self.path / CHECKPOINT).header
        except FileNotFoundError:
            return {}
        except NewerFileError as error:
            raise InputError(f"cannot resume from {self.path / CHECKPOINT}: {error}") from None
        except DamagedFileError as error:
            context.notice(f"starting again, since the checkpoint is damaged: {error}")
            return {}
        if header["fingerprint"] != key or header["job"] not in jobs:
            whose = "this puzzle" if header["fingerprint"] == key else "another puzzle"
            raise InputError(
                f"the work folder {self.path} holds an unfinished {header['job']} of {whose} "
                f"({header['name']}): finish that, or choose another folder"
            )
        return header

    def commit(
        self, header: dict[str, Any], levels: Sequence[Collection[Path]], between: Between
    ) -> None:
        """Make these `levels` the files to resume from, and only then delete any others.

        It waits only until the first is on the disk: if a power cut spoils the next, that is damage
        like any other. So the disk writes one level while the cores make the next.
        """
        for path in filter(Path.exists, levels[0]):
            between()
            files.sync(path)
        self._sync()
        files.write(self.path / CHECKPOINT, header, 0, [])
        self._sync()
        self.delete(keep={*chain(*levels), self.path / CHECKPOINT})

    def _sync(self) -> None:
        """Have the renames on the disk before anything relies on them, where the system allows."""
        with suppress(OSError):
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def _files(self) -> list[Path]:
        return [path for path in self.path.iterdir() if _OURS.fullmatch(path.name)]

    def delete(self, keep: Collection[Path] = ()) -> None:
        """Delete our files. The checkpoint goes first, so it never names a deleted shard."""
        remove = partial(Path.unlink, missing_ok=True)
        if self.path / CHECKPOINT not in keep:
            remove(self.path / CHECKPOINT)
        others = set(self._files()).difference(keep)
        in_threads(remove, others, self._threads)  # freeing a shard takes a while

    def room(self) -> int:
        """The bytes that our files may take."""
        return shutil.disk_usage(self.path).free + sum(p.stat().st_size for p in self._files())

    def require(self, size: int, context: Context) -> None:
        """Say how much of the disk the search needs, and refuse if it is not there."""
        free = self.room()
        need = f"the search needs up to {format_size(size)} of disk in {self.path}"
        if size > free:
            raise LimitError(f"{need}, and only {format_size(free)} is free")
        context.notice(need)
