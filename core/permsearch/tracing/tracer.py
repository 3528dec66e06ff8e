"""What a strategy tells about its frontier, and the record that is kept of it."""

import math
from collections.abc import Callable
from typing import Any

from attrs import define, field, frozen

from permsearch.model.errors import PermsearchError
from permsearch.model.puzzle import Puzzle

#: The record ends at whichever comes first. Beyond them a page is slow, and its tree is a blur.
MOST_EXPANSIONS, _MOST_NODES = 500, 20_000


def json_number(value: float | None) -> float | str | None:
    """`value` as JSON can hold it, which has no fractions, no NumPy numbers and no infinity."""
    if value is None or isinstance(value, int):
        return value
    return float(value) if math.isfinite(value) else "Infinity"


@frozen
class Expansion:
    """A state whose children a search has generated. `text` is how the puzzle writes it.

    `g` is the cost of the way to it, or from it to a goal if the expansion is `backward`. `h` is
    None without a heuristic. `frontier` counts the states that wait afterwards, on both sides, and
    is None if the strategy does not tell. `bound` is that of the pass, in iterative deepening.
    """

    number: int
    state: Any
    text: str
    g: float
    h: float | None
    frontier: int | None
    backward: bool = False
    bound: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """The fields that `--json` prints."""
        return {
            "expansion": self.number,
            "state": self.text,
            "g": json_number(self.g),
            "h": json_number(self.h),
            "frontier": self.frontier,
            "backward": self.backward,
            "bound": json_number(self.bound),
        }


@define(eq=False)
class Node:
    """One entry of the frontier. `opened` and `closed` count the expansions made by then."""

    state: Any
    g: float
    h: float | None
    move: str | None
    parent: "Node | None"
    backward: bool
    priority: tuple[float, ...]
    turn: int  # which decides between equal priorities
    opened: int
    closed: int | None = None
    fate: str = "waiting"  # or expanded, dropped, or replaced by another way to the state
    twin: "Node | None" = None  # an earlier entry for the state that waits too, in a pass


@define
class Pass:
    """The nodes of one pass of iterative deepening, or of all of any other search."""

    bound: float | None
    nodes: list[Node] = field(factory=list)


class Tracer:
    """A strategy finds one as `context.tracer` when it is traced, and None otherwise.

    It calls `open` for each state that joins its frontier, and `expand` or `drop` for each that
    leaves. The tracer mirrors that frontier, and records the beginning of the search in `passes`.
    """

    def __init__(self, puzzle: Puzzle[Any], listener: Callable[[Expansion], None] | None) -> None:
        self.puzzle, self._listener = puzzle, listener
        self.passes = [Pass(None)]
        self.recorded = 0  # expansions
        self.cut = False  # whether the search went on after the record
        self.knows_frontier = True
        self._count = self._turns = self._size = self._nodes = 0
        self._bound: float | None = None
        self._waiting: dict[tuple[bool, Any], Node] = {}
        self._parents: dict[tuple[bool, Any], Node] = {}
        self._latest: Node | None = None  # expanded, and not yet reported

    def __bool__(self) -> bool:
        """False once nobody is looking, so that the rest of the search runs at full speed."""
        return not self.cut or self._listener is not None

    def open(
        self,
        state: Any,
        g: float,
        h: float | None = None,
        link: tuple[str, Any] | None = None,
        priority: tuple[float, ...] = (),
        *,
        first: bool = False,
        backward: bool = False,
    ) -> None:
        """`state` joins the frontier. `link` is the move and the state that it was found by.

        The least `priority` leaves first. Among equals it goes last, or else `first`.
        """
        move = link[0] if link else None
        parent = self._parents.get(self._place(link[1], backward)) if link else None
        self._turns += 1
        turn = -self._turns if first else self._turns
        node = Node(state, g, h, move, parent, backward, priority, turn, self._count)
        if self._bound is None:
            self._close(state, backward, "replaced")
        place = self._place(state, backward)
        node.twin, self._waiting[place] = self._waiting.get(place), node
        self._size += 1
        if not self.cut:
            self.passes[-1].nodes.append(node)
            self._nodes += 1

    def expand(self, state: Any, *, backward: bool = False) -> None:
        """`state` leaves the frontier, and its children are about to join it."""
        self.flush()
        self.cut = self._count >= MOST_EXPANSIONS or self._nodes >= _MOST_NODES
        self._count += 1
        self._latest = self._close(state, backward, "expanded")
        if self._latest is None:
            text = self.puzzle.format(state)
            raise PermsearchError(f"the strategy expanded {text} without `tracer.open` before")
        if not self.cut:
            self.recorded = self._count
            self._parents[self._place(state, backward)] = self._latest

    def drop(self, state: Any, *, backward: bool = False) -> None:
        """`state` leaves the frontier unexpanded: it is over a bound, or left out of a beam."""
        self._close(state, backward, "dropped")

    def restart(self, bound: float) -> None:
        """A pass begins, with an empty frontier. In it, a state may wait once for each path."""
        self.flush()
        self._waiting, self._size, self._bound = {}, 0, bound
        if not self.cut:
            self.passes = [*(each for each in self.passes if each.nodes), Pass(bound)]

    def flush(self) -> None:
        """Report the latest expansion, now that the frontier after it is known."""
        node, self._latest = self._latest, None
        if node and self._listener:
            text, size = self.puzzle.format(node.state), self._size if self.knows_frontier else None
            self._listener(
                Expansion(
                    self._count, node.state, text, node.g, node.h, size, node.backward, self._bound
                )
            )

    def _place(self, state: Any, backward: bool) -> tuple[bool, Any]:
        return backward, self.puzzle.key(state)

    def _close(self, state: Any, backward: bool, fate: str) -> Node | None:
        place = self._place(state, backward)
        if node := self._waiting.pop(place, None):
            self._size -= 1
            if node.twin:
                self._waiting[place] = node.twin
            if not self.cut:
                node.closed, node.fate = self._count, fate
        return node
