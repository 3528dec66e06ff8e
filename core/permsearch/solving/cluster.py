"""Running tasks on Dask workers. Scheduling, transport and retries are all Dask's."""

import os
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from attrs import evolve

from permsearch.jit.threads import Between, Runner, run_in_threads
from permsearch.model.context import Context
from permsearch.model.errors import InputError, PermsearchError, needs
from permsearch.model.limits import Limits, available_cores
from permsearch.model.result import Result
from permsearch.solving.sending import pack
from permsearch.solving.solver import Solver
from permsearch.solving.workers import Workers, task_limits

T = TypeVar("T")
R = TypeVar("R")
_PATIENCE = 10  # seconds for a scheduler to answer; a mistyped address should fail soon
_AHEAD = 4  # tasks queued for each thread, so that none idles while we wait for a slow one
_LARGEST_CHUNK = 256  # queries in a task: enough look-ups to outweigh Dask's cost per task
_solvers: dict[str, Solver] = {}  # on a worker: the batch that it last served
_own = threading.local()  # on a worker: each thread's copy of that solver


@contextmanager
def connected(cluster: Any, workers: int | None = None) -> Iterator[Any]:
    """A client for `cluster`: a `Client`, an address, or "local". Closes only what it opened."""
    with needs("cluster"):
        from distributed import Client
    with ExitStack() as stack:
        client = cluster
        if cluster == "local":
            from permsearch.solving.local_cluster import local_cluster

            with needs("cluster"):  # its key needs `cryptography`
                cluster = stack.enter_context(local_cluster(workers or available_cores()))
        if not isinstance(cluster, Client):
            try:
                client = Client(cluster, timeout=_PATIENCE, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {cluster}: {error}") from None
            stack.enter_context(client)
        with _explained(client):
            yield client


@contextmanager
def _explained(client: Any) -> Iterator[None]:
    """Turn Dask's errors into ours, so that a lost connection is not reported as a disk error."""
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise PermsearchError(f"a task kept killing its workers: {error.task}") from None
    except PermsearchError:
        raise
    except Exception as error:
        if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
            raise PermsearchError("the connection to the Dask scheduler was lost") from None
        raise


def _wait(futures: list[Any], *between: Between) -> None:
    """Wait in short spells, so that progress and limits go on.

    Dask's own `result(timeout=...)` can fail if the result arrives just as the time runs out.
    """
    for future in futures:
        if not future.done():
            finished = threading.Event()
            future.add_done_callback(lambda _, finished=finished: finished.set())
            while not future.done():
                finished.wait(0.2)
                for step in between:
                    step()
        if future.status == "error":
            future.result()


def _sent(task: Callable[..., R]) -> Callable[..., R]:
    """`task` with the user's own code, which Dask would expect each worker to import."""
    return partial(_unpacked, pack(task, "the work", far=True))


def _unpacked(task: bytes, *arguments: Any) -> Any:
    return pickle.loads(task)(*arguments)


@contextmanager
def runner(cluster: Any, context: Context) -> Iterator[Runner]:
    """A way to run shard tasks: on this process's threads, or on the cluster."""
    if cluster is None:
        yield partial(run_in_threads, context.threads)
        return
    with connected(cluster, context.limits.threads) as client:
        workers = Workers(client, context.notice)

        @_explained(client)
        def run(task: Callable[[int], R], items: Sequence[int], between: Between) -> list[R]:
            key = f"shard-{os.urandom(8).hex()}"
            futures = client.map(_sent(task), list(items), pure=False, key=key)
            try:
                _wait(futures, between, workers.check)
                results: list[R] = client.gather(futures)
                return results
            finally:
                for future in futures:
                    future.release()

        yield run


def spread(
    cluster: Any,
    function: Callable[[T], R],
    items: Iterable[T],
    notice: Callable[[str], None] = lambda _: None,
    local_workers: int | None = None,
) -> Iterator[R]:
    """`function` of each item, in order, keeping only a few tasks ahead of the reader."""
    with connected(cluster, local_workers) as client:
        workers, pending = Workers(client, notice), deque[Any]()
        key = f"batch-{os.urandom(8).hex()}"
        # Dask looks inside a task's arguments, so they travel inside the callable.
        futures = (
            client.submit(_sent(partial(function, item)), key=f"{key}-{n}")
            for n, item in enumerate(items)
        )

        def keep_busy() -> None:
            workers.check()  # more may have joined
            pending.extend(islice(futures, max(_AHEAD * max(2, workers.threads) - len(pending), 0)))

        keep_busy()
        while pending:
            _wait([pending[0]], keep_busy)
            yield pending.popleft().result()
            keep_busy()


def answer_on(cluster: Any, solver: Solver, queries: Iterable[Any]) -> Iterator[Result]:
    """`solver.answer` for each query, on the workers."""
    task = partial(_answer, os.urandom(8).hex(), evolve(solver, progress=None))
    context = solver.context()
    for results in spread(cluster, task, _chunks(iter(queries)), context.notice, context.threads):
        yield from results


def _chunks(queries: Iterator[Any]) -> Iterator[list[Any]]:
    """Small at first, to spread a few hard queries; then larger, for many easy ones."""
    sent = 0
    while chunk := list(islice(queries, min(1 + sent // 64, _LARGEST_CHUNK))):
        sent += len(chunk)
        yield chunk


def _answer(batch: str, sent: Solver, queries: list[Any]) -> list[Result]:
    """A worker keeps the batch's first puzzle, and so its tables. Each thread keeps a strategy."""
    if batch not in _solvers:
        _solvers.clear()
    shared = _solvers.setdefault(batch, sent)
    if getattr(_own, "batch", None) != batch:
        limits = task_limits(sent.limits or Limits())
        _own.batch, _own.solver = batch, evolve(sent, puzzle=shared.puzzle, limits=limits)
    return list(map(_own.solver.answer, queries))
