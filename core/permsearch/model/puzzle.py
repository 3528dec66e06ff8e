"""The interface of a state space."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

from permsearch.model.drawing import Drawing
from permsearch.model.errors import InputError
from permsearch.model.interfaces import Move, Ranker, S, has_predecessors

if TYPE_CHECKING:
    from random import Random

    from permsearch.model.result import Verdict

_RANDOM_TRIES = 10_000


class _Memo(dict[Any, Any]):
    """Stays behind when its puzzle is copied or sent to another process."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Memo, ()


def require_move_name(name: object) -> None:
    """Refuse a name that could not be typed in a sequence."""
    if not isinstance(name, str) or name.split() != [name] or "," in name:
        raise InputError(f"{name!r} cannot name a move: use text without spaces or commas")


def listed_goals(goals: Sequence[Any]) -> Sequence[Any]:
    """The goals of a variant. Text is one goal, and not a goal for each character."""
    if not isinstance(goals, str) and not len(goals):
        raise InputError("there must be at least one goal")
    return [goals] if isinstance(goals, str) else goals


def listed_moves(moves: Sequence[str] | None) -> Sequence[str] | None:
    """The moves of a variant, which may be given as `"A,B"`."""
    return moves.replace(",", " ").split() if isinstance(moves, str) else moves


class Puzzle(ABC, Generic[S]):
    """A state space. Give it `moves`, `goals` (or `is_goal`), `parse` and `format`.

    The rest is optional. Attributes may be class attributes, instance attributes or properties.
    """

    name: str = "puzzle"
    description: str = ""
    moves: Sequence[Move[S]]
    goals: Collection[S] = ()
    ranker: Ranker[S] | None = None
    #: States worth trying, as text.
    examples: Sequence[str] = ()
    drawing: Drawing | None = None
    #: Declaring one lets tables be stored. Change it whenever the rules change.
    version: str | None = None

    @abstractmethod
    def parse(self, text: str) -> S:
        """The state that `text` describes. Raises ValueError if it describes none."""

    @abstractmethod
    def format(self, state: S) -> str:
        """The text that `parse` reads back."""

    def is_goal(self, state: S) -> bool:
        """Whether `state` is solved."""
        return state in self._goal_set

    def heuristic(self, state: S) -> int:
        """A number of moves that every solution of `state` needs at least."""
        return 0

    def solvability(self, state: S) -> Verdict:
        """Whether `state` can reach a goal, decided without a search."""
        from permsearch.model.result import Verdict

        return Verdict(None)

    def count(self) -> int | None:
        """The exact number of solvable states, if that is known without a search."""
        return None

    def random_state(self, random: Random) -> S | None:
        """A uniformly random solvable state, or None if drawing one would take a search."""
        for _ in range(_RANDOM_TRIES if self.ranker else 0):
            assert self.ranker is not None
            state = self.ranker.unrank(random.randrange(self.ranker.size))
            solvable = self.solvability(state).solvable
            if solvable is not False:
                return state if solvable else None
        return None

    def contents(self, state: S) -> Sequence[tuple[str, int]]:
        """The label and twist in each slot, for drawing."""
        from permsearch.model.text import split_labels

        slots = len({cell.slot for cell in self.drawing.cells}) if self.drawing else None
        return [(label, 0) for label in split_labels(self.format(state), slots)]

    @cached_property
    def home(self) -> S:
        """The state that scrambles start from: by default the first goal."""
        for goal in self.goals:
            return goal
        raise InputError(f"{self.name} lists no goal and no home state: give a state to start from")

    @property
    def has_heuristic(self) -> bool:
        """Whether the puzzle brings a heuristic of its own."""
        return type(self).heuristic is not Puzzle.heuristic

    @property
    def count_is_quick(self) -> bool:
        """Whether `count` will answer, if only with None, within seconds."""
        return True

    @property
    def why_not_backward(self) -> str | None:
        """What a search backward from the goals lacks, or None if it can run."""
        if not all(map(has_predecessors, self.moves)):
            return "needs `predecessors` on every move"
        return None if self.goals else "needs the goal states listed in `goals`"

    def successors(self, state: S) -> list[tuple[str, S]]:
        """The name and result of each legal move, in move order."""
        return [
            (move.name, child) for move in self.moves if (child := move.apply(state)) is not None
        ]

    def predecessors(self, state: S) -> list[tuple[str, S]]:
        """Each state one move before `state`, with the name of that move."""
        return [(move.name, parent) for move in self.moves for parent in move.predecessors(state)]

    def state(self, given: Any) -> S:
        """A state of this puzzle from text, or from a value that already is one."""
        if not isinstance(given, str):
            state: S = tuple(given) if isinstance(given, list) else given  # type: ignore[assignment]
            return state
        try:
            return self.parse(given)
        except InputError:
            raise
        except (ValueError, LookupError) as error:
            raise InputError(f"{given!r} is not a state of {self.name}: {error}") from error

    def play(self, moves: str | Iterable[str], start: Any = None) -> S:
        """The state after `moves`, given as text or as names, from `start` or from `home`."""
        state = self.home if start is None else self.state(start)
        for number, (name, amount) in enumerate(self._read_moves(moves), 1):
            after = self._turn(state, name, amount)
            if after is None:
                raise InputError(f"move {number}, {name}, is not legal in {self.format(state)}")
            state = after
        return state

    def variant(
        self,
        *,
        goals: Sequence[Any] | None = None,
        moves: Sequence[str] | None = None,
        define: Mapping[str, str] | None = None,
        metric: str | None = None,
    ) -> Puzzle[S]:
        """This puzzle with other goals, fewer moves, moves defined as sequences, or a metric."""
        from permsearch.model.variant import Variant

        goals = None if goals is None else listed_goals(goals)
        return Variant(self, goals, listed_moves(moves), define or {}, metric)

    @cached_property
    def _memo(self) -> dict[Any, Any]:
        """What higher layers have derived from this puzzle, kept for as long as it lives."""
        return _Memo()

    @cached_property
    def _goal_set(self) -> frozenset[S]:
        return frozenset(self.goals)

    @cached_property
    def _named(self) -> Mapping[str, Move[S]]:
        """Every move that a scramble may use."""
        return {move.name: move for move in self.moves}

    def _read_moves(self, moves: str | Iterable[str]) -> list[tuple[str, int]]:
        from permsearch.model.sequences import read_sequence

        if isinstance(moves, str):
            return read_sequence(moves, self._named)
        return [
            step
            for name in moves
            for step in ([(name, 1)] if name in self._named else read_sequence(name, self._named))
        ]

    def _turn(self, state: S, name: str, amount: int) -> S | None:
        """Apply a move `amount` times; a negative amount undoes it, where that is unambiguous."""
        move = self._named[name]
        if amount < 0 and not has_predecessors(move):
            raise InputError(f"move {name} cannot be undone: it has no `predecessors`")
        for _ in range(abs(amount)):
            options = [move.apply(state)] if amount > 0 else list(move.predecessors(state))
            if len(options) != 1 or options[0] is None:
                return None
            state = options[0]
        return state
