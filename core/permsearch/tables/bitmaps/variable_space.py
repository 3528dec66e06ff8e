"""Levels of a puzzle whose guards test variables, such as the pegs of Hanoi's discs.

An index is then a number with one digit for each variable, and a guard is a test of each digit on
its own. So a case does the same to every run of the states that differ only in the lowest
variables: it masks some of them, shifts those, and adds a number to the index. With three discs in
a run of 64 states, all 36 ways to move one of them are 18 masks and shifts.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import prod

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.permutation.cases import Case, inverse
from permsearch.permutation.conditions import allowed_values
from permsearch.permutation.pieces import Pieces
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.bitmaps.spaces import Bitmap, Space
from permsearch.tables.bitmaps.variable_space_kernel import RunSteps, push_runs
from permsearch.tables.numbering.layout import Layout, Part

_RUN, _BLOCK = 64, 64 * 64  # states
_MOST_JUMPS = 1 << 16  # for one digit, so that its tables stay in the cache
_MOST_CELLS = 1 << 22  # cases times the values of all variables
_SLICE_LINKS = 1 << 21  # a few ms of work

#: [case, value]: whether the case is legal there, and what it then adds to the index.
_Effects = tuple[Array, Array]


class VariableSpace(Space):
    """A run of states at a time. Its bitmaps and entries are those of a `SingleSpace`."""

    @staticmethod
    def suits(puzzle: PermutationPuzzle, layout: Layout) -> bool:
        """Whether a layout without blocks is all variables, and the tables would be small."""
        values = _RUN + sum(part.modulus for part in layout.parts)
        small = len(puzzle.cases) * values <= _MOST_CELLS
        return small and all(len(part.slots) == 1 for part in layout.parts)

    def __init__(self, puzzle: PermutationPuzzle, layout: Layout) -> None:
        super().__init__(puzzle, layout, _BLOCK, 1)
        self._steps = _backward_steps(puzzle, layout)
        self._touched = np.zeros(self.blocks, np.uint8)
        work = _BLOCK // self._steps.run * max(1, len(puzzle.moves))
        self.slice_blocks = max(1, _SLICE_LINKS // work)

    def advance(self, source: Bitmap, target: Bitmap, blocks: range) -> None:
        bitmaps = source.seen.reshape(-1), target.seen.reshape(-1)
        rows = np.zeros(len(self._steps.radices), np.int64)
        push_runs(
            self._steps, *bitmaps, source.fresh, self._touched, blocks.start, blocks.stop, rows
        )

    def settle(self, source: Bitmap, target: Bitmap) -> None:
        touched = np.flatnonzero(self._touched)
        for some in np.array_split(touched, 1 + len(touched) // 1024):
            target.filled[some] = np.bitwise_count(target.seen[some].view(np.uint64)).sum(axis=1)
        self._touched[:] = 0


def _backward_steps(puzzle: PermutationPuzzle, layout: Layout) -> RunSteps:
    pieces, fixed = puzzle.pieces, dict(layout.fixed)
    cases = [
        case
        for case in (inverse(case, pieces) for case in puzzle.cases)
        if all(fixed[s] in allowed_values(held, s, pieces) for s, held in case.guard if s in fixed)
    ]
    parts = sorted(layout.parts, key=lambda part: part.twist)
    low = sum(part.twist * part.modulus <= _RUN for part in parts)
    effects = [_effects(cases, part, pieces) for part in parts]
    links: dict[bytes, list[int]] = {}
    for number in range(len(cases)):
        outside = b"".join(table[number].tobytes() for pair in effects[low:] for table in pair)
        links.setdefault(outside, []).append(number)
    inside = _combined(effects[:low], len(cases))
    shifts = [_shifts(*(table[members] for table in inside)) for members in links.values()]
    firsts = [members[0] for members in links.values()]
    high = [(legal[firsts], jumps[firsts]) for legal, jumps in effects[low:]]
    digits = [_combined(digit, len(links)) for digit in _digits(high, len(links))]
    legal, jumps = (np.concatenate(tables, axis=1).T for tables in zip(*digits, strict=True))
    padded = np.pad(legal, ((0, 0), (0, -len(links) % 64)))
    return RunSteps(
        prod(part.modulus for part in parts[:low]),
        np.array([table.shape[1] for table, _ in digits], np.int64),
        np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view(np.int64),
        np.ascontiguousarray(jumps),
        np.array([0, *accumulate(map(len, shifts))], np.int32),
        np.array([row for rows in shifts for row in rows], np.uint64).view(np.int64).reshape(-1, 2),
    )


def _effects(cases: Sequence[Case], part: Part, pieces: Pieces) -> _Effects:
    """What the cases ask of one variable, and do to it."""
    (slot,), twists = part.slots, np.arange(part.modulus)
    legal = np.ones((len(cases), part.modulus), bool)
    for row, case in enumerate(cases):
        if (condition := dict(case.guard).get(slot)) is not None:
            allowed = list(allowed_values(condition, slot, pieces))
            legal[row] = np.isin(part.groups[0].labels[0] * part.radix + twists, allowed)
    turned = (twists + np.array([case.twist[slot] for case in cases], int)[:, None]) % part.modulus
    return legal, (turned - twists) * part.twist * legal


def _combined(variables: Sequence[_Effects], cases: int) -> _Effects:
    """The effects on several variables as one digit, of which the first varies fastest."""
    legal, jumps = np.ones((cases, 1), bool), np.zeros((cases, 1), np.int64)
    for its_legal, its_jumps in variables:
        shape = cases, its_legal.shape[1] * legal.shape[1]
        legal = (its_legal[:, :, None] & legal[:, None]).reshape(shape)
        jumps = (its_jumps[:, :, None] + jumps[:, None]).reshape(shape)
    return legal, jumps


def _digits(variables: Sequence[_Effects], links: int) -> Iterator[list[_Effects]]:
    """Consecutive variables in as few digits as small tables allow, and at least one."""
    digit: list[_Effects] = []
    for variable in variables:
        values = prod(legal.shape[1] for legal, _ in [*digit, variable])
        if digit and values * max(links, 64) > _MOST_JUMPS:
            yield digit
            digit = []
        digit.append(variable)
    yield digit


def _shifts(legal: Array, jumps: Array) -> list[tuple[int, int]]:
    """What some cases do within a run: for each amount of rotation, a mask of states."""
    masks: dict[int, int] = {}
    for state, jump in zip(np.nonzero(legal)[1].tolist(), jumps[legal].tolist(), strict=True):
        masks[jump % 64] = masks.get(jump % 64, 0) | 1 << state
    return [(mask, places) for places, mask in masks.items()]
