"""The python engine's breadth-first search tree: the reference for the compiled builders."""

from collections.abc import Callable, Iterable, Iterator
from sys import getsizeof
from typing import Any

from permsearch.model.context import Context
from permsearch.model.costs import require_unit_costs
from permsearch.model.graph import Graph, Node
from permsearch.model.puzzle import Puzzle
from permsearch.tables.levels import FARTHEST, Levels

_ENTRY_OVERHEAD = 120  # bytes: a share of a dictionary, a list and a link
_MEASURED_LEVELS = 64  # then one in so many, since measuring a state can cost more than its level


def footprint(state: Any, key: Callable[[Any], Any] | None = None) -> int:
    """About how many bytes one more state costs a search that remembers it, and its `key`."""
    if key:
        return footprint(state) + footprint(key(state)) - _ENTRY_OVERHEAD
    parts = (
        state if isinstance(state, tuple | frozenset) else getattr(state, "__dict__", {}).values()
    )
    nested = sum(getsizeof(part) for part in parts if not isinstance(part, int | str))
    return getsizeof(state) + nested + _ENTRY_OVERHEAD


class Tree(Levels):
    """The states within some depth of the roots, each with the path by which it was found."""

    def __init__(
        self, puzzle: Puzzle[Any], roots: Iterable[Any], context: Context, backward: bool = False
    ) -> None:
        self.counts = []
        self.links: dict[Any, Node] = {}  # by key, in order of discovery
        self.frontier: list[Node] = []
        self.depth, self._state_bytes = -1, 0
        self._puzzle, self._roots, self._context = puzzle, roots, context
        self._graph, self._backward = Graph(puzzle), backward

    @classmethod
    def behind(cls, puzzle: Puzzle[Any], context: Context) -> "Tree":
        """The tree that grows backward from the goals."""
        return cls(puzzle, puzzle.goals, context, backward=True)

    def states(self) -> list[Any]:
        """One state for each key, in order of discovery."""
        return [node[0] for node in self.links.values()]

    def grow(self, elsewhere: int = 0, report: Callable[[], None] | None = None) -> Iterator[Any]:
        """Add a level, yielding each new key. `elsewhere` more states are held in memory."""
        level = []
        found = self._from_frontier(elsewhere, report) if self.links else self._from_roots()
        for key, node in found:
            self.links[key] = node
            level.append(node)
            yield key
        if self._backward and self.depth >= 0:  # a step backward need not show its cost
            self._graph.look_for_costs(level, report or self._context.check)
        if level:
            self.frontier, self.depth = level, self.depth + 1

    def _from_roots(self) -> Iterator[tuple[Any, Node]]:
        """There may be millions of goals, so listing them obeys the limits."""
        key_of = self._graph.key
        for number, root in enumerate(self._roots, 1):
            if (key := key_of(root) if key_of else root) not in self.links:
                if tracer := self._context.tracer:
                    tracer.open(root, 0, backward=self._backward)
                yield key, (root, None, None)
            if number % 256 == 0:
                self._context.require(len(self.links) * footprint(root), "listing the goals")
                self._context.report("listing the goals", 0, number)

    def _from_frontier(
        self, elsewhere: int, report: Callable[[], None] | None
    ) -> Iterator[tuple[Any, Node]]:
        graph, expand = self._graph, self._context.expand
        neighbours, key_of = graph.parents if self._backward else graph.children, graph.key
        if self.depth < _MEASURED_LEVELS or self.depth % _MEASURED_LEVELS == 0:
            self._state_bytes = footprint(self.frontier[0][0], key_of)
        links, size = self.links, self._state_bytes
        tracer, depth, backward = self._context.tracer, self.depth + 1, self._backward
        for node in self.frontier:
            try:
                steps = [*neighbours(node[0])]
                expand(len(steps), (len(links) + elsewhere) * size, report)
                if tracer:
                    tracer.expand(node[0], backward=backward)
                for name, state in steps:
                    if (key := key_of(state) if key_of else state) not in links:
                        if tracer:
                            tracer.open(state, depth, None, (name, node[0]), backward=backward)
                        yield key, (state, name, node)
            except (TypeError, ValueError):  # a checked look at these steps may name the cause
                (self._puzzle.predecessors if self._backward else self._puzzle.successors)(node[0])
                require_unit_costs(self._puzzle, "a breadth-first search")
                raise

    def advance(self) -> int:
        count = sum(1 for _ in self.grow(report=self._report))
        self._report()
        return count

    def _report(self) -> None:
        self._context.report("counting states", len(self.counts), len(self.links))

    def has_more(self) -> bool:
        return any(self._from_frontier(0, self._report))

    def farthest(self) -> list[Any]:
        return [node[0] for node in self.frontier[:FARTHEST]]
