"""The law of keys. docs/internals/checking.md says why a partial search raises no false alarm."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from permsearch.api import solve
from permsearch.comparing.results import exceeds
from permsearch.model.limits import Limits
from permsearch.model.result import Status
from permsearch.model.steps import require_hashable
from permsearch.testing.distances import steps_on
from permsearch.testing.search_laws import solution_size
from permsearch.testing.trial import SEARCH_MEMORY, Broken, Skip, Trial


def keys_keep_distances(trial: Trial) -> None:
    """States with equal keys are all goals or all not, and are equally far from a goal."""
    puzzle, distances = trial.puzzle, trial.distances
    merged = defaultdict(list)
    for state in distances.seen:
        require_hashable(key := puzzle.key(state), "key")
        merged[key].append(state)
    groups = [states for states in merged.values() if len(states) > 1]
    if not groups:
        raise Skip(f"no two of the {len(distances.seen):,} states found share a key")
    groups.sort(key=lambda states: min(distances.bounds.get(each, math.inf) for each in states))
    doubtful: list[tuple[Any, Any]] = []

    def test(states: list[Any]) -> None:
        _bounds_agree(trial, states)
        if not puzzle.why_not_backward and (pair := _unlike(states, keys_before)):
            raise _merged(trial, *pair, "the moves that lead to them do not correspond")
        if pair := _unlike(states, keys_after):
            doubtful.append(pair)

    def keys_before(state: Any) -> object:
        return {puzzle.key(parent) for _, parent in puzzle.predecessors(state)}

    def keys_after(state: Any) -> object:
        steps = () if puzzle.is_goal(state) else steps_on(puzzle, state)
        return {(puzzle.key(child), cost) for _, child, cost in steps}

    trial.each(groups, test, lambda states: trial.show(states[0]))
    trial.each(doubtful, partial(_searches_agree, trial), lambda pair: trial.show(pair[0]))
    trial.remarks.append(f"{len(groups):,} keys are shared among {len(distances.seen):,} states")
    if doubtful:
        trial.remarks.append(
            f"beware: {len(doubtful):,} merge states whose moves do not correspond"
        )


def _unlike(states: list[Any], trait: Callable[[Any], object]) -> tuple[Any, Any] | None:
    """The first of `states` and another that differs from it in `trait`, if any does."""
    first = trait(states[0])
    return next(((states[0], other) for other in states[1:] if trait(other) != first), None)


def _merged(trial: Trial, first: Any, second: Any, fault: str) -> Broken:
    return Broken(f"{trial.show(first)} and {trial.show(second)} have the same key, but {fault}")


def _bounds_agree(trial: Trial, states: list[Any]) -> None:
    """None of these states is proven to be farther from a goal than another."""
    is_goal, distances = trial.puzzle.is_goal, trial.distances
    near = min(states, key=lambda each: (distances.bounds.get(each, math.inf), not is_goal(each)))
    far = max(states, key=lambda each: (distances.least.get(each, math.inf), not is_goal(each)))
    most, least = distances.bounds.get(near, math.inf), distances.least.get(far, math.inf)
    if is_goal(near) and not is_goal(far):
        raise _merged(trial, near, far, "only the first is a goal")
    if exceeds(least, most):
        raise _merged(trial, near, far, _gap(trial, most, least))


def _searches_agree(trial: Trial, pair: tuple[Any, Any]) -> None:
    """Under a right key, searches that use it find the same cost from both states."""
    limits, found = Limits(time=trial.seconds / 4, memory=SEARCH_MEMORY), []
    for state in pair:
        result = solve(trial.puzzle, state, strategy="dijkstra", engine="python", limits=limits)
        if result.status is Status.LIMIT:
            return
        found.append((math.inf if result.cost is None else result.cost, state))
    (most, near), (least, far) = sorted(found, key=lambda each: each[0])
    if exceeds(least, most):
        raise _merged(trial, near, far, f"by searches with that key {_gap(trial, most, least)}")


def _gap(trial: Trial, most: float, least: float) -> str:
    second = "has no solution"
    if least < math.inf:
        second = f"needs at least {solution_size(trial, least)}"
    return f"the first is solved in {solution_size(trial, most)}, and the second {second}"
