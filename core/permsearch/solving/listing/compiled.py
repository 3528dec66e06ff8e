"""The compiled walk: the solutions of one length, by a pass of IDA* over pattern databases."""

import math
from collections import deque

from permsearch import jit
from permsearch.heuristics.patterns.database_sets import database_sets
from permsearch.model.clock import clock
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.deepening import Pass
from permsearch.search.compiled.move_pruning import MovePruning, Row
from permsearch.search.compiled.rule_arrays import move_names
from permsearch.solving import shares
from permsearch.solving.escalation import growing_seconds
from permsearch.solving.listing.canonical import History, SequenceFilter
from permsearch.solving.listing.oracle import Solutions

_MOST_ARCS = 200_000  # of the automaton: more take seconds to make
_MOST_PAIRS = 1_000_000  # of cases, times slots: more take too long to compare


class CompiledWalk:
    """Lists what `OracleWalk` does, on all threads. The databases grow between lengths."""

    def __init__(
        self,
        puzzle: PermutationPuzzle,
        sequences: SequenceFilter,
        canonical: bool,
        context: Context,
    ) -> None:
        self._puzzle, self._context, self._sets = puzzle, context, database_sets(puzzle)
        comparable = len(puzzle.cases) ** 2 * puzzle.pieces.slots <= _MOST_PAIRS
        self._skips_merging = comparable and not canonical
        self._last_nodes = math.inf
        with jit.running(context):
            self._pruning = _as_pruning(puzzle, sequences)
            self._sets.heuristic(context)

    def solutions(self, start: Board, length: int, shortest: bool) -> Solutions:
        """Those of `length` moves. `shortest` promises that `start` has no shorter one, and that no
        move is banned.
        """
        puzzle, context, sets, pruning = self._puzzle, self._context, self._sets, self._pruning
        if shares.NEXT_LENGTH * sets.searched >= growing_seconds(sets, context):
            sets.grow(context)
        heuristic = sets.heuristic(context)
        if heuristic.rules_out(start):
            return False
        if pruning.parity(start) not in (None, length % 2):
            return True
        if narrowed := shortest and self._skips_merging:  # no two moves of a shortest one merge
            pruning = _as_pruning(puzzle, SequenceFilter(puzzle, "merging"))
        databases, last = heuristic.compiled_databases, self._last_nodes
        search = Pass(pruning, databases, start, length, context, last, many=True, simple=True)
        names, began = move_names(puzzle, range(len(puzzle.cases))), clock()
        for found in search.slices(in_order=True):
            sets.searched += clock() - began
            yield from (tuple(names[case] for case in cases) for cases in found)
            yield None
            began = clock()
        self._last_nodes = search.generated
        return narrowed or search.cut_short()


def _as_pruning(puzzle: PermutationPuzzle, sequences: SequenceFilter) -> MovePruning:
    """The filter as the kernel takes it.

    If it has too many states, the later ones remember only the last move, and so allow too much.
    """
    names = move_names(puzzle, range(len(puzzle.cases)))
    rows: dict[History, Row] = {}
    waiting, known = deque([sequences.start]), {sequences.start}
    while waiting:
        row = rows[history := waiting.popleft()] = []
        for case, name in enumerate(names):
            after = sequences.after(history, name)
            if after and after not in known and len(known) * len(names) > _MOST_ARCS:
                after = sequences.after(History(frozenset()), name)
            if after:
                row.append((case, after))
                waiting += {after} - known
                known.add(after)
    return MovePruning(puzzle, rows)
