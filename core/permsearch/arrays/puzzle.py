"""`Puzzle.from_arrays`: its arguments and its states."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from permsearch.arrays import engine
from permsearch.arrays.rules import ArrayRules, Slots
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.model.heuristic import NO_HEURISTIC, Heuristic
from permsearch.model.literals import read_literal
from permsearch.model.puzzle import Puzzle, listed_goals, require_goals_or_test
from permsearch.model.steps import StepFunction
from permsearch.tables.rules_check import digest_of

if TYPE_CHECKING:
    from permsearch.tables.keys.keyset import KeySet

_MOST_VALUES = 1 << 62  # of a slot, so that sums of two do not overflow
_MOST_SLOTS = _MOST_MOVES = 1 << 14  # compiled rules keep a word for each on the stack


class ArrayPuzzle(Puzzle[Slots]):
    """A puzzle whose rule changes an array of small integers, and can be compiled.

    Slot i holds `range(values[i])`, and `moves` are names. `apply(state, move, *args)` plays the
    move with that number in place, and returns whether it was legal. Or else `apply(state, *args)`
    is a generator, which yields the number of each legal move once it has played it.

    It needs `goals`, a list of states, or `is_goal(state, *args)`. `cost(state, move, *args)` and
    `heuristic(state, *args)` are optional. `reversible` says that one move undoes any move.
    """

    def __init__(
        self,
        apply: Callable[..., Any],
        moves: Iterable[str],
        values: Iterable[int],
        goals: Iterable[Any] | None = None,
        *,
        is_goal: Callable[..., Any] | None = None,
        args: tuple[Any, ...] = (),
        cost: Callable[..., Any] | None = None,
        heuristic: Callable[..., Any] | None = None,
        reversible: bool = False,
        start: Any = None,
        parse: Callable[[str], Any] | None = None,
        format: Callable[[Slots], str] | None = None,
        name: str | None = None,
    ) -> None:
        functions = {"is_goal": is_goal, "cost": cost, "heuristic": heuristic}
        for what, given in {"apply": apply, **functions, "parse": parse, "format": format}.items():
            if not callable(given) and (given is not None or what == "apply"):
                raise InputError(f"{what} must be a function, not {given!r:.60}")
        if not isinstance(args, tuple):
            raise InputError("args must be a tuple: for one argument, write args=(that,)")
        self.array_rules = ArrayRules(apply, cost, _names(moves), _values(values), args)
        self.goal_test, self.estimate = is_goal, heuristic
        self._parse, self._format, self.reversible = parse, format, reversible
        self._reader.met_cost = cost is not None
        if name is not None:
            self.name = name
        if not isinstance(goals, Iterable | None):
            raise InputError(f"goals must be a list of states, not {goals!r:.60}")
        listed = [goals] if isinstance(goals, str) else [] if goals is None else list(goals)
        if any(not isinstance(goal, Iterable) for goal in listed):
            raise InputError(f"goals is a list of states: for one goal, write [{goals!r:.60}]")
        self.goals = [self.state(goal) for goal in listed]
        require_goals_or_test(self.goals, is_goal)
        self.start = None if start is None else self.state(start)

    def successors(self, state: Slots) -> list[Any]:
        return self.array_rules.steps(self.state(state))

    def _as_written(self, method: str) -> StepFunction:
        return self.array_rules.steps  # which serves backward too, if the puzzle is reversible

    def is_goal(self, state: Slots) -> bool:
        if self.goal_test:
            return bool(self.array_rules.value(self.goal_test, state))
        return super().is_goal(state)

    def heuristic(self, state: Slots) -> Any:
        return self.array_rules.value(self.estimate, state) if self.estimate else 0

    @property
    def has_heuristic(self) -> bool:
        return self.estimate is not None

    def parse(self, text: str) -> Slots:
        read = self._parse or partial(read_literal, sample=self.array_rules.values)
        return self._slots(read(text))

    def format(self, state: Slots) -> str:
        return self._format(state) if self._format else " ".join(map(str, state))

    def state(self, given: Any) -> Slots:
        return super().state(given) if isinstance(given, str) else self._slots(given)

    def _slots(self, given: Any) -> Slots:
        rules = self.array_rules
        try:
            state = tuple(map(index, given))
        except TypeError:
            state = ()
        whole = len(state) == len(rules.values)
        if fault := rules.fault(state) if whole else f"give {len(rules.values)} whole numbers":
            raise InputError(f"{given!r:.200} is not a state of {self.name}: {fault}")
        return state

    def variant(self, *, goals: Sequence[Any] | None = None, **changes: Any) -> Puzzle[Slots]:
        """With other goals and nothing else changed, it is still compiled."""
        if goals is None or any(changes.values()):
            return super().variant(goals=goals, **changes)
        other = copy(self)
        for name in ("_derived", "_goal_keys"):
            vars(other).pop(name, None)
        if self.goals:
            other.home = self.home  # scrambles start where they did
        other.goal_test = other.estimate = None
        other.goals = [self.state(goal) for goal in listed_goals(goals, {})]
        return other

    def reversed_from(self, start: Slots) -> Puzzle[Slots]:
        """A puzzle in which a search from the goals goes forward from `start`."""
        other = self.variant(goals=[start])
        other.reversible, vars(other)["predecessors"] = True, self.successors
        return other

    def compiles(self, heuristic: Heuristic) -> bool:
        """Whether kernels can evaluate a heuristic: if it is none, or the puzzle's own."""
        return heuristic is NO_HEURISTIC or getattr(heuristic, "function", None) == self.heuristic

    def table_key(self, kind: str) -> str:
        """The name of a stored table. It follows all that the rule can reach, as that is now."""
        rules, goals = self.array_rules, np.array(sorted(self.goals), np.int64)
        return digest_of([kind, rules.apply, rules.args, len(rules.names), rules.values, goals])

    def compiled_levels(self, context: Context) -> "KeySet | None":
        """The levels behind the goals, or None if they are to be counted in Python."""
        return engine.levels(self, context)


def _names(moves: Any) -> tuple[str, ...]:
    """The names of the moves. Text is split at its spaces, or else into its letters."""
    if isinstance(moves, str):
        moves = moves.split() if " " in moves else list(moves)
    names = tuple(moves) if isinstance(moves, Iterable) else ()
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise InputError(f"moves must be a list of names, each as text, not {moves!r:.60}")
    if len(names) > _MOST_MOVES:
        raise InputError(f"there are {len(names):,} moves, and at most {_MOST_MOVES:,} may be")
    ((name, count),) = Counter(names).most_common(1)
    if count > 1:
        raise InputError(f"{count} moves are named {name}")
    return names


def _values(values: Any) -> Slots:
    try:
        counts = tuple(map(index, values))
    except TypeError:
        counts = ()
    if not 0 < len(counts) <= _MOST_SLOTS or not 1 <= min(counts) <= max(counts) <= _MOST_VALUES:
        raise InputError(
            f"values must say for each of up to {_MOST_SLOTS:,} slots how many values it may "
            f"hold, from 1 to 2**62, as [9] * 4 does, unlike {values!r:.60}"
        )
    return counts
