"""The laws that hold a puzzle's claims, and the strategies, to real distances."""

import math
import os
from collections.abc import Iterator
from itertools import islice
from numbers import Integral
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from hypothesis import strategies as st

from permsearch.api import solve
from permsearch.model.errors import PermsearchError, raised
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result, Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.registry.loader import current
from permsearch.testing import draws
from permsearch.testing.distances import children, parents
from permsearch.testing.rule_laws import on_states
from permsearch.testing.trial import Broken, Skip, Trial, require, shown

_LONGEST_SCRAMBLE = 60
_SHALLOW = 8  # depths tried in turn, before a deep state can put a strategy out of the running
_SEARCH_MEMORY = "256M"


def _moves(count: float) -> str:
    return f"{count} move{'s' * (count != 1)}"


def _scrambles(trial: Trial) -> st.SearchStrategy[tuple[Any, int]]:
    """States far behind a goal, each with the length of a solution."""
    puzzle = trial.puzzle
    goals = [state for state in trial.known if puzzle.is_goal(state)]
    if puzzle.why_not_backward or not goals:
        return st.nothing()

    def walk(state: Any, chosen: list[int]) -> tuple[Any, int]:
        for length, choice in enumerate(chosen):
            before = list(islice(parents(puzzle, state), choice + 1))
            if not before:
                return state, length
            state = before[choice % len(before)]
        return state, len(chosen)

    chosen = draws.choices(len(puzzle.moves) + 1, _LONGEST_SCRAMBLE)
    return st.builds(walk, st.sampled_from(goals), chosen)


def _on_solvable(trial: Trial, test: Any, most: int) -> None:
    """Try states that have a solution, each with its length."""

    def show(pair: tuple[Any, int]) -> str:
        return trial.show(pair[0])

    trial.each(islice(trial.distances.bounds.items(), most), test, show)
    trial.some(_scrambles(trial), test, show)


def heuristic_is_admissible(trial: Trial) -> None:
    """`heuristic` never exceeds the length of a solution."""
    if not trial.puzzle.has_heuristic:
        raise Skip("the puzzle has no heuristic of its own")

    def test(pair: tuple[Any, int]) -> None:
        state, length = pair
        estimate: Any = trial.puzzle.heuristic(state)
        require(
            isinstance(estimate, Integral) and int(estimate) >= 0,
            lambda: f"the heuristic of {trial.show(state)} is {estimate!r}, not a count of moves",
        )
        if estimate > length:
            raise Broken(
                f"the heuristic of {trial.show(state)} is {estimate}, but it is solved in "
                f"{_moves(length)}"
            )

    _on_solvable(trial, test, trial.max_states)


def solvability_is_true(trial: Trial) -> None:
    """`solvability` says "unknown" or agrees with a search."""
    puzzle = trial.puzzle
    if type(puzzle).solvability is Puzzle.solvability:
        raise Skip("the puzzle has no solvability test")

    def has_solution(pair: tuple[Any, int]) -> None:
        verdict = puzzle.solvability(pair[0])
        if verdict.solvable is False:
            raise Broken(
                f"{trial.show(pair[0])} is called unsolvable ({verdict.reason}), but it is solved "
                f"in {_moves(pair[1])}"
            )

    def consistent(state: Any) -> None:
        solvable = puzzle.solvability(state).solvable
        require(
            solvable is None or isinstance(solvable, bool),
            lambda: f"the verdict on {trial.show(state)} is {solvable!r}, not True, False or None",
        )
        if solvable and trial.distances.unsolvable(state):
            raise Broken(f"{trial.show(state)} is called solvable, but it reaches no goal")
        for child in children(puzzle, state) if solvable is False else ():
            if puzzle.solvability(child).solvable:
                raise Broken(
                    f"{trial.show(state)} is called unsolvable, but one move makes it "
                    f"{trial.show(child)}, which is called solvable"
                )

    # A verdict derived from the data is dear, and is not the plugin's own code.
    derived = isinstance(puzzle, PermutationPuzzle)
    _on_solvable(trial, has_solution, trial.examples if derived else trial.max_states)
    on_states(trial, consistent)
    if not trial.distances.complete:
        trial.remarks.append("not every solvable state could be listed")


def count_is_exact(trial: Trial) -> None:
    """`count` is the number of solvable states, and `random_state` gives one of them."""
    puzzle = trial.puzzle
    if not puzzle.count_is_quick:
        raise Skip("the group is too large to count quickly")
    count = puzzle.count()
    if count is None and puzzle.random_state(Random(trial.seed)) is None:
        raise Skip("the puzzle does not count or draw its solvable states")
    found, complete = len(trial.distances.bounds), trial.distances.complete

    def counted(claimed: int) -> None:
        if claimed < found or (complete and claimed > found):
            least = "" if complete else "at least "
            raise Broken(f"count is {shown(claimed)}, but {least}{found} states are solvable")

    def drawn(seed: int) -> None:
        state = puzzle.random_state(Random(seed))
        if state is not None and (
            trial.distances.unsolvable(state) or puzzle.solvability(state).solvable is False
        ):
            raise Broken(f"random_state gave {trial.show(state)}, which is unsolvable")

    trial.each([] if count is None else [count], counted, shown)
    seeds = range(trial.seed, trial.seed + trial.examples)
    trial.each(seeds, drawn, lambda seed: f"random_state(Random({seed}))")
    if not complete:
        trial.remarks.append(f"the count is checked only against the {found:,} states found")


def strategies_agree(trial: Trial) -> None:
    """Every strategy's solution replays, and is the shortest where it says so."""
    puzzle, distances = trial.puzzle, trial.distances
    running, dropped = dict(_strategies(trial)), []
    if not running:
        raise Skip("no strategy suits the puzzle")
    # Each strategy may run into its limit once, and there is still time left.
    limits = Limits(time=trial.seconds / (2 * len(running)), memory=_SEARCH_MEMORY, threads=1)
    answered: dict[str, None] = {}

    def test(state: Any) -> None:
        results = {}
        for name, strategy in list(running.items()):
            try:
                results[name] = solve(
                    puzzle, state, strategy=strategy, engine="python", limits=limits
                )
            except Exception as error:
                raise Broken(f"{name} from {trial.show(state)}: {raised(error)}") from error
            if results[name].status is Status.LIMIT:
                dropped.append(name)
                del running[name]
            else:
                answered[name] = None
        _compare(trial, state, results)

    # The nearest states of a large puzzle, and any states of a small one.
    near = list(
        islice(distances.bounds, None if distances.complete else trial.max_states // 50 + 1)
    )
    layers = list({distances.bounds[state]: state for state in near}.values())
    hopeless = islice(filter(distances.unsolvable, trial.known), 3)
    starts = st.sampled_from(near or trial.known) if near or trial.known else st.nothing()
    if distances.complete and isinstance(puzzle, PermutationPuzzle):
        starts |= draws.states(puzzle)
    # Tables of a puzzle that may be faulty must not reach the user's store.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as store,
        patch.dict(os.environ, PERMSEARCH_CACHE=store),
    ):
        trial.each([*layers[:_SHALLOW], *hopeless], test)
        trial.some(starts, test, examples=trial.examples // 5 + 1)
        trial.each(layers[_SHALLOW:][-1:], test)
    if not answered and dropped:
        raise Skip("every strategy stopped at a limit")
    trial.remarks[:0] = [" ".join(answered)] if answered else []
    trial.remarks += [f"{' '.join(dropped)} stopped at a limit"] if dropped else []


def _strategies(trial: Trial) -> Iterator[tuple[str, Strategy]]:
    chosen = dict(trial.strategies)
    for name in () if "strategies" in trial.options else current().names("strategies"):
        try:
            chosen[name] = current().strategy(name)
        except PermsearchError as error:  # another plugin's fault, or it needs parameters
            trial.remarks.append(f"not run: {error}")
    for name, strategy in chosen.items():
        if reason := strategy.unsuited(trial.puzzle):
            trial.remarks.append(f"not run: {name} {reason.removeprefix(name).strip()}")
        else:
            yield name, strategy


def _compare(trial: Trial, start: Any, results: dict[str, Result]) -> None:
    """Hold each claim to the shortest solution that anyone has shown."""
    shortest: float = trial.distances.bounds.get(start, math.inf)
    for name, result in results.items():
        if result.status is Status.SOLVED:
            if not _solves(trial.puzzle, start, result.moves):
                moves = shown(" ".join(result.moves)) or "no moves"
                raise Broken(
                    f"{name} gave {moves} for {trial.show(start)}, which does not solve it"
                )
            shortest = min(shortest, len(result.moves))
    for name, result in results.items():
        if result.status is Status.UNSOLVABLE:
            least, claim = math.inf, "is unsolvable"
        else:
            least = len(result.moves) if result.optimal else result.lower_bound or 0
            claim = f"needs {_moves(least)}"
        if least > shortest:
            raise Broken(
                f"{name} says that {trial.show(start)} {claim}, but it is solved in {shortest}"
            )


def _solves(puzzle: Puzzle[Any], state: Any, names: tuple[str, ...]) -> bool:
    named = {move.name: move for move in puzzle.moves}
    for name in names:
        state = named[name].apply(state) if name in named else None
        if state is None:
            return False
    return puzzle.is_goal(state)
