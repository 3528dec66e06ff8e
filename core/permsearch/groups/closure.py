"""Closures: all that some steps can reach in a graph, and the rows that cancel over GF(2).

Each function is lazy, so a caller that wants at most so many results can stop with `islice`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

Node = TypeVar("Node")
Step = TypeVar("Step")


def reachable(
    roots: Iterable[Node],
    neighbours: Callable[[Node], Iterable[Node]],
    key: Callable[[Node], Hashable] = lambda node: node,
) -> Iterator[Node]:
    """`roots` and all that they lead to, breadth first. Of nodes with one `key`, only the first."""
    seen: set[Hashable] = set()
    found: list[Node] = []  # the queue: it grows while `map` works through it
    for node in chain(roots, chain.from_iterable(map(neighbours, found))):
        if (name := key(node)) not in seen:
            seen.add(name)
            found.append(node)
            yield node


def shortest_paths(
    root: Node, edges: Callable[[Node], Iterable[tuple[Step, Node]]]
) -> Iterator[tuple[Node, tuple[Step, ...]]]:
    """A breadth-first spanning tree: each node that `root` leads to, with the steps to it."""
    start: tuple[Node, tuple[Step, ...]] = root, ()
    return reachable(
        [start],
        lambda found: ((child, (*found[1], step)) for step, child in edges(found[0])),
        key=lambda found: found[0],
    )


def cancelling_sets(rows: Iterable[int]) -> Iterator[set[int]]:
    """A basis of the sets of `rows`, by their numbers, whose bits cancel under exclusive or.

    This is Gaussian elimination over GF(2). A set is given as soon as its last row is read.
    """
    basis: list[tuple[int, set[int]]] = []
    for number, row in enumerate(rows):
        members = {number}
        for pivot, its_members in basis:
            if row ^ pivot < row:  # the row has the pivot's highest bit
                row, members = row ^ pivot, members ^ its_members
        if row:
            basis.append((row, members))
        else:
            yield members
