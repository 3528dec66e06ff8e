"""The process that runs one strategy: `python -m permsearch.comparing.worker FOLDER FIRST PARENT`.

It reads its job from the folder, and appends a line of JSON to a file there for each event:
`loading` as code starts or stops loading, then `ready`, `built`, and `answer` for each query.
A file rather than a pipe, so that nothing a strategy prints can be taken for an event.
"""

import io
import json
import os
import pickle
import shutil
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import sleep
from typing import Any

import psutil
from attrs import evolve

from permsearch import api
from permsearch.comparing.job import EVENTS, JOB, DrawJob, Event, SolveJob
from permsearch.comparing.meter import LoadingMeter, MeteredContext, peak_memory
from permsearch.comparing.results import plain_number
from permsearch.model.context import Context
from permsearch.model.errors import InputError, LimitError, PermsearchError, raised
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query, Result
from permsearch.solving.normalise import Normalised, normalise
from permsearch.solving.solver import Solver

_PREPARED_QUERIES = 32  # tables for the goals of later queries are built in mid-query


class _MeteredSolver(Solver):
    """A solver under a metered context, which leaves the replay to the parent process."""

    #: The solution in the names of the moves, before the puzzle rewrites it in its notation.
    move_names: tuple[str, ...] = ()

    def __init__(self, job: SolveJob, metered: MeteredContext) -> None:
        name, strategy, _, chosen = job.entrant
        super().__init__(job.puzzle, strategy, name, job.engine, metered.limits, heuristic=chosen)
        self.metered = metered

    def context(self, outer: Context | None = None, watcher: Any = None) -> Context:
        return super().context(self.metered, watcher)

    def _replayed(self, query: Normalised, result: Result) -> Result:
        """The parent replays every solution, and reports a wrong one beside the others."""
        self.move_names = result.moves
        return result


def _failure(error: BaseException) -> Event:
    if isinstance(error, LimitError):
        return {"status": "limit", "reason": str(error)}
    if isinstance(error, MemoryError):
        return {"status": "limit", "reason": "ran out of memory"}
    if isinstance(error, PermsearchError):
        return {"status": "error", "reason": str(error), "refused": isinstance(error, InputError)}
    return {"status": "error", "reason": raised(error)}


def _measure(step: Callable[[MeteredContext], Event], context: MeteredContext) -> Event:
    """Run `step`, and add the time and memory that it spent to its outcome."""
    try:
        event = step(context)
    except (Exception, SystemExit) as error:
        event = _failure(error)
    return event | {
        "seconds": round(context.seconds - context.build_seconds, 7),
        "cpu_seconds": round(max(context.cpu_seconds - context.build_cpu_seconds, 0), 7),
        "build_seconds": round(context.build_seconds, 7),
        "compile_seconds": context.loading_seconds,
        "peak_memory": peak_memory(),
    }


def _build(job: SolveJob, context: MeteredContext) -> Event:
    normalised = (
        normalise(job.puzzle, query.start, query.goal, query.wrong).puzzle
        for query in job.queries[:_PREPARED_QUERIES]
    )
    puzzles = {id(each): each for each in normalised}.values()
    solver = _MeteredSolver(job, context)
    inner = solver.context()
    with context._timing_a_build():
        for puzzle in puzzles:
            solver.prepare(puzzle, inner)
    return {"engine": inner.engine_used}


def _draw(job: DrawJob, _: MeteredContext) -> Event:
    states: list[str] = []
    limits = evolve(job.limits, time=None)  # the parent keeps time, and leaves compiling out
    for distance in job.distances:
        drawn = api.random_states(
            job.puzzle, job.count, seed=job.seed, distance=distance, limits=limits
        )
        states += (_text(job.puzzle, state) for state in drawn)
    return {"states": states}


def _text(puzzle: Puzzle[Any], state: Any) -> str:
    """A random state as the text in which it travels, which must not be read as another."""
    with suppress(InputError):
        if puzzle.state(text := puzzle.format(state)) == state:
            return text
    raise InputError(
        f"random states need a `parse` that reads what {puzzle.name}'s `format` writes"
    )


def _answer(job: SolveJob, query: Query, context: MeteredContext) -> Event:
    solver = _MeteredSolver(job, context)
    result = solver.solve(query.start, query.goal, query.wrong)
    # A plugin may count with NumPy's integers, which are not JSON.
    return result.as_dict() | {
        "moves": list(map(str, solver.move_names)),
        "cost": None,  # which the replay finds
        "optimal": bool(result.optimal),
        "lower_bound": plain_number(result.lower_bound),
        "expanded": int(result.expanded),
        "generated": int(result.generated),
    }


def _estimate(job: SolveJob, query: Query, context: MeteredContext) -> Event:
    """The heuristic's value at the start. The query has already built it."""
    normalised = normalise(job.puzzle, query.start, query.goal, query.wrong)
    heuristic = _MeteredSolver(job, context).context().heuristic(normalised.puzzle)
    return {"estimate": plain_number(heuristic(normalised.state))}


def _warm_up(job: SolveJob) -> None:
    """Have the puzzle derive what it does on first use, which is no strategy's work."""
    for query in job.queries[:_PREPARED_QUERIES]:
        with suppress(Exception):  # the query itself will report it
            normalised = normalise(job.puzzle, query.start, query.goal, query.wrong)
            normalised.puzzle.successors(normalised.state)
            normalised.puzzle.is_goal(normalised.state)
            normalised.verdict()


def _exit_with_parent(parent: int, folder: Path) -> None:
    """Do not outlive a parent that was killed before it could stop us."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            sleep(0.5)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(folder: Path, first: int, parent: int) -> None:
    """Build, then answer the queries from number `first` on."""
    threading.Thread(target=_exit_with_parent, args=(parent, folder), daemon=True).start()
    with (folder / EVENTS).open("ab", buffering=0) as file:

        def send(kind: str, event: Any) -> None:
            file.write(json.dumps([kind, event], default=str).encode() + b"\n")

        loading = LoadingMeter(lambda active, overhead: send("loading", [active, overhead]))
        loading.watch()
        loading.start()
        try:
            packed = io.BytesIO((folder / JOB).read_bytes())
            job = pickle.load(packed)
        except Exception as error:
            return send("ready", _failure(error))
        loading.end()
        if isinstance(job, DrawJob):
            return send("ready", _measure(partial(_draw, job), MeteredContext(loading)))
        limits, build_limits = pickle.load(packed)
        metered = partial(MeteredContext, loading, engine=job.engine)
        _warm_up(job)
        send("ready", {})
        send("built", _measure(partial(_build, job), metered(build_limits)))
        for query in job.queries[first:]:
            answer = _measure(partial(_answer, job, query), metered(limits))
            if job.entrant.heuristic and answer["status"] in ("solved", "limit"):
                found = _measure(partial(_estimate, job, query), metered(evolve(limits, time=1)))
                answer["estimate"] = found.get("estimate")
            send("answer", answer)
    return None


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
