"""The driver of the IDA* kernel, and with it the compiled engine of `idastar`."""

import math
from collections.abc import Sequence

import numpy as np

from permsearch.jit.arrays import CURSOR, NODE, PASS, Array, CompiledDatabases, Stack
from permsearch.jit.threads import in_threads
from permsearch.model.context import Context
from permsearch.model.result import Result
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.deepening_kernel import descend
from permsearch.search.compiled.move_pruning import MovePruning, move_pruning

_QUOTA = 400_000  # nodes in one call: some tens of ms
_QUOTA_CELLS = 200_000_000  # and times the slots and goals that each may have to go through
_CHILDREN = 512  # in a batch
_PARENTS = 64
_SHARES = 8  # for each thread
_SPLIT_NODES = 2_000  # at the depth where a pass is divided


def idastar(puzzle: PermutationPuzzle, start: Board, context: Context) -> Result:
    """Raise the bound until a pass finds a solution, skipping depths of the wrong parity."""
    if puzzle.is_goal(start):
        return context.solved([])
    descend.load()
    heuristic, pruning = context.heuristic(puzzle), move_pruning(puzzle, context)
    databases, parity = heuristic.compiled_databases, pruning.parity(start)
    assert databases is not None
    bound, last_pass = max(1, context.lower_bound, heuristic(start)), 0
    while True:
        bound += parity is not None and bound % 2 != parity
        context.reach(bound)
        threads, before = context.threads if last_pass > _QUOTA // 8 else 1, context.generated
        if cases := _any_solution(pruning, databases, start, bound, threads, context):
            return context.solved(puzzle.moves[pruning.steps.move_of[case]].name for case in cases)
        bound, last_pass = bound + 1, context.generated - before


def _any_solution(
    pruning: MovePruning,
    databases: CompiledDatabases,
    start: Board,
    bound: int,
    threads: int,
    context: Context,
) -> list[int] | None:
    """The cases of a solution of `bound` moves. Threads work in rounds, so timing does not affect
    which.
    """
    shares = _SHARES * threads if threads > 1 else 1
    waiting = list(range(shares))
    active = [Descent(pruning, databases, bound, context, threads) for _ in range(threads)]
    for descent in active:
        descent.begin([start], bound, waiting.pop(0), shares)
    while active:
        in_threads(Descent.advance, active, threads)
        for descent in active:
            descent.count_work(context)
        for descent in active:
            if len(descent.found):
                return list(descent.found[0, 1:])
            if descent.finished and waiting:
                descent.begin([start], bound, waiting.pop(0), shares)
        active = [descent for descent in active if not descent.finished]
        context.check()
    return None


class Descent:
    """One thread's depth-first search for the solutions of an exact length, in move order.

    It runs in slices, and can `begin` again for other states and any length up to `longest`.
    """

    def __init__(
        self,
        pruning: MovePruning,
        databases: CompiledDatabases,
        longest: int,
        context: Context,
        copies: int = 1,
        wanted: int = 1,
        simple: bool = False,
    ) -> None:
        """The memory limit must allow for `copies` like it. A slice ends early once it has the
        solutions `wanted`. A `simple` solution visits no state twice, and no goal before its end.
        """
        self._pruning, self._databases, self.longest = pruning, databases, longest
        batch = int(max(2, min(_PARENTS, _CHILDREN / pruning.branching)))
        children = batch * pruning.widest + 1
        #: How many states it can begin with.
        self.room = children + batch
        nodes, (slots, _, lanes) = (longest + 1) * self.room, databases.weights.shape
        stages = databases.tables.stages
        context.require(copies * 2 * nodes * (lanes + slots + 10), "the search")
        self._stack = Stack(
            progress=np.zeros(1, PASS),
            cursors=np.zeros(longest + 1, CURSOR),
            nodes=np.empty(nodes, NODE),
            states=np.empty((nodes, slots), np.uint16),
            sums=np.empty((nodes, lanes), np.uint16),
            children=np.zeros(children, NODE),
            child_sums=np.zeros((children, lanes), np.uint16),
            child_bounds=np.zeros(children, np.int32),
            live=np.zeros(children, np.int32),
            positions=np.zeros(
                (max(stages["end"] - stages["first"], default=1), children), np.int64
            ),
            solutions=np.empty((wanted + self.room, longest + 1), np.int32),
        )
        self._progress = progress = self._stack.progress[0]
        progress["batch"], progress["wanted"], progress["simple"] = batch, wanted, simple
        progress["wrong"] = pruning.wrong

    def begin(
        self, roots: Sequence[Board] | Array, length: int, share: int = 0, shares: int = 1
    ) -> None:
        """Start on the solutions of `length` moves, at least one, from each of `roots` in turn.

        Of `shares` descents that divide the work, this one takes `share`.
        """
        stack, states = self._stack, np.asarray(roots)
        assert 1 <= length <= self.longest and len(states) <= self.room
        stack.states[: len(states)] = states
        stack.sums[: len(states)] = self._databases.sums(states)
        stack.nodes[: len(states)], self._roots = 0, len(states)
        self.again(length, share, shares)

    def again(self, length: int, share: int = 0, shares: int = 1) -> None:
        """As `begin`, from the same roots."""
        assert 1 <= length <= self.longest
        progress, branching = self._progress, self._pruning.branching
        self._stack.cursors[0] = 0, self._roots
        split = int(math.log(_SPLIT_NODES * max(1, shares / _SHARES), branching))
        progress["bound"], progress["split"] = length, min(split + 1, -(-length // 2))
        progress["share"], progress["shares"] = share, shares
        progress["ordinal"] = progress["depth"] = progress["found"] = progress["deepest"] = 0

    def advance(self, quota: int | None = None) -> None:
        """Search one slice further: about `quota` nodes, or some tens of milliseconds."""
        pruning, stack = self._pruning, self._stack
        most = min(quota or _QUOTA, _QUOTA_CELLS // (stack.states.shape[1] + len(pruning.goals)))
        descend(
            pruning.steps, pruning.automaton, self._databases.tables, pruning.goals, stack, most
        )

    @property
    def found(self) -> Array:
        """[solution, (number of the root, case, case, ...)]: those of the last slice."""
        return self._stack.solutions[: self._progress["found"], : self._progress["bound"] + 1]

    @property
    def finished(self) -> bool:
        """Whether it has met every solution."""
        return bool(self._progress["depth"] < 0)

    @property
    def deepest(self) -> int:
        """The greatest depth at which it has expanded a node."""
        return int(self._progress["deepest"])

    def position(self) -> list[int] | None:
        """A row like those `found`, that no later solution comes before. None at the end."""
        stack = self._stack
        for depth in range(self._progress["depth"], -1, -1):
            node, end = stack.cursors[depth].item()
            if node < end:
                cases = []
                for _ in range(depth):
                    node, case, *_ = stack.nodes[node].item()
                    cases.append(case)
                return [node, *reversed(cases)]
        return None

    def count_work(self, context: Context) -> int:
        """Add to `context` the nodes since the last call, and return how many were generated."""
        progress, generated = self._progress, int(self._progress["generated"])
        context.expanded += int(progress["expanded"])
        context.generated += generated
        progress["expanded"] = progress["generated"] = 0
        return generated
