"""The laws that hold a puzzle's claims to real distances."""

from itertools import islice
from numbers import Real
from random import Random
from typing import Any, cast

from hypothesis import strategies as st

from permsearch.comparing.results import exceeds
from permsearch.drawing.wording import counted
from permsearch.model.costs import has_costs
from permsearch.permutation.as_data import as_data
from permsearch.testing import draws
from permsearch.testing.distances import children, steps_back
from permsearch.testing.rule_laws import on_states
from permsearch.testing.trial import Broken, Skip, Trial, shown

_LONGEST_SCRAMBLE = 60  # moves: far beyond the states that brute force reaches


def solution_size(trial: Trial, cost: float) -> str:
    """The size of a solution, in the puzzle's own measure."""
    return f"a cost of {cost}" if has_costs(trial.puzzle) else counted(int(cost), "move")


def _scrambles(trial: Trial) -> st.SearchStrategy[tuple[Any, int]]:
    """States far behind a goal, each with the cost of a solution."""
    puzzle = trial.puzzle
    goals = [state for state in trial.known if puzzle.is_goal(state)]
    if puzzle.why_not_backward or not goals:
        return st.nothing()

    def walk(state: Any, chosen: list[int]) -> tuple[Any, int]:
        cost = 0
        for choice in chosen:
            if not (before := list(islice(steps_back(puzzle, state), choice + 1))):
                break
            name, state = before[choice % len(before)]
            cost += puzzle.move_cost(state, name)
        return state, cost

    chosen = draws.choices(puzzle, _LONGEST_SCRAMBLE)
    return st.builds(walk, st.sampled_from(goals), chosen)


def _on_solvable(trial: Trial, test: Any, most: int) -> None:
    """Try states that have a solution, each with its length."""

    def show(pair: tuple[Any, int]) -> str:
        return trial.show(pair[0])

    trial.each(list(islice(trial.distances.bounds.items(), most)), test, show)
    trial.some(_scrambles(trial), test, show)


def heuristic_is_admissible(trial: Trial) -> None:
    """`heuristic` never exceeds the length, or the cost, of a solution."""
    if not trial.puzzle.has_heuristic:
        raise Skip("the puzzle has no heuristic of its own")

    def test(pair: tuple[Any, int]) -> None:
        state, length = pair
        estimate: Any = trial.puzzle.heuristic(state)
        if not (isinstance(estimate, Real) and float(estimate) >= 0):
            raise Broken(
                f"the heuristic of {trial.show(state)} is {estimate!r}, not a number of at least 0"
            )
        if exceeds(cast(float, estimate), length):
            raise Broken(
                f"the heuristic of {trial.show(state)} is {estimate}, but it is solved in "
                f"{solution_size(trial, length)}"
            )

    _on_solvable(trial, test, trial.max_states)


def solvability_is_true(trial: Trial) -> None:
    """`solvability` says "unknown" or agrees with a search."""
    puzzle = trial.puzzle
    if not puzzle._overrides("solvability"):
        raise Skip("the puzzle has no solvability test")

    def has_solution(pair: tuple[Any, int]) -> None:
        verdict = puzzle.solvability(pair[0])
        if verdict.solvable is False:
            raise Broken(
                f"{trial.show(pair[0])} is called unsolvable ({verdict.reason}), but it is solved "
                f"in {solution_size(trial, pair[1])}"
            )

    def consistent(state: Any) -> None:
        solvable = puzzle.solvability(state).solvable
        if not isinstance(solvable, bool | None):
            raise Broken(
                f"the verdict on {trial.show(state)} is {solvable!r}, not True, False or None"
            )
        if solvable and trial.distances.unsolvable(state):
            raise Broken(f"{trial.show(state)} is called solvable, but it reaches no goal")
        for _, child in children(puzzle, state) if solvable is False else ():
            if puzzle.solvability(child).solvable:
                raise Broken(
                    f"{trial.show(state)} is called unsolvable, but one move makes it "
                    f"{trial.show(child)}, which is called solvable"
                )

    # A verdict derived from the data is slow, and is not the plugin's own code: try fewer.
    derived = as_data(puzzle) is not None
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

    def count_is_right(claimed: int) -> None:
        if claimed < found or (complete and claimed > found):
            least = "" if complete else "at least "
            raise Broken(f"count is {shown(claimed)}, but {least}{found} states are solvable")

    def drawn(seed: int) -> None:
        state = puzzle.random_state(Random(seed))
        if state is not None and (
            trial.distances.unsolvable(state) or puzzle.solvability(state).solvable is False
        ):
            raise Broken(f"random_state gave {trial.show(state)}, which is unsolvable")

    trial.each([] if count is None else [count], count_is_right, shown)
    seeds = range(trial.seed, trial.seed + trial.examples)
    trial.each(seeds, drawn, lambda seed: f"random_state(Random({seed}))")
    if not complete:
        trial.remarks.append(f"the count is checked only against the {found:,} states found")
