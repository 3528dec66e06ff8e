"""The law of keys. docs/internals/checking.md says why a partial search raises no false alarm."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from permsearch.api import solve
from permsearch.comparing.results import exceeds
from permsearch.model.clock import clock
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Status
from permsearch.model.steps import require_hashable
from permsearch.testing.distances import Steps, children, explore, steps_on
from permsearch.testing.search_laws import solution_size
from permsearch.testing.trial import SEARCH_MEMORY, Broken, Skip, Trial


def keys_keep_distances(trial: Trial) -> None:
    """States with equal keys are all goals or all not, and are equally far from a goal."""
    puzzle, distances = trial.puzzle, trial.distances
    trial.deadline = clock() + trial.seconds  # later laws share the search for distances
    listed = _sharing_keys(puzzle, distances.seen)
    listed.sort(key=lambda states: min(distances.bounds.get(each, math.inf) for each in states))
    merged = _sharing_keys(puzzle, _met_by_a_search(trial))
    if not listed and not merged:
        raise Skip(f"no two of the {len(distances.seen):,} states found share a key")
    doubtful = 0

    def moves_correspond(states: list[Any]) -> None:
        nonlocal doubtful
        if not puzzle.why_not_backward and (pair := _unlike(states, keys_before)):
            raise _merged(trial, *pair, "the moves that lead to them do not correspond")
        if pair := _unlike(states, keys_after):
            doubtful += 1
            _searches_agree(trial, pair)

    def keys_before(state: Any) -> object:
        return {puzzle.key(parent) for _, parent in puzzle.predecessors(state)}

    def keys_after(state: Any) -> object:
        steps = () if puzzle.is_goal(state) else steps_on(puzzle, state)
        return {(puzzle.key(child), cost) for _, child, cost in steps}

    def show(states: list[Any]) -> str:
        return trial.show(states[0])

    trial.each(listed, partial(_bounds_agree, trial), show)
    trial.each(merged, moves_correspond, show)
    trial.finish()
    if doubtful:
        trial.remarks.append(
            f"beware: {doubtful:,} keys merge states whose moves do not correspond"
        )


def _sharing_keys(puzzle: Puzzle[Any], states: Iterable[Any]) -> list[list[Any]]:
    """The states that have each key, where there are several."""
    by_key = defaultdict(list)
    for state in states:
        require_hashable(key := puzzle.key(state), "key")
        by_key[key].append(state)
    return [group for group in by_key.values() if len(group) > 1]


def _met_by_a_search(trial: Trial) -> list[Any]:
    """The states that a search with the key meets. It expands only the first that has each key."""
    puzzle, expanded = trial.puzzle, set()

    def steps(state: Any) -> Steps:
        if (key := puzzle.key(state)) in expanded:
            return ()
        expanded.add(key)
        return children(puzzle, state)

    return explore(trial.distances.starts, steps, trial.max_states // 10, trial.halfway()).states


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
