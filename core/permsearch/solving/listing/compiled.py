"""The compiled engine of listings: every solution of one length, in move order, on all threads."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Generator
from heapq import merge

from permsearch.heuristics.patterns.database import IMPOSSIBLE
from permsearch.jit.arrays import CompiledDatabases
from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.deepening import Descent
from permsearch.search.compiled.deepening_kernel import descend
from permsearch.search.compiled.move_pruning import MovePruning, Row
from permsearch.solving.listing.canonical import Grammar, History

_MOST_ARCS = 200_000
_WANTED = 256  # solutions, after which a slice ends early
_MOST_WAITING = 100_000  # solutions of a thread that is ahead of the others


def compiled_grammar(puzzle: PermutationPuzzle, grammar: Grammar) -> MovePruning:
    """The grammar as the kernel takes it.

    If it has too many states, the later ones remember only the last move, and so allow too much.
    """
    descend.load()
    names = [move.name for move in puzzle.moves for _ in move.cases]
    rows: dict[History, Row] = {}
    waiting, known = deque([grammar.start]), {grammar.start}
    while waiting:
        row = rows[history := waiting.popleft()] = []
        for case, name in enumerate(names):
            after = grammar.after(history, name)
            if after and after not in known and len(known) * len(names) > _MOST_ARCS:
                after = grammar.after(History(frozenset()), name)
            if after:
                row.append((case, after))
                waiting += {after} - known
                known.add(after)
    return MovePruning(puzzle, rows)


def solutions(
    pruning: MovePruning,
    databases: CompiledDatabases,
    start: Board,
    length: int,
    threads: int,
    context: Context,
) -> Generator[list[int] | None, None, bool]:
    """The move numbers of each solution of `length` moves, and a None after each slice of work.

    A solution visits no state twice, and no goal before its end. Returns whether a longer one may
    exist. Each thread searches a share of the tree in order, so a solution is given out as soon as
    all the threads have passed it.
    """
    if pruning.parity(start) not in (None, length % 2):
        return True
    found: dict[Descent, list[list[int]]] = {}
    for share in range(threads):
        descent = Descent(pruning, databases, length, context, threads, _WANTED, simple=True)
        descent.begin([start], length, share, threads)
        found[descent] = []
    move_of, active = pruning.steps.move_of.tolist(), list(found)
    while active:
        running = [descent for descent in active if len(found[descent]) < _MOST_WAITING]
        in_threads(Descent.advance, running, threads)
        for descent in running:
            descent.count_work(context)
            found[descent] += descent.found.tolist()
        positions = {descent: position for descent in active if (position := descent.position())}
        active, passed = list(positions), min(positions.values(), default=[math.inf])
        ready = [rows[: bisect_left(rows, passed)] for rows in found.values()]
        for rows, given in zip(found.values(), ready, strict=True):
            del rows[: len(given)]
        for _, *cases in merge(*ready):
            yield [move_of[case] for case in cases]
        context.check()
        yield None
    # If every path ended with more moves to spare than any bound asks for, none was cut short.
    tables = databases.tables
    highest = len(tables.look_ups) * int(tables.bounds[tables.bounds < IMPOSSIBLE].max(initial=0))
    return length - max(descent.deepest for descent in found) <= highest + 2
