"""Reading the steps that a puzzle's own `successors` or `predecessors` yields."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from attrs import define

from permsearch.model.errors import RuleError

#: From a state to its steps, each `(name, state)` or `(name, state, cost)`.
StepFunction = Callable[[Any], Iterable[Any]]


@define
class StepReader:
    """Checks one puzzle's steps. Only running its code shows whether they come with costs."""

    #: Whether any step has come with a cost.
    met_cost: bool = False
    #: Whether searches must have each step checked: one that trusted them has failed, or could.
    distrusted: bool = False

    def read(self, steps: Any, state: Any) -> list[Any]:
        """The `steps` that a function gave for `state`, as a list."""
        if not hasattr(steps, "__iter__"):
            raise RuleError(f"the moves of {state!r:.60} are {steps!r:.60}: yield (name, state)")
        listed = list(steps)
        for step in listed:
            sized = isinstance(step, (tuple, list)) and 2 <= len(step) <= 3
            if not sized or not isinstance(step[0], str):
                raise RuleError(
                    f"a move of {state!r:.60} is {step!r:.60}: yield (name, state) or "
                    "(name, state, cost), with the name as text"
                )
            require_hashable(step[1])
            if len(step) == 3:
                self.met_cost = True
                # Sums of such NumPy numbers as an image's bytes would wrap round.
                if hasattr(step[2], "dtype") and step[2].dtype not in ("int64", "float64"):
                    self.distrusted = True
        return listed

    def pairs(self, function: StepFunction, state: Any) -> list[tuple[str, Any]]:
        """The name and the state of each step."""
        return [(step[0], step[1]) for step in self.read(function(state), state)]

    def named(self, function: StepFunction, state: Any, name: str) -> list[Any]:
        """The steps with that name. The others are checked only if they get in the way."""
        try:
            steps = [step for step in function(state) if step[0] == name]
        except (TypeError, LookupError):
            self.read(function(state), state)
            raise
        return self.read(steps, state)


def yields_only_pairs(function: StepFunction) -> bool:
    """Whether `function` is a generator whose every `yield` is written as a pair."""
    function = getattr(function, "__func__", function)
    return isinstance(function, FunctionType) and _yields_only_pairs(function.__code__)


@lru_cache  # since a puzzle may be made anew for each level, from the same code
def _yields_only_pairs(code: CodeType) -> bool:
    """An instruction is two bytes. `dis.get_instructions` would cost more than a small search."""
    from dis import findlabels, opmap

    program, pair = code.co_code, bytes([opmap["BUILD_TUPLE"], 2])
    yields = [2 * n for n, op in enumerate(program[::2]) if op == opmap["YIELD_VALUE"]]
    paired = bool(yields) and all(program[at - 2 : at] == pair for at in yields)
    # A jump to a yield, as in `a if b else c`, may bring another value.
    return paired and set(findlabels(program)).isdisjoint(yields)  # type: ignore[arg-type]


def require_unchanged(function: StepFunction, state: Any) -> None:
    """Refuse a function that plays its moves on `state` itself, even if it takes them back."""
    before, steps = hash(state), function(state)
    for _ in steps if isinstance(steps, Iterable) else ():
        if hash(state) != before:
            raise RuleError(f"a move changed its state to {state!r:.60}: yield a new state instead")


def require_hashable(value: Any, what: str = "state") -> None:
    """Refuse a value that a search could not remember."""
    try:
        hash(value)
    except TypeError:
        raise RuleError(
            f"{value!r:.60} is no {what}: give text, or a hashable value such as a tuple"
        ) from None
