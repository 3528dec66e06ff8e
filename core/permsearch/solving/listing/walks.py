"""Two ways to list the solutions of one length, which give the same list in the same order."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Any

from attrs import evolve

from permsearch import jit
from permsearch.heuristics.patterns.database_sets import database_sets
from permsearch.model.context import Context
from permsearch.model.errors import DepthLimitError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Status
from permsearch.model.strategy import Strategy
from permsearch.permutation.as_data import as_data
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.solving.escalation import growing_seconds
from permsearch.solving.listing.canonical import Grammar, History, stays_canonical
from permsearch.solving.listing.rules import Path
from permsearch.solving.race import clock

_REMEMBERED = 1 << 17  # distances
_NEXT_LENGTH = 3  # about how many times as long it takes as all the lengths before it
_ONE_THREAD = 50_000  # nodes, in the last length
_MOST_PAIRS = 1_000_000  # of cases, times slots: more take too long to compare

#: Yields solutions, and None now and then. Returns whether a longer solution may exist.
Steps = Generator[Path | None, None, bool]


class Walk(ABC):
    """A way to list the solutions of one length from one start."""

    #: The seconds that it has run, with any handicap.
    charged = 0.0

    @abstractmethod
    def steps(self, start: Any, length: int, shortest: bool) -> Steps:
        """`shortest` promises that `start` has no shorter solution, and that no move is banned."""


class OracleWalk(Walk):
    """Walks down the tree of moves, entering only states from which the goal is still in reach.

    So the wait for the next solution stays short, however many there are.
    """

    def __init__(
        self,
        puzzle: Puzzle[Any],
        grammar: Grammar,
        canonical: bool,
        oracle: Strategy,
        context: Context,
    ) -> None:
        self._puzzle, self._grammar, self._oracle, self._context = puzzle, grammar, oracle, context
        self._by_playing = canonical and as_data(puzzle) is None
        self._known: dict[Any, tuple[float, bool]] = {}  # a bound, and whether it is exact

    def steps(self, start: Any, length: int, shortest: bool) -> Steps:
        puzzle, cut = self._puzzle, False
        if not shortest and (distance := self.distance(start, length)) > length:
            return distance < math.inf
        path: dict[Any, str] = {start: ""}  # in order: each state, and the move that led to it
        choices = [self._choices(path, self._grammar.start)]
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
            if (after := self._grammar.after(history, name)) and (
                not self._by_playing
                or stays_canonical(self._puzzle, [*path, child], [*path.values(), name][1:])
            ):
                yield name, child, after

    def distance(self, state: Any, most: int) -> float:
        """The distance of `state` if it is at most `most`, else a lower bound above that."""
        bound, exact = self._known.get(state, (0, False))
        if exact or bound > most:
            return bound
        context = self._context
        probe = context.child(limits=evolve(context.limits, depth=most))
        try:
            result = self._oracle.search(self._puzzle, state, probe)
            bound, exact = len(result.moves) if result.status is Status.SOLVED else math.inf, True
        except DepthLimitError:
            bound = max(probe.lower_bound, most + 1)
        context.expanded += probe.expanded
        context.generated += probe.generated
        if len(self._known) >= _REMEMBERED:
            self._known.clear()
        self._known[state] = bound, exact
        return bound


class CompiledWalk(Walk):
    """Passes of the IDA* kernel, over pattern databases that grow between lengths."""

    def __init__(
        self, puzzle: PermutationPuzzle, grammar: Grammar, canonical: bool, context: Context
    ) -> None:
        self._puzzle, self._context, self._sets = puzzle, context, database_sets(puzzle)
        comparable = len(puzzle.cases) ** 2 * puzzle.pieces.slots <= _MOST_PAIRS
        self._skips_merging = comparable and not canonical
        self._last_nodes = math.inf
        with jit.running(context):
            from permsearch.solving.listing import compiled

            self._pruning = compiled.compiled_grammar(puzzle, grammar)
            self._sets.heuristic(context)

    def steps(self, start: Any, length: int, shortest: bool) -> Steps:
        puzzle, context, sets, pruning = self._puzzle, self._context, self._sets, self._pruning
        if _NEXT_LENGTH * sets.searched >= growing_seconds(sets, context):
            sets.grow(context)
        heuristic = sets.heuristic(context)
        if heuristic.rules_out(start):
            return False
        if narrowed := shortest and self._skips_merging:  # no shortest solution has such a pair
            from permsearch.solving.listing import compiled

            pruning = compiled.compiled_grammar(puzzle, Grammar(puzzle, "merging"))
        threads = context.threads if self._last_nodes > _ONE_THREAD else 1
        from permsearch.solving.listing import compiled

        found = compiled.solutions(
            pruning, heuristic.compiled_databases, start, length, threads, context
        )
        before, names = context.generated, [move.name for move in puzzle.moves]
        while True:
            began = clock()
            try:
                moves = next(found)
            except StopIteration as end:
                self._last_nodes = context.generated - before
                return bool(end.value or narrowed)
            sets.searched += clock() - began
            yield None if moves is None else tuple(names[move] for move in moves)
