"""The interface of a state space."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, wraps
from types import FunctionType
from typing import TYPE_CHECKING, Any, Generic, cast

from permsearch.model import costs
from permsearch.model.derived import Derived
from permsearch.model.drawing import Drawing
from permsearch.model.errors import InputError
from permsearch.model.interfaces import Chain, Move, Ranker, S, has_predecessors
from permsearch.model.result import Verdict
from permsearch.model.sequences import read_sequence
from permsearch.model.text import split_labels

if TYPE_CHECKING:
    from random import Random

#: For each name, a goal as text, or several of which any will do.
NamedGoals = Mapping[str, str | Sequence[str]]
_RANDOM_TRIES = 10_000


def require_move_name(name: object) -> None:
    """Refuse a name that could not be typed in a sequence."""
    if not isinstance(name, str) or name.split() != [name] or "" in name.split(","):
        raise InputError(f"{name!r} cannot name a move: use text without spaces or outer commas")


def listed_goals(goals: Sequence[Any], named: NamedGoals) -> Sequence[Any]:
    """The goals of a variant, with names looked up. Text is one goal, not one for each letter."""
    if not isinstance(goals, str) and not len(goals):
        raise InputError("there must be at least one goal")
    found: list[Any] = []
    for goal in [goals] if isinstance(goals, str) else goals:
        meant = named.get(goal.strip(), goal) if isinstance(goal, str) else [goal]
        found += [meant] if isinstance(meant, str) else meant
    return found


def listed_moves(moves: Sequence[str] | None) -> Sequence[str] | None:
    """The moves of a variant, which may be given as `"A,B"`."""
    return moves.replace(",", " ").split() if isinstance(moves, str) else moves


def _listing(neighbours: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    @wraps(neighbours)
    def listed(self: Any, state: Any) -> list[Any]:
        return list(neighbours(self, state))

    return listed


class Puzzle(ABC, Generic[S]):
    """A state space. Give it `moves`, `goals` (or `is_goal`), `parse` and `format`.

    The rest is optional. Attributes may be class attributes, instance attributes or properties.
    Searches see the moves only through `successors`, `predecessors` and `move_cost`, so a subclass
    may override those.
    """

    name: str = "puzzle"
    description: str = ""
    moves: Sequence[Move[S]]
    goals: Collection[S] = ()
    ranker: Ranker[S] | None = None
    #: States worth trying, as text.
    examples: Sequence[str] = ()
    #: Other goals, which a user may ask for by name.
    named_goals: NamedGoals = {}  # noqa: RUF012 (a read-only view could not be pickled)
    drawing: Drawing | None = None
    #: Declaring one lets tables be stored. Change it whenever the rules change.
    version: str | None = None
    #: Whether its moves and goals are permutation data, which kernels can run, and not code.
    given_as_data = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in vars(cls).keys() & {"successors", "predecessors", "move_cost"}:
            if cls.given_as_data:
                raise InputError(
                    f"{cls.__name__} overrides `{name}`, but a puzzle given as data is searched by "
                    "its data: give its moves guards or costs, or subclass Puzzle"
                )
            if name != "move_cost" and isinstance(method := vars(cls)[name], FunctionType):
                setattr(cls, name, _listing(method))  # an override may yield its neighbours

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
        """What every solution of `state` costs at least: by default, a number of moves."""
        return 0

    def solvability(self, state: S) -> Verdict:
        """Whether `state` can reach a goal, decided without a search."""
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
        return self._overrides("heuristic")

    @property
    def count_is_quick(self) -> bool:
        """Whether `count` will answer, if only with None, within seconds."""
        return True

    @property
    def why_not_backward(self) -> str | None:
        """What a search backward from the goals lacks, or None if it can run."""
        if not self._overrides("predecessors"):
            if self._overrides("successors"):
                return "needs `predecessors` overridden, as `successors` is"
            if not all(map(has_predecessors, self.moves)):
                return "needs `predecessors` on every move"
        return None if self.goals else "needs the goal states listed in `goals`"

    def successors(self, state: S) -> list[tuple[str, S]]:
        """The name and result of each legal move, in move order."""
        state = self._as_state(state)
        return [
            (move.name, child) for move in self.moves if (child := move.apply(state)) is not None
        ]

    def move_cost(self, state: S, name: str) -> int:
        """What it costs to play the move `name` in `state`."""
        return costs.move_cost(self, self._as_state(state), name)

    def predecessors(self, state: S) -> list[tuple[str, S]]:
        """Each state one move before `state`, with the name of that move."""
        state = self._as_state(state)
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

    def _as_state(self, state: Any) -> S:
        """A puzzle given as data also reads text and lists here. Any other's states may be text."""
        return cast(S, state)

    def read_moves(self, text: str) -> str:
        """A sequence in the community's notation, rewritten in the puzzle's own moves."""
        return text

    def write_moves(self, names: Sequence[str]) -> Sequence[str]:
        """A solution in the community's notation, one word for each move."""
        return names

    @property
    def _renames_moves(self) -> bool:
        """Whether solutions are written in a notation of the puzzle's own."""
        return self._overrides("write_moves")

    def play(self, moves: str | Iterable[str], start: Any = None) -> S:
        """The state after `moves`, given as text or as names, from `start` or from `home`."""
        if isinstance(moves, Iterable) and not isinstance(moves, str):
            moves = list(moves)
        if not isinstance(moves, str | list) or not all(isinstance(name, str) for name in moves):
            raise InputError(f"moves are text or a list of names, not {moves!r}")
        state = self.home if start is None else self.state(start)
        if self._overrides("successors"):  # then only a state can tell which names are moves
            text = moves if isinstance(moves, str) else " ".join(moves)
            return self._trail(state, self.read_moves(text).split())[-1]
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
        wrong: int | None = None,
    ) -> Puzzle[S]:
        """This puzzle with other goals, fewer moves, moves defined as sequences, or a metric.

        With `wrong`, a state is solved when at most so many slots differ from a goal.
        """
        if wrong:
            raise InputError(f"{self.name} is written by hand, so it has no slots to be wrong")
        goals = None if goals is None else listed_goals(goals, self.named_goals)
        return Variant(self, goals, listed_moves(moves), define or {}, metric)

    @cached_property
    def _derived(self) -> Derived:
        return Derived()

    @cached_property
    def _searched(self) -> Mapping[str, Move[S]]:
        """The moves that a solution may use."""
        return {move.name: move for move in self.moves}

    @cached_property
    def _goal_set(self) -> frozenset[S]:
        return frozenset(self.goals)

    @cached_property
    def _named(self) -> Mapping[str, Move[S]]:
        """Every move that a scramble may use."""
        return self._searched

    def _overrides(self, method: str) -> bool:
        """Whether this puzzle has its own version of that method of `Puzzle`."""
        return getattr(getattr(self, method), "__func__", None) is not getattr(Puzzle, method)

    def _child(self, state: S, name: str) -> S | None:
        """The state after the move `name`, which may be one for scrambles, or None if illegal."""
        if not self._overrides("successors"):
            return self._named[name].apply(state)
        children = {child for each, child in self.successors(state) if each == name}
        if len(children) > 1:
            raise InputError(f"{len(children)} moves are named {name} in {self.format(state)}")
        return next(iter(children), None)

    def _trail(self, start: S, names: Iterable[str]) -> list[S]:
        """`start` and the state after each move of a solution. Raises InputError for a bad move."""
        states, own = [start], self._overrides("successors")
        for number, name in enumerate(names, 1):
            if not own and name not in self._searched:
                raise InputError(f"move {number}, {name}, is not a move of {self.name}")
            state = states[-1]
            after = self._child(state, name) if own else self._searched[name].apply(state)
            if after is None:
                raise InputError(f"move {number}, {name}, is not legal in {self.format(state)}")
            states.append(after)
        return states

    def _fault(
        self, start: S, names: Iterable[str], is_goal: Callable[[S], bool] | None = None
    ) -> str | None:
        """Replay a solution: why these moves do not take `start` to a goal, or None if they do."""
        try:
            end = self._trail(start, names)[-1]
        except InputError as error:
            return str(error)
        solved = (is_goal or self.is_goal)(end)
        return None if solved else f"it ends at {self.format(end)}, which is no goal"

    def _read_moves(self, moves: str | Iterable[str]) -> list[tuple[str, int]]:
        moves = moves if isinstance(moves, str) else list(moves)
        text = moves if isinstance(moves, str) else " ".join(moves)
        if (own := self.read_moves(text)) != text or isinstance(moves, str):
            return read_sequence(own, self._named, unspaced=True)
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


class Variant(Puzzle[S]):
    """A hand-written puzzle with other goals or moves. It keeps what the changes leave true."""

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
        for method in filter(original._overrides, ["successors", "predecessors", "move_cost"]):
            if moves is None and not define:
                setattr(self, method, getattr(original, method))
            elif method != "predecessors":  # without which the moves' own still serve
                raise InputError(
                    f"{original.name} overrides `{method}`, so its moves cannot be chosen or "
                    "added to: only its goals can be changed"
                )
        for method in ("read_moves", "write_moves", "contents"):
            setattr(self, method, getattr(original, method))
        self._original = original
        self._own_goals = goals is not None
        self._same_moves = moves is None
        self._adds_moves = bool(define)
        self._named: dict[str, Move[S]] = dict(original._named)
        for name, text in define.items():
            self._named[name] = self._chain(name, text)
        self.name, self.description = original.name, original.description
        self.ranker, self.drawing = original.ranker, original.drawing
        self.examples, self.named_goals = original.examples, original.named_goals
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
        named, steps = self._named, read_sequence(text, self._named)
        if name in named:
            raise InputError(f"there is already a move called {name}")
        if any(amount < 0 for _, amount in steps):
            raise InputError(f"move {name}: a hand-written puzzle's moves cannot be inverted")
        return Chain(name, [named[step] for step, amount in steps for _ in range(amount)])

    @cached_property
    def home(self) -> S:
        try:
            return self._original.home
        except InputError:
            return super().home

    @property
    def has_heuristic(self) -> bool:
        return self._original.has_heuristic and not self._own_goals and not self._adds_moves

    def parse(self, text: str) -> S:
        return self._original.parse(text)

    def format(self, state: S) -> str:
        return self._original.format(state)

    def is_goal(self, state: S) -> bool:
        return super().is_goal(state) if self._own_goals else self._original.is_goal(state)

    def heuristic(self, state: S) -> int:
        return self._original.heuristic(state) if self.has_heuristic else 0

    def solvability(self, state: S) -> Verdict:
        verdict = Verdict(None) if self._own_goals else self._original.solvability(state)
        return verdict if self._same_moves or verdict.solvable is False else Verdict(None)
