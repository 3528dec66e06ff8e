"""A puzzle's data as the plain arrays that kernels take."""

from collections.abc import Sequence
from itertools import accumulate, permutations
from math import comb

import numpy as np

from permsearch.groups.permutations import gather
from permsearch.jit.arrays import Array, Steps
from permsearch.model.derived import derived
from permsearch.permutation.cases import Case, inverse
from permsearch.permutation.conditions import allowed_values
from permsearch.permutation.pieces import Pieces
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.symmetries import View
from permsearch.tables.numbering.arrays import Digits
from permsearch.tables.numbering.choose_layout import MAX_SIZE
from permsearch.tables.numbering.layout import Layout


def steps(moves: Sequence[Sequence[Case]], pieces: Pieces) -> Steps:
    """The cases of `moves`, with their twists and guards as look-up tables over values."""
    cases = [case for move in moves for case in move]
    firsts = [pieces.spans[orbit].start for orbit in pieces.orbit_of]
    twists: dict[tuple[int, int], int] = {}
    sets: dict[tuple[int, frozenset[int]], int] = {}
    changes = []
    for case in cases:  # a million rows would be too many to hold as tuples
        moved = case.moved
        kinds = list(zip(gather(moved, firsts), gather(moved, case.twist), strict=True))
        for kind in dict.fromkeys(kinds):
            twists.setdefault(kind, len(twists))
        columns = moved, gather(moved, case.source), list(map(twists.__getitem__, kinds))
        changes.append(np.array(columns, np.int32).T)
    tests = [
        [(slot, sets.setdefault((firsts[slot], labels), len(sets))) for slot, labels in case.guard]
        for case in cases
    ]
    turned = np.zeros((len(twists), pieces.value_count), np.uint16)
    for (slot, amount), row in twists.items():
        values = range(pieces.values(slot))
        turned[row, : len(values)] = [pieces.turned(slot, value, amount) for value in values]
    allowed = np.zeros((len(sets), pieces.value_count), np.uint8)
    for (slot, labels), row in sets.items():
        allowed[row, list(allowed_values(labels, slot, pieces))] = 1
    return Steps(
        np.array([number for number, move in enumerate(moves) for _ in move], np.int32),
        np.array([0, *accumulate(map(len, changes))], np.int32),
        np.ascontiguousarray(np.concatenate([np.zeros((0, 3), np.int32), *changes])),
        turned,
        np.array([0, *accumulate(map(len, tests))], np.int32),
        np.array([row for rows in tests for row in rows], np.int32).reshape(-1, 2),
        allowed,
    )


def view_steps(views: Sequence[View], pieces: Pieces, undo: bool = False) -> Steps:
    """Symmetries, or their inverses, as if each were a move with one unguarded case."""
    targets = np.array([view.slots[:, 0] for view in views])
    turned = np.array([view.values for view in views], np.uint16)
    sources = np.indices(targets.shape)[1]
    if undo:
        forward, turned = turned, np.zeros_like(turned)
        for slot in range(pieces.slots):
            held = [v for v in range(pieces.values(slot)) if pieces.turned(slot, v, 0) == v]
            np.put_along_axis(turned[:, slot], forward[:, slot, held], np.array(held), axis=1)
        sources, targets = targets, sources
    changes = np.stack([targets.ravel(), sources.ravel(), np.arange(targets.size)], axis=1)
    return Steps(
        np.arange(len(views), dtype=np.int32),
        np.arange(len(views) + 1, dtype=np.int32) * pieces.slots,
        changes.astype(np.int32),
        turned.reshape(targets.size, -1),
        np.zeros(len(views) + 1, np.int32),
        np.zeros((0, 2), np.int32),
        np.zeros((0, pieces.value_count), np.uint8),
    )


@derived
def forward_steps(puzzle: PermutationPuzzle) -> Steps:
    """The puzzle's moves."""
    return steps([move.cases for move in puzzle.moves], puzzle.pieces)


@derived
def backward_steps(puzzle: PermutationPuzzle) -> Steps:
    """The puzzle's moves undone. Several cases of one move may then apply to one state."""
    undone = [[inverse(case, puzzle.pieces) for case in move.cases] for move in puzzle.moves]
    return steps(undone, puzzle.pieces)


def step_batch(steps: Steps, case: int, states: Array) -> tuple[Array, Array]:
    """The numbers of the rows of `states` where `case` is legal, and what it makes of them."""
    legal = np.ones(len(states), bool)
    for slot, row in steps.tests_of(case):
        legal &= steps.allowed[row, states[:, slot]] > 0
    rows = np.flatnonzero(legal)
    children = states[rows]
    slots, sources, twists = steps.changes_of(case).T
    children[:, slots] = steps.turned[twists, children[:, sources]]
    return rows, children


def digits(layout: Layout, pieces: Pieces) -> Digits:
    """A layout as the arrays from which kernels rank and unrank."""
    template = np.zeros(layout.slots, np.uint16)
    for slot, value in layout.fixed:
        template[slot] = value
    kinds = np.zeros((len(layout.parts), pieces.value_count, 3), np.int32)
    slots: list[int] = []
    labels: list[int] = []
    parts: list[tuple[int, ...]] = []
    groups: list[tuple[int, ...]] = []
    for number, part in enumerate(layout.parts):
        for value, (within, member, twist) in layout.kinds[number].items():
            kinds[number, value] = len(groups) + within, member, twist
        end_slot, end_group = len(slots) + len(part.slots), len(groups) + len(part.groups)
        bounds = len(slots), end_slot, len(groups), end_group
        parts.append((*bounds, part.radix, part.modulus, part.twist, part.twist_sum))
        slots += part.slots
        for group in part.groups:
            shape = group.copies, len(group.labels), group.modulus
            groups.append(
                (*shape, group.place, group.places, group.order, group.twist, len(labels))
            )
            labels += group.labels
    most = max((group.copies for part in layout.parts for group in part.groups[:-1]), default=0)
    longest = max((len(part.slots) for part in layout.parts), default=0)
    binomials = [[min(comb(n, k), MAX_SIZE) for k in range(most + 1)] for n in range(longest + 1)]
    return Digits(
        template,
        np.array(slots, np.int32),
        np.array(parts, np.int64).reshape(-1, 8),
        np.array(groups, np.int64).reshape(-1, 8),
        np.array(labels, np.int32),
        kinds,
        np.array(binomials, np.int64),
    )


def orders(members: int) -> tuple[Array, Array]:
    """[order digit, member] -> its position, and [p, q] -> the digit of q and then p."""
    positions = np.array(list(permutations(range(members))), np.int32)
    weights = members ** np.arange(members, dtype=np.int32)
    digit = np.zeros(members**members, np.int32)
    digit[positions @ weights] = np.arange(len(positions))
    keys = sum(positions[:, positions[:, member]] * w for member, w in enumerate(weights))
    return positions, np.ascontiguousarray(digit[keys])
