"""Dask's workers: the share of one that a task may use, and what becomes of them during a job."""

from collections.abc import Callable
from time import monotonic
from typing import Any

from attrs import evolve

from permsearch.model.errors import MemoryLimitError
from permsearch.model.limits import Limits, available_memory, format_size

_CODE = 256 << 20  # bytes that Python, Dask and Numba take
_LEAST_MEMORY = 16 << 20  # so that a task on a tiny worker can still answer easy queries
# In seconds.
_LOOK_EVERY = 1.0  # each look is a round trip to the scheduler
_SILENT = 30.0  # without a heartbeat, which is due every few seconds at most
_STUCK = 10.0  # with every worker paused and idle: time enough to collect garbage and resume


def task_limits(limits: Limits) -> Limits:
    """`limits`, within one task's share of the worker that is running it.

    A worker runs a task on each of its threads, and Dask pauses it at four fifths of its memory.
    """
    from distributed import get_worker

    worker = get_worker()
    whole = min(worker.memory_manager.memory_limit or available_memory(), available_memory())
    tasks = worker.state.nthreads
    most = max((whole * 3 // 4 - _CODE) // tasks, _LEAST_MEMORY)
    return evolve(limits, memory=min(limits.memory or whole // 2 // tasks, most), threads=1)


class Workers:
    """Follows a cluster's workers, and says when one is lost or stalls."""

    def __init__(self, client: Any, notice: Callable[[str], None]) -> None:
        #: How many tasks the cluster can run at once.
        self.threads = 0
        self._client, self._notice = client, notice
        self._said: set[str] = set()
        self._heartbeats: dict[str, tuple[float, float]] = {}  # the last, and when we first saw it
        self._next_look, self._last_working = 0.0, monotonic()
        self.check()

    def check(self) -> None:
        """Report what has changed, and raise if no worker will ever take another task."""
        if (now := monotonic()) < self._next_look:
            return
        self._next_look = now + _LOOK_EVERY
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        self.threads = sum(worker["nthreads"] for worker in workers.values())
        for address in self._heartbeats.keys() - workers.keys():
            del self._heartbeats[address]
            self._say(f"the worker at {address} is lost: its tasks will be run again")
        if not workers:
            self._say("the cluster has no workers yet: waiting for one to join")
        for address, worker in workers.items():
            self._check_one(address, worker, now)
        if not workers or not all(map(_paused_and_idle, workers.values())):
            self._last_working = now
        elif now - self._last_working > _STUCK:
            raise MemoryLimitError(
                "every worker has paused for lack of memory: give them a higher --memory-limit"
            )

    def _check_one(self, address: str, worker: dict[str, Any], now: float) -> None:
        heartbeat, seen = self._heartbeats.get(address, (None, now))
        if heartbeat != worker["last_seen"]:
            self._heartbeats[address] = worker["last_seen"], now
        elif now - seen > _SILENT:
            self._say(f"the worker at {address} has stalled: no word from it for {_SILENT:g} s")
        if worker["status"] == "paused":
            limit = format_size(worker["memory_limit"] or 0)
            self._say(f"the worker at {address} has paused, near its memory limit of {limit}")

    def _say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._notice(message)


def _paused_and_idle(worker: dict[str, Any]) -> bool:
    running = worker["metrics"].get("task_counts", {}).get("executing")
    return worker["status"] == "paused" and not running
