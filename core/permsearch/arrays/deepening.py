"""The compiled engine of `idastar` and `iddfs` for a rule over arrays, on one thread."""

import math

import numpy as np

from permsearch.arrays.deepening_kernel import AT_GOAL, BRANCH, FAILED, PASS, Walk, descend
from permsearch.arrays.problem import Problem
from permsearch.arrays.rules import Slots
from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.model.result import Result

_FIRST_DEPTHS = 32  # the stack doubles when a path needs more


def idastar(problem: Problem, start: Slots, context: Context) -> Result:
    """Each pass raises the bound to the least g + h that the last one cut off.

    Under costs that may add only one node a pass. So there the bound is rushed ahead while the
    work fails to double, and a pass that meets a goal goes on to look for cheaper ones.
    """
    least, rush, last_nodes = (
        problem.heuristic(start),
        0.0,
        0,
    )  # no solution costs less than `least`
    while least < math.inf:
        context.reach(int(least) if problem.whole else least)
        bound, before = min(least + rush, context.cost_limit), context.generated
        path, least = _one_pass(problem, start, bound, least, context)
        if path is not None:
            return context.solved(problem.names(path))
        nodes = context.generated - before
        if not problem.whole:
            rush = 2 * rush + (least - bound) if nodes < 2 * last_nodes else rush / 2
        last_nodes = nodes
    return context.unsolvable()


def _one_pass(
    problem: Problem, start: Slots, bound: float, least: float, context: Context
) -> tuple[Array | None, float]:
    """The keys on a cheapest solution within `bound`, if any, and the least total cut off."""
    root, best = np.frombuffer(problem.rules.key.pack(start), np.int64), None
    progress = np.array([(bound, math.inf, 0, -1, 1, 0, 0)], PASS)
    children = np.empty((problem.moves, problem.words), np.int64)
    walk = Walk(progress, children[:0].copy(), np.zeros(1, BRANCH), np.array([root]), children)
    now = progress[0]
    while now["waiting"]:
        if now["depth"] + 1 == len(walk.path):
            _deepen(walk, context)
        now["expanded"] = now["generated"] = 0
        quota = problem.expansions_a_call * _FIRST_DEPTHS // len(walk.path)
        outcome = descend(problem.calls, walk, max(1, quota))
        context.expanded += int(now["expanded"])
        context.generated += int(now["generated"])
        if outcome == FAILED:
            problem.explain(walk.path[[now["depth"]]], problem.try_around)
        if outcome == AT_GOAL:
            best, now["bound"] = (
                walk.path[: now["depth"] + 1].copy(),
                math.nextafter(now["cost"], -1),
            )
            if now["cost"] <= least:
                break
        context.check()
    return best, float(now["least_cut"])


def _deepen(walk: Walk, context: Context) -> None:
    """Make room for paths that are twice as long."""
    depths, (moves, words) = max(_FIRST_DEPTHS, 2 * len(walk.path)), walk.children.shape
    branches = depths * moves + 1
    context.require(branches * (BRANCH.itemsize + 16 * words), "the search")
    walk.path.resize((depths, words), refcheck=False)
    walk.keys.resize((branches, words), refcheck=False)
    walk.branches.resize(branches, refcheck=False)
