"""The one driver over levels, and the interface that every builder gives it."""

from abc import ABC, abstractmethod
from typing import Any

from attrs import frozen

from permsearch.model.errors import OUT_OF_MEMORY, LimitError

FARTHEST = 5  # how many of the deepest states a census keeps


@frozen
class Census:
    """`counts[d]` states lie at distance d. `farthest` holds a few of those at the last depth.

    If it is not `complete`, the counts are right as far as they go. `reason` then names the limit
    of time or memory that ended it, and is empty if it went to the depth that was asked for.
    """

    counts: list[int]
    complete: bool
    farthest: list[Any]
    reason: str = ""

    @property
    def total(self) -> int:
        """How many states were counted."""
        return sum(self.counts)


class Levels(ABC):
    """A breadth-first search that makes one level at a time."""

    #: The states at each finished depth. The driver appends to it.
    counts: list[int]

    @abstractmethod
    def advance(self) -> int:
        """Make the next level, at first that of the roots. Returns the states that it counts."""

    @abstractmethod
    def has_more(self) -> bool:
        """Whether the next level would hold a state. No level can be made afterwards."""

    @abstractmethod
    def farthest(self) -> list[Any]:
        """Up to FARTHEST states of the last finished level."""


def deepen(levels: Levels, depth: int | None) -> None:
    """Make the levels down to `depth`, or all of them."""
    while (depth is None or len(levels.counts) <= depth) and (count := levels.advance()):
        levels.counts.append(count)


def finish(levels: Levels, depth: int | None) -> bool:
    """Make the levels down to `depth`, and say whether those are all that there are."""
    deepen(levels, depth)
    if depth is None or len(levels.counts) <= depth:  # it stopped at an empty level
        return True
    return len(levels.counts) == depth + 1 and not levels.has_more()


def count(levels: Levels, depth: int | None) -> Census:
    """The census down to `depth`. At a limit met on the way, it keeps the finished levels."""
    complete, reason = False, ""
    try:
        complete = finish(levels, depth)
    except (LimitError, MemoryError) as error:
        reason = str(error) if isinstance(error, LimitError) else OUT_OF_MEMORY
    if depth is not None and len(levels.counts) > depth + 1:  # it resumed from a deeper checkpoint
        return Census(levels.counts[: depth + 1], False, [])
    return Census(levels.counts, complete, levels.farthest(), reason)
