"""Real distances by plain searches, which share no code with the strategies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sized
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any, NamedTuple

from permsearch.model.clock import clock
from permsearch.model.costs import priced_steps
from permsearch.model.puzzle import Puzzle

_EDGES_PER_STATE = 6  # caps the moves tried too, or a puzzle with many would take too long
_USUAL_WIDTH = 50  # entries in a state; wider ones are kept in proportionally smaller numbers
#: The name of each move from a state, forward or backward, and the state at its other end.
Steps = Iterable[tuple[str, Any]]


class Ball(NamedTuple):
    """States, nearest first. `complete` if no others can be reached."""

    states: list[Any]
    complete: bool


def explore(
    sources: Iterable[Any], steps: Callable[[Any], Steps], most: int, deadline: float
) -> Ball:
    """Up to about `most` states nearest to `sources`."""
    queue = list(dict.fromkeys(islice(sources, most + 1)))
    if len(queue) > most:
        return Ball(queue, False)
    if queue and isinstance(queue[0], Sized):
        most = most * _USUAL_WIDTH // max(len(queue[0]), _USUAL_WIDTH)
    seen, edges = set(queue), most * _EDGES_PER_STATE
    for state in queue:
        for _, neighbour in steps(state):
            edges -= 1
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
            if edges < 0 or len(queue) > most or clock() > deadline:
                return Ball(queue, False)
    return Ball(queue, True)


def steps_on(puzzle: Puzzle[Any], state: Any) -> list[tuple[str, Any, Any]]:
    """The name, the child and the cost of each move. No search needs the moves of a goal."""
    try:
        return priced_steps(puzzle, state)
    except LookupError:  # as from a dict of roads that lists none out of the destination
        if puzzle.is_goal(state) and puzzle.why_not_backward:
            return []
        raise


def children(puzzle: Puzzle[Any], state: Any) -> list[tuple[str, Any]]:
    """The name and the child of each move."""
    return [(name, child) for name, child, _ in steps_on(puzzle, state)]


def steps_back(puzzle: Puzzle[Any], state: Any) -> Steps:
    """`puzzle.predecessors`, but lazily where that is possible, since a move may list very many."""
    if puzzle._overrides("predecessors") or puzzle._lacks_predecessors:
        return puzzle.predecessors(state)
    return ((move.name, parent) for move in puzzle.moves for parent in move.predecessors(state))


def _cheapest(goals: Iterable[Any], before: dict[Any, list[tuple[Any, Any]]]) -> dict[Any, Any]:
    """Dijkstra's search back from `goals`. `before` has each state's parents, with the costs."""
    ties, costs = count(), {}
    heap = [(0, next(ties), state) for state in goals]
    while heap:
        cost, _, state = heappop(heap)
        if state not in costs:
            costs[state] = cost
            for parent, step in before[state]:
                heappush(heap, (cost + step, next(ties), parent))
    return costs


class Distances:
    """What brute force can tell of the way to a goal.

    `bounds` holds the cost of a real solution of each of its states, cheapest first. It comes
    from a search backward from the goals or else forward from `starts`. It never merges states by
    their keys, and under a key it goes forward, since a listed goal then stands for others too.
    """

    def __init__(self, puzzle: Puzzle[Any], starts: list[Any], most: int, deadline: float) -> None:
        backward = puzzle.why_not_backward is None and not puzzle.has_key
        before: dict[Any, list[tuple[Any, Any]]] = defaultdict(list)
        expanded = set()

        def steps(state: Any) -> Steps:
            if backward:
                for name, parent in steps_back(puzzle, state):
                    before[state].append((parent, puzzle.move_cost(parent, name)))
                    yield name, parent
            else:
                for name, child, cost in steps_on(puzzle, state):
                    before[child].append((state, cost))
                    yield name, child
            expanded.add(state)

        seen, exhausted = explore(puzzle.goals if backward else starts, steps, most, deadline)
        self.bounds = _cheapest(filter(puzzle.is_goal, seen), before)
        #: Whether `bounds` holds every solvable state.
        self.complete = exhausted and backward
        self._closed = set(seen if exhausted else ())  # their solutions would all be in `bounds`
        #: The states that were given, and every state that was met.
        self.starts, self.seen = starts, seen
        # Any way to a goal either lies among the known moves, or leaves by an unexpanded state.
        self._exits = (each for each in seen if each not in expanded or puzzle.is_goal(each))
        self._before = before

    @cached_property
    def least(self) -> dict[Any, Any]:
        """After a forward search, what solving each state costs at least, unless none can."""
        return _cheapest(self._exits, self._before)

    def unsolvable(self, state: Any) -> bool:
        """Whether `state` is proven to have no solution."""
        return state not in self.bounds and (self.complete or state in self._closed)
