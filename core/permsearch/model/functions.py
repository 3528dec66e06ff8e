"""`Puzzle.from_successors`: a puzzle made of plain functions."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle, require_goals_or_test
from permsearch.model.steps import StepFunction, require_hashable


def _depth(value: Any) -> int:
    """How deeply tuples or lists are nested in `value`."""
    return 1 + max(map(_depth, value), default=0) if isinstance(value, tuple | list) else 0


class FunctionPuzzle(Puzzle[Any]):
    """A puzzle whose `successors(state)` yields `(name, child)` or `(name, child, cost)`.

    It needs `goals`, a list of states, or `is_goal`. A search from the goals also needs
    `predecessors`, or `reversible=True` if one move undoes any move. Each other argument takes the
    place of the member of `Puzzle` that has its name.
    """

    moves = ()

    def __init__(
        self,
        successors: StepFunction,
        goals: Iterable[Any] | None = None,
        *,
        is_goal: Callable[[Any], bool] | None = None,
        predecessors: StepFunction | None = None,
        reversible: bool = False,
        heuristic: Callable[[Any], float] | None = None,
        key: Callable[[Any], Hashable] | None = None,
        start: Any = None,
        parse: Callable[[str], Any] | None = None,
        format: Callable[[Any], str] | None = None,
        name: str | None = None,
    ) -> None:
        self._step_functions = {"successors": successors, "predecessors": predecessors}
        others = {"is_goal": is_goal, "heuristic": heuristic, "key": key}
        given: dict[str, Any] = {**self._step_functions, **others, "parse": parse, "format": format}
        for member, function in given.items():
            if function is None and member != "successors":
                continue
            if not callable(function):
                raise InputError(f"{member} must be a function, not {function!r:.60}")
            if member in self._step_functions:
                function = partial(self._reader.pairs, function)
            setattr(self, member, function)
        if not isinstance(goals, Iterable | None):
            raise InputError(f"goals must be a list of states, such as [{goals!r:.60}]")
        self.reversible = reversible
        self._goals_as_given = goals if isinstance(goals, tuple | list) else None
        if name is not None:
            self.name = name
        listed = [goals] if isinstance(goals, str) else () if goals is None else goals
        self.goals = [self._given(goal) for goal in listed]
        require_goals_or_test(self.goals, is_goal)
        self.start = None if start is None else self._given(start)

    def _given(self, state: Any) -> Any:
        """A state among the arguments. Text is the state itself, unless there is a `parse`."""
        if not isinstance(state, str) or self._overrides("parse"):
            state = self.state(state)
        require_hashable(state)
        return state

    def state(self, given: Any) -> Any:
        state, goals = super().state(given), self._goals_as_given
        # A goal that was given without its list would make every state unsolvable.
        alike = goals and isinstance(state, tuple) and len(goals) == len(state)
        if alike and _depth(goals) == _depth(state):
            raise InputError(f"goals is a list of states: for one goal, write [{goals!r:.60}]")
        return state

    def _as_written(self, method: str) -> StepFunction:
        return self._step_functions[method] or super()._as_written(method)
