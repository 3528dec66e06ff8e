"""Strategies side by side, on the same states and under the same limits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from attrs import evolve, fields_dict

from permsearch import api
from permsearch.comparing import instances, isolation
from permsearch.comparing.audit import audit
from permsearch.comparing.entrants import Entrant, Heuristics, Strategies, choose_entrants
from permsearch.comparing.findings import Comparison
from permsearch.comparing.instances import Instance
from permsearch.comparing.isolation import Plan, Run
from permsearch.comparing.job import Draw, Job, pack
from permsearch.comparing.rows import Row, Summary
from permsearch.model.context import Context, Progress
from permsearch.model.errors import InputError
from permsearch.model.limits import Limits, available_memory
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query
from permsearch.permutation.as_data import compilable
from permsearch.permutation.relabelling import searchable

QUERY_TIME, BUILD_TIME, MEMORY = 5.0, 20.0, 1 << 30  # the default limits
RANDOM_STATES = 10


def compare(
    puzzle: Puzzle[Any] | str | Path,
    states: Iterable[Any] | Query | None = None,
    *,
    strategies: Strategies | None = None,
    heuristics: Heuristics | None = None,
    random: int | None = None,
    seed: int = 0,
    distance: int | Sequence[int] | None = None,
    engine: str = "auto",
    limits: Limits | None = None,
    build_time: float | None = None,
    progress: Callable[[Progress], None] | None = None,
    cluster: Any = None,
) -> Comparison:
    """Run every strategy that suits `puzzle`, or those named, each in a process of its own.

    One that takes a heuristic is run with each of `heuristics`, if any are given.

    They get `states`, then `random` states at each `distance`. Given neither, they get the
    puzzle's examples and ten random states. `limits` hold for each query, and `build_time` takes
    the place of their time while tables are built. A limit or a crash is a row of the result.
    """
    if not isinstance(puzzle, Puzzle):
        puzzle = api.load(puzzle)
    compilable(puzzle, Context(limits, engine))  # refuses an engine that cannot serve the puzzle
    asked = limits or Limits()
    limits = evolve(
        asked,
        time=QUERY_TIME if asked.time is None else asked.time,
        memory=asked.memory or min(MEMORY, available_memory() // 2),
    )
    if build_time is None:
        build_time = BUILD_TIME if asked.time is None else asked.time
    build_limits = evolve(limits, time=build_time)
    entrants, skipped = choose_entrants(
        searchable(puzzle), strategies, heuristics, asked.time is not None
    )
    pack(puzzle)  # refuses a puzzle that cannot be sent to another process

    states = [states] if isinstance(states, str | Query) else states
    given: list[Any] = [] if states is None else list(states)
    draw = Draw(
        puzzle,
        RANDOM_STATES if random is None else random,
        seed,
        distance if isinstance(distance, Sequence) else [distance],
        Limits(time=max(build_time, BUILD_TIME), memory=max(limits.memory or 0, MEMORY)),
    )
    if random is not None or distance is not None:
        given += instances.drawn(draw, progress)
    elif states is None:
        given = instances.default(draw, progress)
    cases = [instances.instance(puzzle, each) for each in given]
    queries = [case.query for case in cases if not case.fault]
    if not queries:
        raise InputError(cases[0].fault if cases else "there are no states to compare on")

    plans, runs = {}, {}
    for label, entrant in entrants.items():
        try:
            job = pack(Job(puzzle, entrant, queries, engine))
            plans[label] = Plan(job, len(queries), limits, build_limits, asked.time is None)
        except InputError as error:
            runs[label] = Run({}, [{"status": "error", "reason": str(error)}] * len(queries))
    runs |= _run_all(plans, cluster, Context(limits, progress=progress))
    rows, summaries = _tabulate(entrants, runs, cases)
    return Comparison(puzzle.name, rows, summaries, skipped, limits, build_time)


def _run_all(plans: Mapping[str, Plan], cluster: Any, context: Context) -> dict[str, Run]:
    """Run the plans as tasks on a cluster, or else in turn, so that no strategy slows another."""
    if cluster is not None:
        from permsearch.solving.cluster import spread

        runs = spread(
            cluster, isolation.run_on_worker, plans.values(), context.notice, context.threads
        )
        return dict(zip(plans, runs, strict=True))
    progress = context.progress
    started = reported = monotonic()
    total = sum(plan.queries for plan in plans.values())

    def tick(name: str, earlier: int, done: int) -> None:
        nonlocal reported
        if progress and (now := monotonic()) - reported >= 0.25:
            reported = now
            progress(Progress(f"running {name}", None, earlier + done, total, now - started))

    return {
        name: isolation.run(plan, partial(tick, name, number * plan.queries))
        for number, (name, plan) in enumerate(plans.items())
    }


def _tabulate(
    entrants: Mapping[str, Entrant], runs: Mapping[str, Run], cases: Sequence[Instance]
) -> tuple[list[Row], dict[str, Summary]]:
    """The audited rows, strategy by strategy, and the summaries."""
    columns = [_rows(entrant, runs[label], cases) for label, entrant in entrants.items()]
    by_state = [
        audit(case.puzzle, case.start, rows) for case, *rows in zip(cases, *columns, strict=True)
    ]
    audited = dict(zip(entrants, zip(*by_state, strict=True), strict=True))
    summaries = {
        label: Summary.of(
            rows, runs[label].build.get("engine"), runs[label].build.get("peak_memory")
        )
        for label, rows in audited.items()
    }
    return [row for rows in audited.values() for row in rows], summaries


def _rows(entrant: Entrant, run: Run, cases: Sequence[Instance]) -> list[Row]:
    totals = {
        key: round(sum(event.get(key, 0.0) for event in (run.build, *run.answers)), 7)
        for key in ("build_seconds", "compile_seconds")
    }
    answers, rows = iter(run.answers), []
    for number, case in enumerate(cases, 1):
        answer = {"status": "invalid", "reason": case.fault} if case.fault else next(answers)
        values: dict[str, Any] = {
            **{key: value for key, value in answer.items() if key in fields_dict(Row)},
            **totals,
            "moves": tuple(answer.get("moves", ())),
            "strategy": entrant.strategy_name,
            "label": entrant.label,
            "heuristic": entrant.heuristic_name or answer.get("heuristic"),
            "num_wildcards": case.query.wrong,
        }
        rows.append(Row(instance=number, state=case.text, **values))
    return rows
