"""Running a strategy in a process of its own, and stopping one that overruns its limits.

The process is a new interpreter. `multiprocessing` would run the caller's script again, or fork
a process that has threads, and cannot start from a Dask worker.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import count
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import psutil
from attrs import evolve, field, frozen

from permsearch.comparing.job import EVENTS, JOB, LOG, DrawJob, Event
from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError, PermsearchError
from permsearch.model.limits import Limits, available_memory, format_size
from permsearch.solving.sending import pack
from permsearch.solving.workers import task_limits

_POLL = 0.02  # seconds between looks at a worker, in which it can allocate only tens of MiB
_GRACE = 2.0  # seconds past a limit, in which a strategy may stop by itself
_SETUP_SECONDS = 60.0  # for the puzzle to analyse its moves, which no limit of the user's covers
_LONGEST_LOAD = 600.0  # seconds; compiling every kernel on a slow machine takes about a tenth
_COMPILER_MEMORY = 1 << 30  # allowed on top of the limit while code loads, for LLVM
# A process may pass its memory limit by a quarter and this much: searches only estimate their data.
_MEMORY_SLACK = 48 << 20
_MAX_FAILURES = 2  # in a row, before giving up: one may be just a hard state
_GAVE_UP = f"not tried after {_MAX_FAILURES} failures in a row (set a time limit to try them all)"


@frozen
class PackedJob:
    """A pickled `SolveJob`, with what the process that supervises it needs to know."""

    data: bytes = field(repr=False)
    queries: int
    limits: Limits
    build_limits: Limits
    may_give_up: bool


@frozen
class Outcomes:
    """How the build went, and an answer or a failure for each query."""

    build: Event
    answers: list[Event]


def run(packed: PackedJob, tick: Callable[[int], None] = lambda done: None) -> Outcomes:
    """Run the job. If a query kills its process, a new process takes the next query."""
    builds: list[Event] = []
    answers: list[Event] = []
    setup_limits = evolve(
        packed.limits,
        time=max(packed.limits.time or 0, _SETUP_SECONDS),
        memory=available_memory() // 2,
    )
    job = packed.data + pack((packed.limits, packed.build_limits), "the limits")

    def report() -> None:
        tick(len(answers))

    while len(answers) < packed.queries:
        with closing(_Process(job, len(answers), report)) as process:
            build = process.wait("ready", setup_limits)
            if "status" not in build:
                build = process.wait("built", packed.build_limits)
            builds.append(build)
            if "status" in build:
                reason = f"while building: {build['reason']}"
                untried = {"status": build["status"], "reason": reason}
                answers += [untried] * (packed.queries - len(answers))
            while len(answers) < packed.queries and not process.lost:
                answers.append(process.wait("answer", packed.limits))
                if _should_give_up(packed, answers):
                    untried = {"status": answers[-1]["status"], "reason": _GAVE_UP}
                    answers += [untried] * (packed.queries - len(answers))
    return Outcomes(builds[0], answers)


def run_on_worker(packed: PackedJob) -> Outcomes:
    """Run the job as a Dask task, within that task's share of the worker."""
    limits, build_limits = map(task_limits, (packed.limits, packed.build_limits))
    return run(evolve(packed, limits=limits, build_limits=build_limits))


def draw(job: DrawJob, context: Context) -> list[str]:
    """The text of the states that `job` asks for."""
    tick = partial(context.report, "drawing random states", None, 0)
    with closing(_Process(pack(job, "the puzzle"), 0, tick)) as process:
        event = process.wait("ready", job.limits)
    if "states" in event:
        return list(event["states"])
    if event["status"] == "limit":
        raise LimitError(f"while drawing random states: {event['reason']}")
    raise (InputError if event.get("refused") else PermsearchError)(event["reason"])


def _should_give_up(packed: PackedJob, answers: list[Event]) -> bool:
    """Whether the last answers all failed, other than by finishing a search to the depth limit."""
    depth = packed.limits.depth
    failures = sum(
        answer["status"] in ("limit", "error")
        and (depth is None or (answer.get("lower_bound") or 0) <= depth)
        for answer in answers[-_MAX_FAILURES:]
    )
    return packed.may_give_up and failures == _MAX_FAILURES


class _Process:
    """A worker with a private folder, which also holds its empty table store."""

    def __init__(self, job: bytes, first: int, tick: Callable[[], None]) -> None:
        self.lost = False
        self._tick = tick
        self._loading, self._overhead = True, 0  # as `LoadingMeter` last told
        self._peak = 0
        self._partial = b""  # a line that the worker has not finished writing
        self._children: list[psutil.Process] = []
        self._polls = count()
        with ExitStack() as stack:
            temporary = tempfile.TemporaryDirectory(
                prefix="permsearch-", ignore_cleanup_errors=True
            )
            self._folder = folder = Path(stack.enter_context(temporary))
            (folder / JOB).write_bytes(job)
            (folder / EVENTS).touch()
            self._events = stack.enter_context((folder / EVENTS).open("rb"))
            arguments = [str(folder), str(first), str(os.getpid())]
            self._process = psutil.Popen(
                [sys.executable, "-P", "-m", "permsearch.comparing.worker", *arguments],
                env={
                    **os.environ,
                    "PERMSEARCH_CACHE": str(folder / "cache"),
                    "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
                },
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=stack.enter_context((folder / LOG).open("wb")),
            )
            stack.callback(self._kill)
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        """End the process and remove its folder."""
        self._cleanup.close()

    def wait(self, kind: str, limits: Limits) -> Event:
        """The next event of this `kind`, or a failure if the process dies or has to be killed."""
        working = loading = 0.0  # seconds
        last = monotonic()
        while True:
            ended = self._process.poll() is not None
            for found, event in self._read():
                if found == kind:
                    return dict(event)
                self._loading, self._overhead = event
            now = monotonic()
            if self._loading:
                loading += now - last
            else:
                working += now - last
            last = now
            failure = self._exit_failure() if ended else self._overrun(working, loading, limits)
            if failure:
                self.lost = True
                key = "seconds" if kind == "answer" else "build_seconds"
                return failure | {key: round(working, 7), "peak_memory": self._peak or None}
            self._tick()
            sleep(_POLL)

    def _read(self) -> Iterator[tuple[str, Any]]:
        while line := self._events.readline():
            self._partial += line
            if line.endswith(b"\n"):
                line, self._partial = self._partial, b""
                yield json.loads(line)

    def _overrun(self, working: float, loading: float, limits: Limits) -> Event | None:
        assert limits.time is not None and limits.memory is not None
        resident = self._resident()
        self._peak = max(self._peak, resident)
        allowed = self._overhead + limits.memory * 5 // 4 + _MEMORY_SLACK
        if resident > allowed + _COMPILER_MEMORY * self._loading:
            reason = f"killed for passing the memory limit of {format_size(limits.memory)}"
        elif working > limits.time * 1.1 + _GRACE:
            reason = f"killed for passing the time limit of {limits.time:g} s"
        elif loading > _LONGEST_LOAD:
            reason = f"killed after loading code for {_LONGEST_LOAD:g} s"
        else:
            return None
        return {"status": "limit", "reason": reason}

    def _resident(self) -> int:
        """The memory of the worker and any processes it started, which are slow to look for."""
        if next(self._polls) % 16 == 0:
            self._find_children()
        total = 0
        for process in (self._process, *self._children):
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _find_children(self) -> None:
        with suppress(psutil.Error):
            self._children = self._process.children(recursive=True)

    def _exit_failure(self) -> Event:
        code = self._process.returncode
        how = f"exit status {code}"
        with suppress(ValueError):
            how = f"signal {signal.Signals(-code).name}"
        with (self._folder / LOG).open("rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - 200, 0))
            last_line = log.read().decode(errors="replace").strip().splitlines()[-1:]
        reason = ": ".join([f"its process ended with {how}", *last_line])
        return {"status": "error", "reason": reason}

    def _kill(self) -> None:
        self._find_children()
        for process in (self._process, *self._children):
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
