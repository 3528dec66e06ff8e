"""The compiled engine of `idastar`: passes, their division among threads, and growing tables."""

import numpy as np

from permsearch.heuristics.guide import Guide
from permsearch.heuristics.library import Library
from permsearch.kernels import arrays as at
from permsearch.kernels.arrays import Stack
from permsearch.kernels.deepening import descend
from permsearch.model.context import Context
from permsearch.model.result import Result
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.informed import OUTSIDE
from permsearch.search.lookout import Lookout
from permsearch.search.pruning import Pruning
from permsearch.tables.engine import in_threads

_QUOTA = 400_000  # nodes in one call: some tens of ms
_QUOTA_CELLS = 200_000_000  # and times the slots and goals that each may have to go through
_CHILDREN = 512  # in a batch
_PARENTS = 64
_SHARES = 8  # for each thread
_SPLIT_NODES = 2_000  # at the depth where a pass is divided
_LOOKOUT_SHARE = 16


class _Outgrown(Exception):
    """The search has paid for larger tables."""


def deepen(puzzle: PermutationPuzzle, start: Board, context: Context, lookout: Lookout) -> Result:
    """Raise the bound until a pass finds a solution, skipping depths of the wrong parity."""
    if puzzle.is_goal(start):
        return context.solved([])
    descend.load()
    library, pruning = Library.of(puzzle), Pruning.of(puzzle, context)
    parity, bound, last = pruning.parity(start), max(1, context.lower_bound), 0
    guide = None
    while True:
        if guide is None:
            guide = library.guide(context)
            if guide.rules_out(start):
                return context.unsolvable(OUTSIDE)
            bound = max(bound, guide.estimate(start))
        bound += parity is not None and bound % 2 != parity
        context.reach(bound)
        threads, before = context.threads if last > _QUOTA // 8 else 1, context.generated
        try:
            cases = _Pass(pruning, guide, start, bound, context).run(threads, library)
        except _Outgrown:
            guide = None
        if guide is None:  # here, where no traceback keeps the old tables alive
            library.grow(context)
            continue
        if cases is not None:
            return context.solved(puzzle.moves[pruning.steps.move_of[case]].name for case in cases)
        bound, last = bound + 1, context.generated - before
        context.reach(bound)
        if result := lookout.look(_LOOKOUT_SHARE):
            return result


class _Pass:
    """A search of everything within one bound."""

    def __init__(
        self, pruning: Pruning, guide: Guide, start: Board, bound: int, context: Context
    ) -> None:
        self._pruning, self._guide, self._start = pruning, guide, start
        self._bound, self._context = bound, context
        self._batch = int(max(2, min(_PARENTS, _CHILDREN / pruning.branching)))

    def _stack(self, threads: int) -> Stack:
        children = self._batch * self._pruning.widest
        nodes = (self._bound + 1) * (children + self._batch)
        lanes, slots = self._guide.lanes, len(self._start)
        self._context.require(threads * 2 * nodes * (lanes + slots + 8), "the search")
        return Stack(
            np.empty((nodes, slots), np.uint16),
            np.empty((nodes, lanes), np.uint16),
            np.empty((nodes, 4), np.int32),
            np.zeros((self._bound + 1, 2), np.int32),
            np.zeros(at.FOUND + 1, np.int64),
            np.zeros((children + 1, 5), np.int32),
            np.zeros((children + 1, lanes), np.uint16),
            np.zeros(children + 1, np.int32),
            np.zeros((self._guide.most_added, children + 1), np.int64),
        )

    def _begin(self, stack: Stack, share: int, shares: int) -> Stack:
        split = int(np.log(_SPLIT_NODES * shares / _SHARES) / np.log(self._pruning.branching))
        stack.states[0], stack.sums[0] = self._start, self._guide.sums(self._start)
        stack.nodes[0], stack.cursors[0], stack.registers[:] = 0, (0, 1), 0
        settings = self._bound, self._batch, min(split + 1, -(-self._bound // 2)), shares, share
        stack.registers[[at.BOUND, at.BATCH, at.SPLIT, at.SHARES, at.SHARE]] = settings
        return stack

    def _descend(self, stack: Stack) -> None:
        pruning = self._pruning
        quota = min(_QUOTA, _QUOTA_CELLS // (len(self._start) + len(pruning.goals)))
        descend(pruning.steps, pruning.automaton, self._guide.arrays, pruning.goals, stack, quota)

    def run(self, threads: int, library: Library) -> list[int] | None:
        """The cases of a solution. Threads work in rounds, so timing does not affect which."""
        context, shares = self._context, _SHARES * threads if threads > 1 else 1
        waiting = list(range(shares))
        stacks = [self._begin(self._stack(threads), waiting.pop(0), shares) for _ in range(threads)]
        while stacks:
            began = context.seconds
            in_threads(self._descend, stacks, threads, lambda: None)
            library.spent += context.seconds - began
            for stack in stacks:
                context.expanded += int(stack.registers[at.EXPANDED])
                context.generated += int(stack.registers[at.GENERATED])
                stack.registers[[at.EXPANDED, at.GENERATED]] = 0
            for stack in stacks:
                if stack.registers[at.FOUND]:
                    return _cases(stack)
                if stack.registers[at.DEPTH] < 0 and waiting:
                    self._begin(stack, waiting.pop(0), shares)
            stacks = [stack for stack in stacks if stack.registers[at.DEPTH] >= 0]
            context.check()
            if stacks and not library.seconds_until_growth(context):
                raise _Outgrown
        return None


def _cases(stack: Stack) -> list[int]:
    cases, node = [], int(stack.registers[at.FOUND])
    while node:
        node, case = stack.nodes[node, :2].tolist()
        cases.append(case)
    return cases[::-1]
