"""Locks between processes, which say who holds them.

The system frees the lock of a process that dies. But where the file system has no `flock`, as on
Lustre, a lock is a plain file, and outlives a process that was killed on another machine.
"""

import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import strftime

from filelock import FileLock, Timeout

POLL = 0.05  # seconds between two looks at the limits, while waiting for a lock


@contextmanager
def held(path: Path, while_waiting: Callable[[str], None]) -> Iterator[None]:
    """Hold the lock at `path`. Till then `while_waiting` is told who has it, and may raise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock, holder = FileLock(path), path.with_name(f"{path.name}.holder")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=POLL)
        except Timeout:
            while_waiting(f"{_name_in(holder)}. If that process has ended, delete {path}")
    try:
        with suppress(OSError):
            since = strftime("%Y-%m-%d %H:%M")
            holder.write_text(f"process {os.getpid()} on {platform.node()}, since {since}", "utf-8")
        yield
    finally:
        with suppress(OSError):
            holder.unlink()
        lock.release()


def _name_in(holder: Path) -> str:
    with suppress(OSError):
        return holder.read_text("utf-8", "replace")
    return "a process that did not leave its name"
