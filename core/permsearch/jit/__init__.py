"""How Numba is run: compiler options, the cache of machine code, intrinsics and threads.

Read `options.py` first. Each kernel lies beside its driver, as `NAME_kernel.py`. Numba is slow to
load, so a driver is imported where it is first needed, and calls its kernels inside `running`.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from permsearch.model.clock import load_times as load_times
from permsearch.model.context import Context
from permsearch.model.limits import require_address_space as require_address_space

if TYPE_CHECKING:
    from concurrent.futures import Future

# Bytes of address space. Short of it, NumPy's BLAS and LLVM end the process instead of raising.
ROOM_TO_IMPORT, ROOM_TO_LOAD, ROOM_TO_COMPILE = 290 << 20, 40 << 20, 120 << 20
WRITABLE_TO_IMPORT = 100 << 20  # `ulimit -d` counts only these: 60 MiB of the 260 that are mapped

#: Called just before a kernel is compiled rather than read from the disk cache.
on_compile: ContextVar[Callable[[], None] | None] = ContextVar("on_compile", default=None)
#: In a helper thread of `in_threads`: the calling thread's own share of the work.
callers_share: ContextVar["Future[None] | None"] = ContextVar("callers_share", default=None)
_announced = Event()  # that this process is compiling


def loaded() -> bool:
    """Whether the cost of importing Numba has been paid."""
    return "permsearch.jit.options" in sys.modules


def load() -> None:
    """Import Numba, or say why the compiled engine cannot run."""
    if "numba" not in sys.modules:
        require_address_space(ROOM_TO_IMPORT, "the compiled engine", WRITABLE_TO_IMPORT)
    import_module(f"{__name__}.options")


@contextmanager
def loading() -> Iterator[None]:
    """Surrounds the loading or compiling of each kernel, and adds its time to `load_times`."""
    began = monotonic()
    yield
    load_times.append(monotonic() - began)


def leave_to_caller(is_loaded: Callable[[], bool]) -> None:
    """In a helper thread, wait until the calling thread has loaded a kernel or ended its share.

    Ctrl-C reaches only the main thread, and could not stop a helper that was compiling.
    """
    while (share := callers_share.get()) and not is_loaded():
        with suppress(TimeoutError):
            share.result(timeout=0.002)  # less than any kernel takes to load
            break


@contextmanager
def running(context: Context) -> Iterator[None]:
    """Mark the work inside as the compiled engine's, and say so once if it has to compile."""

    def announce() -> None:
        if context.progress and not _announced.is_set():
            _announced.set()
            context.notice("compiling for this machine: it takes some seconds, the first time only")

    load()
    context.engine_used = "compiled"
    outer = on_compile.set(announce)
    try:
        yield
    finally:
        on_compile.reset(outer)


def warm_up() -> None:
    """Load or compile every search kernel now, so that no later timing includes it."""
    load()
    root = Path(__file__).parents[1]
    for file in root.rglob("*_kernel.py"):
        import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
    for kernel in sys.modules[f"{__name__}.options"].Typed.instances:
        kernel.load()
