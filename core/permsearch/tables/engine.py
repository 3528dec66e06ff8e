"""Running kernels from Python: in short slices, on threads, under a context's limits."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from permsearch import kernels
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.puzzle import PermutationPuzzle

T = TypeVar("T")
#: Gives a task's result for each number, calling its last argument now and then.
Runner = Callable[[Callable[[int], Any], Sequence[int], Callable[[], object]], list[Any]]


def compilable(puzzle: Puzzle[Any], context: Context) -> PermutationPuzzle | None:
    """The puzzle, if the compiled engine can serve it and has not been declined."""
    if isinstance(puzzle, PermutationPuzzle):
        return None if context.engine == "python" else puzzle
    if context.engine == "compiled":
        raise InputError(
            f"{puzzle.name} is written by hand, and the compiled engine serves only puzzles "
            "given as data: use the python engine"
        )
    return None


@contextmanager
def compiled(context: Context) -> Iterator[None]:
    """Mark the work inside as the compiled engine's, and say so once if it has to compile."""

    def announce() -> None:
        kernels.on_compile.set(None)
        context.notice("compiling for this machine: it takes some seconds, the first time only")

    context.engine_used = "compiled"
    outer = kernels.on_compile.set(announce)
    try:
        yield
    finally:
        kernels.on_compile.reset(outer)


def slices(count: int, length: int) -> list[range]:
    """`range(count)` in pieces of `length`."""
    return [range(first, min(first + length, count)) for first in range(0, count, length)]


def in_threads(
    work: Callable[[T], object], items: Iterable[T], threads: int, between: Callable[[], object]
) -> None:
    """Call `work` on every item. The calling thread takes part, and calls `between` after each.

    Whatever is raised stops all threads after their current item. Load the kernels first: Ctrl-C
    does not reach compiling in another thread.
    """
    queue = list(items)[::-1]
    faults: list[BaseException] = []

    def drain(after: Callable[[], object]) -> None:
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
        threading.Thread(target=drain, args=(lambda: None,), daemon=True)
        for _ in range(min(threads, len(queue)) - 1)
    ]
    try:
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
    threads: int, task: Callable[[int], T], numbers: Sequence[int], between: Callable[[], object]
) -> list[T]:
    """The `Runner` for one machine."""
    results: dict[int, T] = {}
    in_threads(lambda number: results.update({number: task(number)}), numbers, threads, between)
    return [results[number] for number in numbers]
