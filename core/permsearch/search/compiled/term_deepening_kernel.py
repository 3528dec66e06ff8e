"""One pass of IDA* over a sum of terms. It is this loop:

    def descend(state, budget):
        if is_goal(state):
            return True
        for move in moves_worth_trying(state):
            child = move(state)
            if move.cost + heuristic(child) <= budget and descend(child, budget - move.cost):
                return True

A move changes only a few terms, so a child is judged before it is made. To avoid dividing, a node
carries its slack, `budget * divisor - excess * multiplier`, which must not fall below 0. Most
children fail on their first term, whatever the others turn out to be, and cost one look-up.
"""

from typing import Any

import numpy as np

from permsearch.heuristics.terms.arrays import CompiledTerms
from permsearch.jit.intrinsics import LANES, copy_lanes
from permsearch.jit.options import Typed, inlined
from permsearch.jit.stepping import legal, solved
from permsearch.search.compiled.arrays import Prechecks, RuleArrays, TermStack


@inlined
def _branch(
    rules: RuleArrays,
    prechecks: Prechecks,
    path: TermStack,
    parent: int,
    depth: int,
    slack: int,
    waiting: int,
    overshoot: int,
    guarded: bool,
) -> tuple[int, int, int]:
    """Stack the children that pass their prechecks, the first on top.

    Returns `waiting`, `overshoot`, and how many were tried.
    """
    came, state = prechecks.arcs[parent], path.states[depth]
    first, arc = np.int64(came.first_arc), np.int64(came.end_arc)
    tried, undoing = arc - first, prechecks.undoing[came.case]
    while arc > first:
        precheck = prechecks.prechecks[arc - 1]
        row = precheck.offset + state[precheck.high] * precheck.stride
        most, run = slack - precheck.rest, np.int64(precheck.run)
        while True:
            arc -= 1
            case = prechecks.arcs[arc].case
            if guarded and (case == undoing or not legal(rules.steps, case, state)):
                tried -= 1
            else:
                entry = prechecks.entries[row + state[prechecks.prechecks[arc].low]]
                if entry <= most:
                    branch = path.branches[waiting]
                    branch.slack, branch.arc, branch.depth = most - entry, arc, depth + 1
                    waiting += 1
                else:
                    overshoot = min(overshoot, entry - most)
            if arc == run:
                break
    return waiting, overshoot, int(tried)


@inlined
def _revisits(path: TermStack, depth: int) -> bool:
    """Whether the state at `depth` is also that of a node above it."""
    for above in range(1, depth):
        for slot in range(path.states.shape[1]):
            if path.states[depth, slot] != path.states[above, slot]:
                break
        else:
            return True
    return False


@Typed
def descend(
    rules: RuleArrays, terms: CompiledTerms, prechecks: Prechecks, path: TermStack, quota: int
) -> None:
    """Go on with the pass for about `quota` children, or until it meets a goal.

    A branch's parent is the node on the path one depth above it. The root's parent is its copy.
    """
    progress, changes, turned = path.progress[0], rules.steps.changes, rules.steps.turned
    waiting, overshoot, expanded, generated = progress.waiting, progress.overshoot, 0, 0
    simple = progress.simple
    number: Any  # these are widened to 64 bits, which NumPy's types do not call `int`
    depth: Any
    row: Any
    while waiting and generated < quota:
        waiting -= 1
        branch = path.branches[waiting]
        number, depth = np.int64(branch.arc), np.int64(branch.depth)
        arc, before, state = prechecks.arcs[number], path.states[depth - 1], path.states[depth]
        slack, budget = branch.slack + arc.assumed, path.levels[depth - 1].budget - arc.cost
        for row in range(arc.first_term, arc.end_term):
            term = terms.terms[row]
            slack -= prechecks.entries[
                term.offset + before[term.high] * term.stride + before[term.low]
            ]
        if slack < 0 or budget < 0:
            overshoot = min(overshoot, max(-slack, -budget * terms.divisor))
            continue
        level = path.levels[depth]
        level.budget, level.case = budget, arc.case
        for slot in range(0, len(state), LANES):
            copy_lanes(state, slot, before, slot)
        row, end = np.int64(arc.first_change), np.int64(arc.end_change)
        if len(prechecks.moved):
            while row < end:
                state[prechecks.moved[row].slot] = before[prechecks.moved[row].source]
                row += 1
        while row < end:
            state[changes[row, 0]] = turned[changes[row, 2], before[changes[row, 1]]]
            row += 1
        if slack >= budget * terms.divisor:  # the heuristic is 0
            if solved(rules.goals, rules.wrong, state):
                progress.solved = depth
                break
            if not budget:
                overshoot = min(overshoot, terms.divisor)
                continue
        if simple:
            if _revisits(path, depth):
                continue
            if depth + 1 == len(path.levels):
                overshoot = 0
                continue
        if arc.guarded:  # two copies of the loop, so that the usual one is bare
            waiting, overshoot, tried = _branch(
                rules, prechecks, path, number, depth, slack, waiting, overshoot, True
            )
        else:
            waiting, overshoot, tried = _branch(
                rules, prechecks, path, number, depth, slack, waiting, overshoot, False
            )
        expanded, generated = expanded + 1, generated + tried
    progress.waiting, progress.overshoot = waiting, overshoot
    progress.expanded, progress.generated = expanded, generated
