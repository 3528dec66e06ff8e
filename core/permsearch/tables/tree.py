"""The python engine's breadth-first search tree: the reference for the compiled builders."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from sys import getsizeof
from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.tables.levels import FARTHEST, Levels

#: For each state, the move and the state that it was found by, or None for a root.
Links = Mapping[Any, tuple[str, Any] | None]

_ENTRY_OVERHEAD = 120  # bytes: a share of a dictionary, a list and a link


def footprint(state: Any) -> int:
    """About how many bytes one more state costs a search that remembers it."""
    parts = (
        state if isinstance(state, tuple | frozenset) else getattr(state, "__dict__", {}).values()
    )
    nested = sum(getsizeof(part) for part in parts if not isinstance(part, int | str))
    return getsizeof(state) + nested + _ENTRY_OVERHEAD


def moves_to_root(links: Links, state: Any) -> list[str]:
    """The names of the moves on the way from `state` to a root, the nearest first."""
    names = []
    while link := links[state]:
        name, state = link
        names.append(name)
    return names


class Tree(Levels):
    """The states within some depth of the roots, each linked to the one that it was found from."""

    def __init__(
        self,
        roots: Iterable[Any],
        neighbours: Callable[[Any], list[tuple[str, Any]]],
        context: Context,
    ) -> None:
        self.counts = []
        self.links: dict[Any, tuple[str, Any] | None] = {}  # in order of discovery
        self.frontier: list[Any] = []
        self.depth = -1
        self._roots, self._neighbours, self._context = roots, neighbours, context

    @classmethod
    def behind(cls, puzzle: Puzzle[Any], context: Context) -> "Tree":
        """The tree that grows backward from the goals."""
        return cls(puzzle.goals, puzzle.predecessors, context)

    def grow(self, elsewhere: int = 0, report: Callable[[], None] | None = None) -> Iterator[Any]:
        """Add a level, yielding each new state. `elsewhere` more states are held in memory."""
        level = []
        found = self._from_frontier(elsewhere, report) if self.links else self._from_roots()
        for state, link in found:
            self.links[state] = link
            level.append(state)
            yield state
        if level:
            self.frontier, self.depth = level, self.depth + 1

    def _from_roots(self) -> Iterator[tuple[Any, None]]:
        """There may be millions of goals, so listing them obeys the limits."""
        for number, root in enumerate(self._roots, 1):
            if root not in self.links:
                yield root, None
            if number % 256 == 0:
                self._context.require(len(self.links) * footprint(root), "listing the goals")
                self._context.report("listing the goals", 0, number)

    def _from_frontier(
        self, elsewhere: int, report: Callable[[], None] | None
    ) -> Iterator[tuple[Any, tuple[str, Any]]]:
        links, size = self.links, footprint(self.frontier[0])
        for state in self.frontier:
            neighbours = self._neighbours(state)
            self._context.expand(len(neighbours), (len(links) + elsewhere) * size, report)
            for name, neighbour in neighbours:
                if neighbour not in links:
                    yield neighbour, (name, state)

    def advance(self) -> int:
        count = sum(1 for _ in self.grow(report=self._report))
        self._report()
        return count

    def _report(self) -> None:
        self._context.report("counting states", len(self.counts), len(self.links))

    def has_more(self) -> bool:
        return any(self._from_frontier(0, self._report))

    def farthest(self) -> list[Any]:
        return self.frontier[:FARTHEST]
