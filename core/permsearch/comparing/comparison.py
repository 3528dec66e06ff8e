"""Strategies side by side, on the same states and under the same limits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any, SupportsIndex

from attrs import evolve, fields_dict

from permsearch import api
from permsearch.comparing import isolation
from permsearch.comparing.entrants import Entrant, Heuristics, Strategies, choose_entrants
from permsearch.comparing.instances import Instance, audit, instance
from permsearch.comparing.isolation import Outcomes, PackedJob
from permsearch.comparing.job import DrawJob, SolveJob
from permsearch.comparing.results import Comparison, Row, Summary, plain_number
from permsearch.model.context import Context, Progress
from permsearch.model.errors import InputError, PermsearchError
from permsearch.model.limits import Limits, available_memory
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query
from permsearch.permutation.as_data import compilable
from permsearch.permutation.relabelling import searchable
from permsearch.solving.sending import pack

# The defaults, which let a comparison on a puzzle too large to solve end within minutes.
QUERY_TIME, BUILD_TIME, MEMORY = 5.0, 20.0, 1 << 30
RANDOM_STATES = 10  # enough for a mean, and under a minute for a strategy at the limit


def compare(
    puzzle: Puzzle[Any] | str | PathLike[str],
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
    puzzle's start and examples, and ten random states. `limits` hold for each query, and
    `build_time` takes the place of their time while tables are built. A limit or a crash is a row
    of the result.
    """
    if not isinstance(puzzle, Puzzle):
        puzzle = api.load(puzzle)
    if not isinstance(limits, Limits | None):
        raise InputError(f"the limits must be a Limits, such as Limits(time=5), not {limits!r}")
    if not isinstance(random, SupportsIndex | None) or (random is not None and random < 1):
        raise InputError(f"the number of random states must be at least 1, not {random!r}")
    compilable(puzzle, Context(limits, engine))  # refuses an engine that cannot serve the puzzle
    asked = limits or Limits()
    limits = evolve(
        asked,
        time=QUERY_TIME if asked.time is None else asked.time,
        memory=asked.memory or min(MEMORY, available_memory() // 2),
    )
    if build_time is None:
        build_time = BUILD_TIME if asked.time is None else asked.time
    build_limits = evolve(limits, time=build_time, nodes=None)
    entrants, skipped = choose_entrants(
        searchable(puzzle), strategies, heuristics, asked.time is not None
    )
    far = cluster is not None
    pack(puzzle, type(puzzle).__name__, far)  # refuses one that cannot be sent to another process

    context = Context(progress=progress)
    cases = [] if states is None else [instance(puzzle, each) for each in _listed(states)]
    draw = DrawJob(
        puzzle,
        RANDOM_STATES if random is None else random,
        seed,
        _listed(distance),
        Limits(time=max(build_time, BUILD_TIME), memory=max(limits.memory or 0, MEMORY)),
    )
    if random is not None or distance is not None:
        cases += _drawn(draw, context)
    elif states is None:
        cases = _default_states(draw, context)
    queries = [case.query for case in cases if not case.fault]
    if not queries:
        raise InputError(cases[0].fault if cases else "there are no states to compare on")

    jobs, runs, may_give_up = {}, {}, asked.time is None and asked.nodes is None
    for label, entrant in entrants.items():
        try:
            job = pack(SolveJob(puzzle, entrant, queries, engine), label, far)
            jobs[label] = PackedJob(job, len(queries), limits, build_limits, may_give_up)
        except InputError as error:
            runs[label] = Outcomes({}, [{"status": "error", "reason": str(error)}] * len(queries))
    runs |= _run_all(jobs, cluster, limits.threads, context)
    rows, summaries = _tabulate(entrants, runs, cases)
    return Comparison(puzzle.name, rows, summaries, skipped, limits, build_time)


def _listed(given: Any) -> list[Any]:
    """One value or many, as a list."""
    many = isinstance(given, Iterable) and not isinstance(given, str | Query)
    return list(given) if many else [given]


def _drawn(job: DrawJob, context: Context) -> list[Instance]:
    distances = [distance for distance in job.distances for _ in range(job.count)]
    return [
        instance(job.puzzle, text)._replace(distance=plain_number(distance))
        for text, distance in zip(isolation.draw(job, context), distances, strict=True)
    ]


def _default_states(job: DrawJob, context: Context) -> list[Instance]:
    """The puzzle's start and examples, then random states where they can be drawn."""
    puzzle = job.puzzle
    own = [*([] if puzzle.start is None else [Query(None)]), *puzzle.examples]
    examples = [case for each in own if not (case := instance(puzzle, each)).fault]
    try:
        return [*examples, *_drawn(job, context)]
    except PermsearchError as error:
        if not examples:
            raise type(error)(
                f"give some states to compare on: {puzzle.name} has no start or examples, and "
                f"drawing random states failed: {error}"
            ) from None
        used = "examples" if puzzle.start is None else "puzzle's own states"
        context.notice(f"using only the {used}; no random states: {error}")
        return examples


def _run_all(
    jobs: Mapping[str, PackedJob], cluster: Any, workers: int | None, context: Context
) -> dict[str, Outcomes]:
    """Run the jobs as tasks on a cluster, or else in turn, so that no strategy slows another."""
    if cluster is not None:
        from permsearch.solving.cluster import spread

        runs = spread(cluster, isolation.run_on_worker, jobs.values(), context.notice, workers)
        return dict(zip(jobs, runs, strict=True))
    total = sum(packed.queries for packed in jobs.values())

    def tick(name: str, earlier: int, done: int) -> None:
        context.report(f"running {name}", None, earlier + done, total)

    return {
        name: isolation.run(packed, partial(tick, name, number * packed.queries))
        for number, (name, packed) in enumerate(jobs.items())
    }


def _tabulate(
    entrants: Mapping[str, Entrant], runs: Mapping[str, Outcomes], cases: Sequence[Instance]
) -> tuple[list[Row], dict[str, Summary]]:
    """The audited rows, strategy by strategy, and the summaries."""
    columns = [_rows(entrant, runs[label], cases) for label, entrant in entrants.items()]
    by_state = [audit(case.normalised, rows) for case, *rows in zip(cases, *columns, strict=True)]
    audited = dict(zip(entrants, zip(*by_state, strict=True), strict=True))
    summaries = {label: Summary.of(rows, runs[label].build) for label, rows in audited.items()}
    return [row for rows in audited.values() for row in rows], summaries


def _rows(entrant: Entrant, run: Outcomes, cases: Sequence[Instance]) -> list[Row]:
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
            "distance": case.distance,
        }
        rows.append(Row(instance=number, state=case.text, **values))
    return rows
