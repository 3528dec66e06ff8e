"""The law that holds the strategies, on both engines, to real distances."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar
from unittest.mock import patch

from hypothesis import strategies as st

from permsearch import jit
from permsearch.api import census, solve
from permsearch.comparing.results import exceeds
from permsearch.model.clock import clock, load_times
from permsearch.model.costs import has_costs
from permsearch.model.errors import InputError, LimitError, PermsearchError, raised
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data, over_arrays
from permsearch.permutation.relabelling import searchable
from permsearch.registry.loader import current
from permsearch.search.base import why_unsuited
from permsearch.testing import draws
from permsearch.testing.search_laws import solution_size
from permsearch.testing.trial import SEARCH_MEMORY, Broken, Skip, Trial, shown

T = TypeVar("T")

_SHALLOW = 8  # depths that are tried first, since a deep state may get a strategy dropped


class _Testee(NamedTuple):
    """A strategy on an engine."""

    name: str
    engine: str

    def __str__(self) -> str:
        return self.name if self.engine == "python" else f"{self.name} (compiled)"


class _Testees:
    """Every strategy on every engine that runs it. One that meets a limit is dropped."""

    def __init__(self, trial: Trial) -> None:
        self._trial, self._strategies = trial, dict(_strategies(trial))
        self.running = [_Testee(name, "python") for name in self._strategies]
        if _compiles(trial.puzzle):
            self.running += [_Testee(name, "compiled") for name in self._strategies]
        # Each may run into its limit once, and there is still time left. The compiled engine
        # gets few starts, and needs longer to set up.
        self._seconds = {
            "python": trial.seconds / (2 * max(len(self._strategies), 1)),
            "compiled": trial.seconds / 8,
        }
        self.answered: dict[_Testee, None] = {}
        self.dropped: list[_Testee] = []

    def check(self, engine: str, start: Any) -> None:
        """Hold the answers from `start` on one engine to real distances."""
        testees = [each for each in self.running if each.engine == engine]
        results = {testee: self._answer(testee, start) for testee in testees}
        for testee, result in results.items():
            if result.status is Status.LIMIT:
                self.dropped.append(testee)
                self.running.remove(testee)
            elif engine in ("python", result.engine) or not result.expanded:  # or it fell back
                self.answered[testee] = None
        _compare(self._trial, start, results)

    def _answer(self, testee: _Testee, start: Any) -> Result:
        trial, strategy = self._trial, self._strategies[testee.name]
        limits = Limits(time=self._seconds[testee.engine], memory=SEARCH_MEMORY, threads=1)
        run = partial(solve, strategy=strategy, engine=testee.engine, limits=limits)
        try:
            return _retried_after_loading(
                lambda: run(trial.puzzle, start), lambda result: result.status is Status.LIMIT
            )
        except Exception as error:
            if why_unsuited(strategy, trial.puzzle):  # it has only now met a move with a cost
                return Result(status=Status.LIMIT)
            raise Broken(f"{testee} from {trial.show(start)}: {raised(error)}") from error


def _compiles(puzzle: Puzzle[Any]) -> bool:
    return bool(as_data(puzzle) or over_arrays(puzzle))


def _retried_after_loading(run: Callable[[], T], stopped: Callable[[T], bool]) -> T:
    """The outcome of `run`. It is run again if it `stopped` at a limit and had to load a kernel."""
    while True:
        loaded = len(load_times)
        outcome = run()
        if not stopped(outcome) or loaded == len(load_times):
            return outcome


def strategies_agree(trial: Trial) -> None:
    """On either engine, every strategy's solution replays, and is the shortest where it says so."""
    puzzle, distances, testees = trial.puzzle, trial.distances, _Testees(trial)
    if not testees.running:
        raise Skip("no strategy suits the puzzle")
    on_python, on_compiled = (partial(testees.check, each) for each in ("python", "compiled"))
    # The nearest states of a large puzzle, and any states of a small one.
    most = None if distances.complete else trial.max_states // 50 + 1
    near = list(islice(distances.bounds, most))
    layers = list({distances.bounds[state]: state for state in near}.values())
    shallow, deepest = layers[:_SHALLOW], layers[_SHALLOW:][-1:]
    unsolvable = list(islice(filter(distances.unsolvable, trial.known), 3))
    starts = st.sampled_from(near or trial.known) if near or trial.known else st.nothing()
    if distances.complete and as_data(puzzle):
        starts |= draws.states(puzzle)
    # Tables of a puzzle that may be faulty must not reach the user's store.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as store,
        patch.dict(os.environ, PERMSEARCH_CACHE=store),
    ):
        if _compiles(puzzle):
            started = clock()
            jit.load()
            trial.deadline += clock() - started
            _levels_agree(trial)
            trial.each([*shallow[-1:], *unsolvable[:1]], on_compiled)
            trial.deadline = clock() + trial.seconds  # each engine has the law's time
        trial.each([*shallow, *unsolvable], on_python)
        trial.some(starts, on_python, examples=trial.examples // 5 + 1)
        trial.each(deepest, on_python)
        trial.finish()
    if not testees.answered and testees.dropped:
        raise Skip("every strategy stopped at a limit")
    trial.remarks[:0] = _listed(list(testees.answered), "")
    trial.remarks += _listed(testees.dropped, " stopped at a limit")


def _listed(testees: list[_Testee], what: str) -> Iterator[str]:
    for engine, prefix in ("python", ""), ("compiled", "compiled: "):
        if names := [each.name for each in testees if each.engine == engine]:
            yield f"{prefix}{' '.join(names)}{what}"


def _levels_agree(trial: Trial) -> None:
    """The compiled engine counts as many states at each distance as brute force does."""
    puzzle, distances = trial.puzzle, trial.distances
    if puzzle.why_not_backward or has_costs(puzzle) or searchable(puzzle) is not puzzle:
        return
    levels = list(Counter(distances.bounds.values()).values())
    if not (levels := levels if distances.complete else levels[:-1]):
        return
    limits = Limits(time=trial.seconds / 4, memory=SEARCH_MEMORY, threads=1, depth=len(levels) - 1)
    try:
        counts = _retried_after_loading(
            lambda: list(census(puzzle, engine="compiled", limits=limits).counts),
            lambda counts: len(counts) < len(levels),
        )
    except LimitError:
        return
    for depth, (counted, real) in enumerate(zip(counts, levels, strict=False)):
        if counted != real:
            raise Broken(
                f"the compiled engine counts {counted:,} states at distance {depth}, and a plain "
                f"search finds {real:,}"
            )
    if counts:
        trial.extra_remarks.append(f"the compiled census agrees to depth {len(counts) - 1}")


def _strategies(trial: Trial) -> Iterator[tuple[str, Strategy]]:
    chosen = dict(trial.strategies)
    for name in () if "strategies" in trial.options else current().names("strategies"):
        try:
            chosen[name] = current().strategy(name)
        except PermsearchError as error:  # another plugin's fault, or it needs parameters
            trial.remarks.append(f"not run: {error}")
    unsuited = defaultdict(list)
    for name, strategy in chosen.items():
        if reason := why_unsuited(strategy, trial.puzzle):
            unsuited[reason.removeprefix(name).strip()].append(name)
        else:
            yield name, strategy
    trial.remarks += [f"not run: {' '.join(names)} ({why})" for why, names in unsuited.items()]


def _compare(trial: Trial, start: Any, results: dict[_Testee, Result]) -> None:
    """Hold each claim to the cheapest solution that anyone has shown."""
    costs = {}
    for testee, result in results.items():
        if result.status is Status.SOLVED:
            if not _solves(trial.puzzle, start, result):
                moves = shown(" ".join(result.moves)) or "no moves"
                raise Broken(
                    f"{testee} gave {moves} for {trial.show(start)}, which does not solve it"
                )
            costs[testee] = result.cost or 0
    cheapest = min([trial.distances.bounds.get(start, math.inf), *costs.values()])
    for testee, result in results.items():
        if result.status is Status.UNSOLVABLE:
            least, claim = math.inf, "is unsolvable"
        else:
            least = costs[testee] if result.optimal else result.lower_bound or 0
            claim = f"needs {solution_size(trial, least)}"
        if exceeds(least, cheapest):
            raise Broken(
                f"{testee} says that {trial.show(start)} {claim}, but it is solved in {cheapest}"
            )


def _solves(puzzle: Puzzle[Any], start: Any, result: Result) -> bool:
    """Whether the moves, as they were written for the user, lead to a goal."""
    try:
        return puzzle.is_goal(puzzle.play(result.moves, start))
    except InputError:
        return False
