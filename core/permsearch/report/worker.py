"""The process that runs one strategy: `python -m permsearch.report.worker FOLDER FIRST PARENT`.

It reads its job from the folder, and appends a line of JSON to a file there for each event:
`loading` as code starts or stops loading, then `ready`, `built`, and `answer` for each query,
with `again` before a second try. A file rather than a pipe, so that nothing a strategy prints
can be taken for an event.
"""

import json
import os
import pickle
import shutil
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

import psutil

from permsearch.model.context import Context
from permsearch.model.errors import LimitError, PermsearchError
from permsearch.report.gauges import Loading, peak_memory
from permsearch.report.job import EVENTS, JOB, Event, Job

_TRIES = 4
_NOTICEABLE = 0.1  # of the time limit


def _failure(error: BaseException) -> Event:
    if isinstance(error, LimitError):
        return {"status": "limit", "reason": str(error)}
    if isinstance(error, MemoryError):
        return {"status": "limit", "reason": "ran out of memory"}
    if isinstance(error, PermsearchError):
        return {"status": "error", "reason": str(error)}
    frame = traceback.extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    return {"status": "error", "reason": f"{what} ({Path(frame.filename).name}:{frame.lineno})"}


def _measure(
    loading: Loading, again: Callable[[], None], step: Callable[[], Event], limit: float | None
) -> Event:
    """Run `step`, and run it again if it was compiling that used up its time."""
    at_first = loading.seconds
    for _ in range(_TRIES):
        started, loaded = perf_counter(), loading.seconds
        try:
            event = step()
        except (Exception, SystemExit) as error:
            event = _failure(error)
        elapsed, paused = perf_counter() - started, loading.seconds - loaded
        timed_out = event.get("status") == "limit" and limit is not None and elapsed >= limit
        if not timed_out or paused < _NOTICEABLE * elapsed:
            break
        again()
    return event | {
        "seconds": round(max(elapsed - paused, 0.0), 7),
        "compile_seconds": loading.seconds - at_first,
        "peak_memory": peak_memory(),
    }


def _build(job: Job) -> Event:
    context = Context(job.build_limits, job.engine)
    job.strategy.prepare(job.puzzle, context)
    return {"engine": context.engine_used}


def _answer(job: Job, number: int) -> Event:
    from permsearch.api import solve

    query = job.queries[number]
    result = solve(
        job.puzzle,
        query.start,
        goal=query.goal,
        strategy=job.strategy,
        engine=job.engine,
        limits=job.limits,
    )
    counts = {"expanded": int(result.expanded), "generated": int(result.generated)}
    bound = None if result.lower_bound is None else int(result.lower_bound)
    claims = {"optimal": bool(result.optimal), "lower_bound": bound}
    return result.as_dict() | counts | claims | {"moves": list(map(str, result.moves))}


def _open(folder: Path) -> Job:
    """The job, with what its puzzle derives on first use done: that is no strategy's work."""
    import permsearch.api  # noqa: F401

    job: Job = pickle.loads((folder / JOB).read_bytes())
    with suppress(Exception):  # the query itself will report it
        start = job.puzzle.state(job.queries[0].start)
        job.puzzle.successors(start)
        job.puzzle.is_goal(start)
        job.puzzle.solvability(start)
    return job


def _follow(parent: int, folder: Path) -> None:
    """Do not outlive a parent that was killed before it could stop us."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            sleep(0.5)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(folder: Path, first: int, parent: int) -> None:
    """Build, then answer the queries from number `first` on."""
    threading.Thread(target=_follow, args=(parent, folder), daemon=True).start()
    with (folder / EVENTS).open("ab", buffering=0) as file:

        def send(kind: str, event: Any) -> None:
            file.write(json.dumps([kind, event], default=str).encode() + b"\n")

        loading = Loading(lambda active, overhead: send("loading", [active, overhead]))
        loading.watch()
        loading.start()
        try:
            job = _open(folder)
        except Exception as error:
            return send("ready", _failure(error))
        loading.end()
        send("ready", {})
        measure = partial(_measure, loading, partial(send, "again", None))
        send("built", measure(partial(_build, job), job.build_limits.time))
        for number in range(first, len(job.queries)):
            send("answer", measure(partial(_answer, job, number), job.limits.time))
    return None


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
