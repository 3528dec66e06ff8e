"""A heuristic towards the goal, and the one of the same name back towards the start."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from attrs import evolve

from permsearch.heuristics import named
from permsearch.model.context import Context
from permsearch.model.costs import priced_steps
from permsearch.model.derived import derived
from permsearch.model.errors import InputError, MemoryLimitError
from permsearch.model.graph import Graph
from permsearch.model.heuristic import NO_HEURISTIC, ChosenHeuristic, Heuristic
from permsearch.model.puzzle import Puzzle
from permsearch.permutation import relabelling
from permsearch.permutation.as_data import as_data
from permsearch.permutation.cases import inverse
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.forward import reversed_from

_KEPT = 64  # reversed puzzles, with their heuristics
_OWN, _NONE = ChosenHeuristic("own", named.own), ChosenHeuristic("none", named.none)
_DERIVED = ChosenHeuristic("manhattan", named.manhattan), ChosenHeuristic("gap", named.gap)


class BothWays(NamedTuple):
    """Estimates of the way from a state to a goal, and of the way from the start to a state."""

    forward: Heuristic
    backward: Callable[[Any], float]
    #: Whether both are known to change by no more than a move costs.
    consistent: bool


def both_ways(puzzle: Puzzle[Any], start: Any, context: Context) -> BothWays:
    """The chosen heuristic, for `puzzle` and for its reverse. If that fails, a notice says why."""
    chosen = context.chosen_heuristic or _default(puzzle, start, context)
    forward = backward = chosen(puzzle, context)
    renamed: Callable[[Any], Any] = _unchanged
    try:
        if chosen.factory is named.own:
            raise InputError("a puzzle's own heuristic estimates only the way to its goal")
        if forward is not NO_HEURISTIC:
            reverse, renamed = _reversed(puzzle, start)
            backward = chosen(reverse, context)
        nearby = [("", start, 0), *priced_steps(puzzle, start)]
        checked = nearby if backward.admissible else nearby[:1]
        if any(backward(renamed(state)) > g for _, state, g in checked):
            raise InputError(f"{chosen.name} overestimates when it is given the puzzle reversed")
    except InputError as error:
        message = f"{context.strategy} searches backward without a heuristic: {error}"
        puzzle._derived.get(message, lambda: context.notice(message))
        backward = NO_HEURISTIC
    context.heuristic_used = forward.name
    context.may_prove = context.may_prove and forward.admissible and backward.admissible
    consistent = all(each is NO_HEURISTIC or each.terms_of for each in (forward, backward))
    return BothWays(forward, lambda state: backward(renamed(state)), consistent)


def _unchanged(state: Any) -> Any:
    return state


def _default(puzzle: Puzzle[Any], start: Any, context: Context) -> ChosenHeuristic:
    """The sum of terms that is highest at the start: it is consistent, and needs no building."""
    if as_data(puzzle) is None:
        return _OWN if puzzle.has_heuristic else _NONE
    estimates: dict[ChosenHeuristic, float] = {_NONE: 0}
    for each in _DERIVED:
        with suppress(InputError, MemoryLimitError):  # its tables are too large
            estimates[each] = each(puzzle, context)(start)
    return max(estimates, key=estimates.__getitem__)


def _reversed(puzzle: Puzzle[Any], start: Any) -> tuple[Puzzle[Any], Callable[[Any], Any]]:
    """The puzzle with its moves undone and `start` for its goal, and a state's form in it.

    Pieces are renamed, so that all starts of one shape share a goal, and so share its tables.
    """
    if (data := as_data(puzzle)) is None:
        return _Reverse(puzzle, start), _unchanged
    goal = relabelling.canonical(data, start)
    renaming = relabelling.renaming(data, start, goal)
    assert renaming
    kept: dict[Any, Puzzle[Any]] = data._derived.get(_reversed, dict)
    if (reverse := kept.get(goal)) is None:
        if len(kept) >= _KEPT:
            kept.clear()
        undone = data if _costs_both_ways(data) else evolve(data, costs={})
        reverse = kept[goal] = reversed_from(undone, goal)
    return reverse, renaming


class _Reverse(Puzzle[Any]):
    """A puzzle written in Python, turned round. A move is named for the state that it leads to."""

    def __init__(self, puzzle: Puzzle[Any], start: Any) -> None:
        self._original, self._steps_back = puzzle, Graph(puzzle).steps_back
        self.name, self.goals, self.has_key = puzzle.name, [start], puzzle.has_key
        for method in "parse", "format", "key":
            setattr(self, method, getattr(puzzle, method))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)  # such as a map, which its author's heuristic reads

    def successors(self, state: Any) -> Any:
        dearest_first = sorted(self._steps_back(state), key=lambda step: -step[2])
        cheapest = {repr(self.key(parent)): (parent, cost) for _, parent, cost in dearest_first}
        return [(name, *step) for name, step in cheapest.items()]

    def predecessors(self, state: Any) -> list[tuple[str, Any]]:
        return [(repr(self.key(state)), child) for _, child in self._original.successors(state)]


@derived
def _costs_both_ways(puzzle: PermutationPuzzle) -> bool:
    """Whether each move can be undone at its own cost. If not, each counts as 1, the least."""
    if not puzzle.costs:
        return True
    priced = {(case, move.cost) for move in puzzle.moves for case in move.cases}
    return all((inverse(case, puzzle.pieces), cost) in priced for case, cost in priced)
