"""The python engine's breadth-first tree."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from permsearch.model.context import Context
from permsearch.tables.reference import footprint

Links = Mapping[Any, tuple[str, Any] | None]


def moves_to_root(links: Links, state: Any) -> list[str]:
    """The names of the moves on the way from `state` to a root, the nearest first."""
    names = []
    while link := links[state]:
        name, state = link
        names.append(name)
    return names


class Tree:
    """The states within `depth` of some roots, each linked to the one that it was found from."""

    def __init__(
        self, roots: Iterable[Any], neighbours: Callable[[Any], list[tuple[str, Any]]]
    ) -> None:
        self.links: dict[Any, tuple[str, Any] | None] = dict.fromkeys(roots)
        self.frontier = list(self.links)
        self.depth = 0
        self._neighbours = neighbours

    def deepen(self, context: Context, elsewhere: int = 0) -> Iterator[Any]:
        """Add a level, yielding each new state. `elsewhere` more states are held in memory."""
        level, self.frontier = self.frontier, []
        self.depth += 1
        size = footprint(level[0])
        for state in level:
            neighbours = self._neighbours(state)
            context.expand(len(neighbours), (len(self.links) + elsewhere) * size)
            for name, neighbour in neighbours:
                if neighbour not in self.links:
                    self.links[neighbour] = name, state
                    self.frontier.append(neighbour)
                    yield neighbour
