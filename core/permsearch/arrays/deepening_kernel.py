"""One pass of IDA* over a compiled rule. `search/idastar.py` has the plain loop."""

from typing import Annotated, NamedTuple

import numpy as np

from permsearch.arrays.compiled_kernel import Calls, estimate, goal_row, make_children
from permsearch.jit.arrays import Array, Longs2, record
from permsearch.jit.options import Typed, inlined

#: A child within the bound that is yet to be visited. `total` is its g + h.
BRANCH = record(cost=np.float64, total=np.float64, depth=np.int64)
PASS = record(
    bound=np.float64,
    least_cut=np.float64,  # the least g + h that was over the bound
    cost=np.float64,  # of the path to the last node that was visited
    depth=np.int64,  # of that node
    waiting=np.int64,  # how many branches are on the stack
    expanded=np.int64,
    generated=np.int64,
)
PAUSED, AT_GOAL, FAILED = 0, 1, 2  # why the kernel returned


class Walk(NamedTuple):
    """A depth-first search in progress."""

    progress: Annotated[Array, PASS, 1]  # one element
    path: Longs2  # [depth, word]
    branches: Annotated[Array, BRANCH, 1]  # a stack, with room for every move at each depth
    keys: Longs2  # [branch, word]
    children: Longs2  # [move, word]: those of the node that is being expanded


@inlined
def _copy(source: Longs2, row: int, target: Longs2, to: int) -> None:
    for word in range(source.shape[1]):
        target[to, word] = source[row, word]


@inlined
def _on_path(walk: Walk, row: int, depth: int) -> bool:
    for above in range(depth, -1, -1):
        for word in range(walk.path.shape[1]):
            if walk.path[above, word] != walk.children[row, word]:
                break
        else:
            return True
    return False


@Typed
def descend(calls: Calls, walk: Walk, quota: int) -> int:
    """Visit up to `quota` nodes on paths that repeat no state. It pauses if the path is full."""
    progress = walk.progress[0]
    for _ in range(quota):
        if not progress.waiting or progress.depth + 1 == len(walk.path):
            break
        progress.waiting -= 1
        branch = walk.branches[progress.waiting]
        if branch.total > progress.bound:  # which has fallen since
            continue
        depth, spent = branch.depth, branch.cost
        progress.depth, progress.cost = depth, spent
        _copy(walk.keys, progress.waiting, walk.path, depth)
        key = walk.path[depth : depth + 1]
        goal = goal_row(calls, key, calls.values)
        if goal == 0:
            return AT_GOAL
        count = make_children(calls.children, key, walk.children, calls.edges)
        if goal < 0 or count < 0 or not estimate(calls, walk.children[:count], calls.values):
            return FAILED
        for row in range(count - 1, -1, -1):
            cost = spent + calls.edges[row].cost
            total = cost + calls.values[row]
            if total > progress.bound:
                if total < progress.least_cut and not _on_path(walk, row, depth):
                    progress.least_cut = total
            elif not _on_path(walk, row, depth):
                branch = walk.branches[progress.waiting]
                branch.cost, branch.total, branch.depth = cost, total, depth + 1
                _copy(walk.children, row, walk.keys, progress.waiting)
                progress.waiting += 1
        progress.expanded += 1
        progress.generated += count
    return PAUSED
