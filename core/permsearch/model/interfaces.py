"""The states, moves and rankers from which a state space is written by hand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from permsearch.model.ranks import rank_each, unrank_each

S = TypeVar("S", bound=Hashable)


class RegisteredName(str):
    """The name of a puzzle that gave itself none. It is no part of a stored table's identity."""

    __slots__ = ()


class State(ABC):  # noqa: B024
    """An immutable, hashable value. Subclassing is optional: a plain tuple is a `State`."""

    __slots__ = ()

    if not TYPE_CHECKING:  # which would not see the methods that a dataclass generates

        @abstractmethod
        def __hash__(self) -> int: ...

        @abstractmethod
        def __eq__(self, other: object) -> bool: ...

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return issubclass(other, Hashable) if cls is State else NotImplemented


class Move(ABC, Generic[S]):
    """A named step from one state to another."""

    name: str
    #: A number of at least 0, or a method that gives one for the state in which it is played.
    cost: Any = 1

    @abstractmethod
    def apply(self, state: S) -> S | None:
        """The state after this move, or None where it is not legal."""

    def predecessors(self, state: S) -> Iterable[S]:
        """Every state that this move takes to `state`. Only backward searches need it."""
        raise NotImplementedError(f"move {self.name} does not define predecessors")


class Chain(Move[S]):
    """Several moves as one, which costs 1 whatever they cost apart."""

    def __init__(self, name: str, steps: Sequence[Move[S]]) -> None:
        self.name, self.steps = name, steps

    def apply(self, state: S) -> S | None:
        for step in self.steps:
            after = step.apply(state)
            if after is None:
                return None
            state = after
        return state

    def predecessors(self, state: S) -> Iterable[S]:
        states = [state]
        for step in reversed(self.steps):
            states = [parent for child in states for parent in step.predecessors(child)]
        return states


def has_predecessors(move: Move[Any]) -> bool:
    """Whether `move` can be followed backward."""
    if isinstance(move, Chain):
        return all(map(has_predecessors, move.steps))
    return type(move).predecessors is not Move.predecessors


class Ranker(ABC, Generic[S]):
    """A bijection between a declared domain of states and `range(size)`."""

    size: int

    @staticmethod
    def from_functions(
        rank: Callable[[Any], int], unrank: Callable[[int], Any], size: int
    ) -> "Ranker[Any]":
        """The ranker made of `rank(state)` and `unrank(index)`, for the indices below `size`."""
        return _FunctionRanker(rank, unrank, size)

    @abstractmethod
    def rank(self, state: S) -> int:
        """The number of `state`."""

    @abstractmethod
    def unrank(self, index: int) -> S:
        """The state with that number."""

    def rank_many(self, states: Any) -> Any:
        """The ranks of a batch of states, as an array. By default, `rank` of each."""
        return rank_each(self, states)

    def unrank_many(self, indices: Any) -> Any:
        """The states with these numbers, as an array. By default, `unrank` of each."""
        return unrank_each(self, indices)


class _FunctionRanker(Ranker[Any]):
    def __init__(self, rank: Callable[[Any], int], unrank: Callable[[int], Any], size: int) -> None:
        self._rank, self._unrank, self.size = rank, unrank, size

    def rank(self, state: Any) -> int:
        return self._rank(state)

    def unrank(self, index: int) -> Any:
        return self._unrank(index)
