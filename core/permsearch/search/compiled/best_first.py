"""The compiled engine of `astar`, `greedy` and `dijkstra`: one search with three orders."""

import numpy as np

from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.model.heuristic import Heuristic
from permsearch.model.result import Result
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import no_solution
from permsearch.search.compiled.arrays import ENTRY, FRONTIER, UNLIMITED, Frontier
from permsearch.search.compiled.best_first_kernel import advance
from permsearch.search.compiled.nodes import SearchTree
from permsearch.search.compiled.rule_arrays import expansions_a_call

# Any heuristic but a sum of terms is evaluated for a batch of expansions at once. A batch may
# expand nodes that A* would not, so it is kept to 1/32 of the expansions so far.
_BATCH_SHARE = 32


def search(
    puzzle: PermutationPuzzle,
    start: Board,
    heuristic: Heuristic,
    context: Context,
    weight: float = 1,
    greedy: bool = False,
) -> Result:
    """Expand nodes in order of g + `weight` * h, or if `greedy` of h alone."""
    context.reach(heuristic(start))
    nodes, moves = SearchTree(puzzle, start, heuristic, context), len(puzzle.moves)
    frontier = Frontier(
        np.zeros(1, FRONTIER), np.zeros(0, ENTRY), np.zeros(1, ENTRY), np.zeros(moves, np.int32)
    )
    progress, depth = frontier.progress[0], context.limits.depth
    progress["cost_weight"], progress["weight"] = not greedy, weight
    progress["limit"] = UNLIMITED if depth is None else min(depth, UNLIMITED)
    progress["least_cut"], progress["fresh"], progress["goal"] = UNLIMITED, 1, -1
    most, expanded = expansions_a_call(puzzle), 0
    while progress["queued"] or progress["fresh"]:
        quota = min(most, 1 + expanded // (1 if nodes.incremental else _BATCH_SHARE))
        progress["batch"] = 0 if nodes.incremental else quota
        _make_room(nodes, frontier, quota * moves)
        advance(nodes.rules, nodes.terms, nodes.store, frontier, quota)
        expanded += int(progress["expanded"])
        context.expanded += int(progress["expanded"])
        context.generated += int(progress["generated"])
        if not greedy:
            context.reach(int(progress["highest_key"] / weight))
        if (goal := int(progress["goal"])) >= 0:
            if weight > 1:
                context.reach(_least_total(nodes, frontier))
            return nodes.solution(goal)
        if not nodes.incremental:
            fresh = frontier.fresh["node"][: progress["fresh"]]
            nodes.store.nodes["excess"][fresh] = nodes.estimates(nodes.store.nodes[fresh])
        context.check()
    least_cut = int(progress["least_cut"])
    if least_cut < UNLIMITED and not greedy:
        context.reach(least_cut)  # which is over the depth limit, and so raises
    return no_solution(context, cut=least_cut < UNLIMITED)


def _make_room(nodes: SearchTree, frontier: Frontier, children: int) -> None:
    """Grow the tree and the open list for so many more `children`."""
    progress, heap, fresh = frontier.progress[0], frontier.heap, frontier.fresh
    needed = int(progress["queued"] + progress["fresh"]) + children + 2
    entries = len(heap) if needed <= len(heap) else needed + needed // 8 + 256
    nodes.make_room(children, (entries + children) * ENTRY.itemsize)
    heap.resize(entries, refcheck=False)
    fresh.resize(max(len(fresh), children), refcheck=False)


def _least_total(nodes: SearchTree, frontier: Frontier) -> int:
    """The least cost plus estimate of any open node. One of them lies on a cheapest solution."""
    progress, least = frontier.progress[0], UNLIMITED
    for part in slices(int(progress["queued"]), 1 << 16):
        entries = frontier.heap[part.start : part.stop]
        found = nodes.store.nodes[entries["node"]]
        h = -(-np.maximum(found["excess"], 0) * nodes.terms.multiplier // nodes.terms.divisor)
        current = entries["cost"] == found["cost"]
        least = int((found["cost"] + h).min(where=current, initial=least))
    return least
