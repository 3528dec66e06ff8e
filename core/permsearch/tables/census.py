"""The states at each distance."""

from typing import Any

from attrs import frozen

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
