"""What the process that runs one strategy measures of itself."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from time import perf_counter, process_time
from types import ModuleType
from typing import Any

import psutil

from permsearch.model.context import Context
from permsearch.model.limits import Limits


def peak_memory() -> int:
    """The most memory that this process has had resident, in bytes."""
    # On Linux, getrusage starts from the peak of the parent.
    with suppress(OSError, IndexError):
        return int(Path("/proc/self/status").read_bytes().split(b"VmHWM:")[1].split()[0]) << 10
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


class LoadingMeter:
    """The time and memory spent on importing and compiling code, which no search is charged for.

    Loading everything ahead would be simpler, but would change what is compared: the engine `auto`
    compiles far sooner once Numba is loaded, and every process would carry Numba's memory.
    `tell(is_loading, overhead)` is called whenever loading starts or ends, with the bytes that code
    has taken so far.
    """

    def __init__(self, tell: Callable[[bool, int], None]) -> None:
        self.seconds = self.cpu_seconds = 0.0
        self._tell = tell
        self._lock = threading.RLock()
        self._process = psutil.Process()
        self._overhead = self._resident = self._process.memory_info().rss
        self._depth, self._since, self._cpu_since = 0, 0.0, 0.0

    def watch(self) -> None:
        """Notice every import from now on, and Numba's compiler once that is imported."""
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def start(self) -> None:
        """Note that loading has begun. Calls may nest, and may come from several threads."""
        with self._lock:
            self._depth += 1
            if self._depth == 1:
                self._since, self._cpu_since = perf_counter(), process_time()
                self._resident = self._process.memory_info().rss
                self._tell(True, self._overhead)

    def end(self) -> None:
        """Note that the loading of one `start` has ended."""
        with self._lock:
            if self._depth == 1:
                self._overhead += max(self._process.memory_info().rss - self._resident, 0)
                self._tell(False, self._overhead)
                self.seconds += perf_counter() - self._since
                self.cpu_seconds += process_time() - self._cpu_since
            self._depth -= 1

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Python's import hook: find a module as usual, and time its loading."""
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader):  # one for each module
            timed = partial(self._load, spec.loader.exec_module)
            spec.loader.exec_module = timed  # type: ignore[method-assign]
        return spec

    def _load(self, execute: Callable[[ModuleType], None], module: ModuleType) -> None:
        self.start()
        try:
            execute(module)
            if module.__name__ == "numba":
                from permsearch.jit.clock import watch_compiler

                watch_compiler(self.start, self.end)
        finally:
            self.end()


class MeteredContext(Context):
    """A context whose clock stops while code loads, and that times the building of tables."""

    def __init__(
        self, loading: LoadingMeter, limits: Limits | None = None, engine: str = "auto"
    ) -> None:
        super().__init__(limits, engine)
        self.build_seconds = self.build_cpu_seconds = 0.0
        self._loading, self._loaded = loading, loading.seconds
        self._began, self._cpu_began = perf_counter(), process_time() - loading.cpu_seconds

    @property
    def loading_seconds(self) -> float:
        """The time spent loading code since this context was made."""
        return self._loading.seconds - self._loaded

    @property
    def seconds(self) -> float:
        return max(perf_counter() - self._began - self.loading_seconds, 0.0)

    @property
    def cpu_seconds(self) -> float:
        """The processor time of all threads since this context was made, but for loading code."""
        return max(process_time() - self._loading.cpu_seconds - self._cpu_began, 0.0)

    @contextmanager
    def _timing_a_build(self) -> Iterator[None]:
        """Count the time inside as building. It may nest."""
        before, started = self.build_seconds, self.seconds
        cpu_before, cpu_started = self.build_cpu_seconds, self.cpu_seconds
        try:
            yield
        finally:
            self.build_seconds = before + self.seconds - started
            self.build_cpu_seconds = cpu_before + self.cpu_seconds - cpu_started
