"""A hand-written puzzle with other goals or other moves."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from permsearch.model.errors import InputError
from permsearch.model.interfaces import Move, S, has_predecessors
from permsearch.model.puzzle import Puzzle, require_move_name
from permsearch.model.result import Verdict
from permsearch.model.sequences import read_sequence


class _ForwardChain(Move[S]):
    """Several moves that together cost 1."""

    def __init__(self, name: str, steps: Sequence[Move[S]]) -> None:
        self.name, self.steps = name, steps

    def apply(self, state: S) -> S | None:
        for step in self.steps:
            after = step.apply(state)
            if after is None:
                return None
            state = after
        return state


class _Chain(_ForwardChain[S]):
    """A chain whose every step has `predecessors`."""

    def predecessors(self, state: S) -> Iterable[S]:
        states = [state]
        for step in reversed(self.steps):
            states = [parent for child in states for parent in step.predecessors(child)]
        return states


class Variant(Puzzle[S]):
    """Keeps from the original only what the changes leave true."""

    def __init__(
        self,
        original: Puzzle[S],
        goals: Sequence[Any] | None,
        moves: Sequence[str] | None,
        define: Mapping[str, str],
        metric: str | None,
    ) -> None:
        if metric not in (None, "one-way"):
            raise InputError(
                f"{original.name} is written by hand, so its moves have no derived inverses or "
                f"powers: its only metric is one-way, not {metric}"
            )
        self._original = original
        self._own_goals = goals is not None
        self._same_moves = moves is None
        self._added: dict[str, Move[S]] = {}
        for name, text in define.items():
            self._added[name] = self._chain(name, text)
        self.name, self.description = original.name, original.description
        self.ranker, self.drawing = original.ranker, original.drawing
        self.examples = original.examples
        self.goals = original.goals if goals is None else [original.state(goal) for goal in goals]
        names = [move.name for move in original.moves] if moves is None else moves
        for name in names:
            if name not in self._named:
                raise InputError(f"unknown move {name!r}: the moves are {' '.join(self._named)}")
        self.moves = [self._named[name] for name in dict.fromkeys([*names, *define])]
        if original.version is not None:
            self.version = f"{original.version} {type(original).__qualname__} {dict(define)}"

    def _chain(self, name: str, text: str) -> Move[S]:
        require_move_name(name)
        named = {**self._original._named, **self._added}
        steps = read_sequence(text, named)
        if name in named:
            raise InputError(f"there is already a move called {name}")
        if any(amount < 0 for _, amount in steps):
            raise InputError(f"move {name}: a hand-written puzzle's moves cannot be inverted")
        moves = [named[step] for step, amount in steps for _ in range(amount)]
        return (_Chain if all(map(has_predecessors, moves)) else _ForwardChain)(name, moves)

    @cached_property
    def _named(self) -> Mapping[str, Move[S]]:
        return {**self._original._named, **self._added}

    @cached_property
    def home(self) -> S:
        try:
            return self._original.home
        except InputError:
            return super().home

    @property
    def has_heuristic(self) -> bool:
        return self._original.has_heuristic and not self._own_goals and not self._added

    def parse(self, text: str) -> S:
        return self._original.parse(text)

    def format(self, state: S) -> str:
        return self._original.format(state)

    def contents(self, state: S) -> Sequence[tuple[str, int]]:
        return self._original.contents(state)

    def is_goal(self, state: S) -> bool:
        return super().is_goal(state) if self._own_goals else self._original.is_goal(state)

    def heuristic(self, state: S) -> int:
        return self._original.heuristic(state) if self.has_heuristic else 0

    def solvability(self, state: S) -> Verdict:
        verdict = Verdict(None) if self._own_goals else self._original.solvability(state)
        return verdict if self._same_moves or verdict.solvable is False else Verdict(None)
