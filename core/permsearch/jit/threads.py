"""Running kernels in short slices on plain threads, so that limits and Ctrl-C act in between."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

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

    Whatever is raised stops all threads after their current item. Load the kernels first: Ctrl-C
    does not reach compiling in another thread.
    """
    queue = list(items)[::-1]
    faults: list[BaseException] = []

    def drain(after: Between) -> None:
        try:
            while not faults:
                try:
                    item = queue.pop()
                except IndexError:
                    return
                work(item)
                after()
        except BaseException as fault:
            faults.append(fault)

    helpers = [
        threading.Thread(target=drain, args=(_nothing,), daemon=True)
        for _ in range(min(threads, len(queue)) - 1)
    ]
    try:
        with suppress(RuntimeError):  # with no room for another stack, fewer threads do the work
            for helper in helpers:
                helper.start()
        drain(between)
    finally:
        queue.clear()
        for helper in filter(threading.Thread.is_alive, helpers):
            helper.join()
    if faults:
        raise faults[0]


def run_in_threads(
    threads: int, task: Callable[[int], T], numbers: Sequence[int], between: Between = _nothing
) -> list[T]:
    """The `Runner` for one machine."""
    results: dict[int, T] = {}
    in_threads(lambda number: results.update({number: task(number)}), numbers, threads, between)
    return [results[number] for number in numbers]
