"""Running kernels in short slices on plain threads, so that limits and Ctrl-C act in between."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from permsearch import jit

T = TypeVar("T")
#: Called between two pieces of work, to report progress. It may raise to stop the work.
Between = Callable[[], object]
#: Gives a task's result for each number, calling its last argument now and then.
Runner = Callable[[Callable[[int], Any], Sequence[int], Between], list[Any]]


def slices(count: int, length: int) -> list[range]:
    """`range(count)` in pieces of `length`."""
    return [range(first, min(first + length, count)) for first in range(0, count, length)]


def _nothing() -> None:
    return


def in_threads(
    work: Callable[[T], object], items: Iterable[T], threads: int, between: Between = _nothing
) -> None:
    """Call `work` on every item. The calling thread takes part, and calls `between` after each.

    Whatever is raised stops all threads after their current item. A kernel that `work` calls is
    loaded by the calling thread: see `jit.leave_to_caller`.
    """
    queue = list(items)[::-1]

    def drain(after: Between) -> None:
        try:
            while queue:
                try:
                    item = queue.pop()
                except IndexError:  # another thread took the last
                    return
                work(item)
                after()
        finally:
            queue.clear()

    if (count := min(threads, len(queue)) - 1) < 1:  # a deep search may come here for every level
        drain(between)
        return
    share: Future[None] = Future()

    def assist() -> None:
        jit.callers_share.set(share)
        drain(_nothing)

    helpers = []
    with ThreadPoolExecutor(count) as pool:
        try:
            with suppress(RuntimeError):  # with no room for a stack, fewer threads do the work
                for _ in range(count):
                    helpers.append(pool.submit(copy_context().run, assist))
            pool.shutdown(wait=False)  # so that a helper ends at once, and need not be woken
            drain(between)
            share.set_result(None)
        finally:
            queue.clear()
            share.cancel()  # if it failed, the helpers that wait for a kernel give up
    for helper in helpers:
        helper.result()


def run_in_threads(
    threads: int, task: Callable[[int], T], numbers: Sequence[int], between: Between = _nothing
) -> list[T]:
    """The `Runner` for one machine."""
    results: dict[int, T] = {}
    in_threads(lambda number: results.update({number: task(number)}), numbers, threads, between)
    return [results[number] for number in numbers]
