"""The two halves of a level of beam search. `search/beam.py` has the plain loop.

A sum of terms rates a child from its parent, so only the children that are kept are ever made.
"""

from permsearch.heuristics.terms.arrays import CompiledTerms
from permsearch.jit.arrays import Bytes2, Ints2, Longs1, Shorts1
from permsearch.jit.options import Typed
from permsearch.jit.stepping import solved, step
from permsearch.search.compiled.arrays import BeamChildren, RuleArrays, TreeArrays
from permsearch.search.compiled.nodes_kernel import (
    change,
    estimate,
    find_or_add,
    next_legal,
    unpack,
    write_child,
)

BATCH = 32  # children that are written before any is looked up, so that cache misses overlap


@Typed
def rate_children(
    rules: RuleArrays,
    terms: CompiledTerms,
    store: TreeArrays,
    first: int,
    end: int,
    cutoff: int,
    found: BeamChildren,
    counts: Longs1,
) -> int:
    """Write the children of the nodes `first:end` whose totals are below `cutoff`.

    `counts` gets how many those are, and how many there were in all. Returns the first goal among
    the nodes, at which it stops, or else -1.
    """
    count = generated = 0
    for node in range(first, end):
        unpack(store, node)
        if solved(rules.goals, rules.wrong, store.state):
            return node
        parent, case = store.nodes[node], next_legal(rules, 0, store.state)
        spent = int(parent.cost)
        while case < len(rules.costs):
            excess = parent.excess + change(terms, case, store.state)
            total = spent + rules.costs[case] + estimate(terms, excess)
            if total < cutoff:
                child = found[count]
                child.total, child.excess, child.parent, child.case = total, excess, node, case
                count += 1
            generated, case = generated + 1, next_legal(rules, case + 1, store.state)
    counts[0], counts[1] = count, generated
    return -1


@Typed
def count_runs(
    rules: RuleArrays,
    store: TreeArrays,
    candidates: BeamChildren,
    pairs: Ints2,
    apart: Bytes2,
    child: Shorts1,
    runs: Longs1,
) -> None:
    """For each candidate, the runs of consecutive `pairs` of slots whose values are not `apart`."""
    for row in range(len(candidates)):
        if not row or candidates[row].parent != candidates[row - 1].parent:
            unpack(store, candidates[row].parent)
        step(rules.steps, candidates[row].case, store.state, child)
        count, before = 0, 1
        for pair in range(len(pairs)):
            gap = int(apart[child[pairs[pair, 0]], child[pairs[pair, 1]]])
            count, before = count + (before > gap), gap
        runs[row] = count


@Typed
def keep_new(
    rules: RuleArrays, store: TreeArrays, candidates: BeamChildren, order: Longs1, full: int
) -> None:
    """Add the new states among `candidates[order]`, until the store has `full` nodes."""
    for first in range(0, len(order), BATCH):
        size, spare = min(BATCH, len(order) - first), store.used[0]
        for row in range(size):
            child = candidates[order[first + row]]
            write_child(rules.steps, store, child.parent, child.case, spare + row)
        for row in range(size):
            new = store.used[0]
            if new == full:
                return
            if find_or_add(store, spare + row) == new:
                child, node = candidates[order[first + row]], store.nodes[new]
                node.cost = store.nodes[child.parent].cost + rules.costs[child.case]
                node.excess, node.parent, node.case = child.excess, child.parent, child.case
