"""The walk in Python: the solutions of one length, guided by a search for each distance."""

import math
from collections.abc import Generator, Iterator
from typing import Any

from attrs import evolve

from permsearch.model.context import Context
from permsearch.model.errors import DepthLimitError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data
from permsearch.solving.listing.canonical import History, SequenceFilter, stays_canonical
from permsearch.solving.listing.rules import MoveNames

_REMEMBERED = 1 << 17  # distances: some tens of MB

#: What a walk gives for one length: its solutions in move order, and None after each slice of work.
#: It returns whether a longer solution may exist.
Solutions = Generator[MoveNames | None, None, bool]


class OracleWalk:
    """Walks down the tree of moves, entering only states from which the goal is still in reach.

    So the wait for the next solution stays short, however many there are.
    """

    def __init__(
        self,
        puzzle: Puzzle[Any],
        sequences: SequenceFilter,
        canonical: bool,
        oracle: Strategy,
        context: Context,
    ) -> None:
        self._puzzle, self._sequences = puzzle, sequences
        self._oracle, self._context = oracle, context
        self._by_playing = canonical and as_data(puzzle) is None
        self._known: dict[Any, tuple[float, bool]] = {}  # a bound, and whether it is exact

    def solutions(self, start: Any, length: int, shortest: bool) -> Solutions:
        """Those of `length` moves. `shortest` promises that `start` has no shorter one."""
        puzzle, cut = self._puzzle, False
        if not shortest and (distance := self.distance(start, length)) > length:
            return distance < math.inf
        path: dict[Any, str] = {start: ""}  # in order: each state, and the move that led to it
        choices = [self._choices(path, self._sequences.start)]
        while choices:
            if (choice := next(choices[-1], None)) is None:
                choices.pop()
                path.popitem()
                continue
            (name, state, history), left = choice, length - len(path)
            if puzzle.is_goal(state):
                if not left:
                    yield (*path.values(), name)[1:]
            elif state not in path:
                self._context.check()
                if left and self.distance(state, left) <= left:
                    path[state] = name
                    choices.append(self._choices(path, history))
                else:
                    cut = cut or self._known.get(state, (0, False))[0] < math.inf
                yield None
        return cut

    def _choices(
        self, path: dict[Any, str], history: History
    ) -> Iterator[tuple[str, Any, History]]:
        """The moves that may extend `path`, each with the state and the history that it makes."""
        for name, child in self._puzzle.successors(next(reversed(path))):
            if (after := self._sequences.after(history, name)) and (
                not self._by_playing
                or stays_canonical(self._puzzle, [*path, child], [*path.values(), name][1:])
            ):
                yield name, child, after

    def distance(self, state: Any, most: int) -> float:
        """The distance of `state` if it is at most `most`, else a lower bound above that."""
        bound, exact = self._known.get(state, (0, False))
        if exact or bound > most:
            return bound
        limits = evolve(self._context.limits, depth=most)
        with self._context.stage(limits=limits, probe=True) as probe:
            try:
                result = self._oracle.search(self._puzzle, state, probe)
                bound = len(result.moves) if result.status is Status.SOLVED else math.inf
                exact = True
            except DepthLimitError:
                bound = max(probe.lower_bound, most + 1)
        if len(self._known) >= _REMEMBERED:
            self._known.clear()
        self._known[state] = bound, exact
        return bound
