"""The compiled engine of `idastar` where moves have costs and pattern databases count moves.

It lists the solutions of each length in turn, until even the cheapest moves would make a longer
one no cheaper than the best.
"""

import math

from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.model.costs import least_cost
from permsearch.model.heuristic import Heuristic
from permsearch.model.result import Result
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.deepening import Descent
from permsearch.search.compiled.deepening_kernel import descend
from permsearch.search.compiled.move_pruning import move_pruning
from permsearch.search.compiled.term_rules import move_names, rules

_SOLUTIONS = 4096  # in one slice


def idastar(
    puzzle: PermutationPuzzle, start: Board, heuristic: Heuristic, context: Context
) -> Result:
    """A cheapest solution. Once the passes are long enough, each is divided among the threads."""
    if puzzle.is_goal(start):
        return context.solved([])
    descend.load()
    pruning, databases = move_pruning(puzzle, context), heuristic.compiled_databases
    assert databases is not None
    costs, least = rules(puzzle).costs, least_cost(puzzle)
    best: tuple[float, list[int]] = math.inf, []
    length = max(1, heuristic(start) // least)
    while length * least < best[0]:
        context.reach(length * least)
        threads = context.threads if context.generated > _SOLUTIONS else 1
        active = [
            Descent(pruning, databases, length, context, threads, _SOLUTIONS)
            for _ in range(threads)
        ]
        for share, descent in enumerate(active):
            descent.begin([start], length, share, threads)
        while active and length * least < best[0]:
            in_threads(Descent.advance, active, threads)
            for descent in active:
                descent.count_work(context)
                if len(paths := descent.found[:, 1:]):
                    totals = costs[paths].sum(axis=1)
                    best = min(best, (int(totals.min()), paths[totals.argmin()].tolist()))
            active = [descent for descent in active if not descent.finished]
            context.check()
        length += 1
    context.reach(int(best[0]))
    return context.solved(move_names(puzzle, best[1]))
