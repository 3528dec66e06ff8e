"""Ranking and unranking in batches. ranking/ holds the reference for each kernel.

`rows` is int64 (states, width) with entries already checked to be item numbers, and `ranks` is
uint64 (states,). A ranking kernel returns the first row outside its domain, or -1. Ranks use all
64 bits, so whatever meets one is cast to uint64 first: a signed operand would make a float.
"""

from typing import Any, NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.options import inlined, kernel


@kernel
def rank_choices(rows: Array, items: int, ranks: Array) -> int:
    """Lehmer codes. Ranks that fit 64 bits have at most 20 digits, so comparing pairs is quick."""
    for state in range(len(rows)):
        rank, repeats = np.uint64(0), 0
        for place in range(rows.shape[1]):
            number = digit = rows[state, place]
            for earlier in range(place):
                digit -= rows[state, earlier] < number
                repeats += rows[state, earlier] == number
            rank = rank * np.uint64(items - place) + np.uint64(digit)
        if repeats:
            return state
        ranks[state] = rank
    return -1


@kernel
def unrank_choices(ranks: Array, items: int, rows: Array) -> None:
    """From the right, each digit pushes the later choices past itself."""
    for state in range(len(rows)):
        rank = ranks[state]
        for place in range(rows.shape[1] - 1, -1, -1):
            radix = np.uint64(items - place)
            digit = np.int64(rank % radix)
            rank //= radix
            rows[state, place] = digit
            for later in range(place + 1, rows.shape[1]):
                rows[state, later] += rows[state, later] >= digit


@kernel
def odd_rows(rows: Array) -> Array:
    """Whether each row has an odd number of inversions."""
    odd = np.zeros(len(rows), np.bool_)
    for state in range(len(rows)):
        inversions = 0
        for place in range(rows.shape[1]):
            for earlier in range(place):
                inversions += rows[state, earlier] > rows[state, place]
        odd[state] = inversions & 1
    return odd


@kernel
def rank_swaps(rows: Array, ranks: Array) -> int:
    """Myrvold and Ruskey's rank. It overwrites `rows`."""
    width = rows.shape[1]
    place_of = np.zeros(width, np.int64)
    for state in range(len(rows)):
        seen = 0
        for place in range(width):
            place_of[rows[state, place]] = place
            seen |= 1 << rows[state, place]
        if seen != (1 << width) - 1:
            return state
        rank, weight = 0, 1  # 20! is below 2**63
        for last in range(width - 1, -1, -1):
            digit, place = rows[state, last], place_of[last]
            rows[state, place], place_of[digit] = digit, place
            rank += digit * weight
            weight *= last + 1
        ranks[state] = rank
    return -1


@kernel
def unrank_swaps(ranks: Array, rows: Array) -> None:
    """Myrvold and Ruskey's unrank."""
    for state in range(len(rows)):
        rank = ranks[state]
        for place in range(rows.shape[1]):
            rows[state, place] = place
        for last in range(rows.shape[1] - 1, -1, -1):
            other = rank % np.uint64(last + 1)
            rank //= np.uint64(last + 1)
            rows[state, last], rows[state, other] = rows[state, other], rows[state, last]


@inlined
def _share(total: Any, part: Any, whole: Any) -> Any:
    """`total * part / whole`, which is an integer, without overflow."""
    return total // whole * part + total % whole * part // whole


@kernel
def rank_arrangements(
    rows: Array, counts: Array, moduli: Array, stride: int, size: Any, ranks: Array
) -> int:
    """Lexicographic ranks of twisted multisets. `counts` and `moduli` are uint64 (labels,)."""
    left = counts.copy()
    for state in range(len(rows)):
        for label in range(len(counts)):
            left[label] = counts[label]
        rank, total = np.uint64(0), size
        for place in range(rows.shape[1]):
            label, twist = rows[state, place] // stride, np.uint64(rows[state, place] % stride)
            if left[label] == 0 or twist >= moduli[label]:
                return state
            below, remaining = np.uint64(0), np.uint64(rows.shape[1] - place)
            for smaller in range(label):
                below += left[smaller]
            rank += _share(total, below, remaining)
            total = _share(total, left[label], remaining) // moduli[label]
            rank += total * twist
            left[label] -= np.uint64(1)
        ranks[state] = rank
    return -1


@kernel
def unrank_arrangements(
    ranks: Array, counts: Array, moduli: Array, stride: int, size: Any, rows: Array
) -> None:
    """The inverse of `rank_arrangements`."""
    left = counts.copy()
    for state in range(len(rows)):
        for label in range(len(counts)):
            left[label] = counts[label]
        rank, total = ranks[state], size
        for place in range(rows.shape[1]):
            label, remaining = 0, np.uint64(rows.shape[1] - place)
            share = _share(total, left[0], remaining)
            while rank >= share:
                rank -= share
                label += 1
                share = _share(total, left[label], remaining)
            total = share // moduli[label]
            rows[state, place] = label * stride + np.int64(rank // total)
            rank %= total
            left[label] -= np.uint64(1)


class Transversals(NamedTuple):
    """A stabiliser chain whose base is in slot order."""

    start: Array  # (degree,): the state that the identity stands for, a permutation
    base: Array  # (levels,): ascending
    bounds: Array  # (levels + 1,): the rows of `representatives` that belong to each level
    representatives: Array  # (bounds[-1], degree)


@inlined
def _descend(row: Array, representative: Array, first: int, scratch: Array) -> None:
    """Permute `row`. The representative fixes every slot before `first`."""
    for slot in range(first, len(row)):
        scratch[slot] = row[representative[slot]]
    for slot in range(first, len(row)):
        row[slot] = scratch[slot]


@kernel
def rank_elements(rows: Array, chain: Transversals, ranks: Array) -> int:
    """Rank each row by sifting. Returns the first that is outside the group, or -1."""
    start, base, bounds, representatives = chain
    row, scratch = start.copy(), start.copy()
    for state in range(len(rows)):
        for slot in range(len(row)):
            row[slot] = start[slot]
        rank = np.uint64(0)
        for level, point in enumerate(base):
            chosen, smaller = bounds[level], 0
            for choice in range(bounds[level], bounds[level + 1]):
                entry = row[representatives[choice, point]]
                smaller += entry < rows[state, point]
                if entry == rows[state, point]:
                    chosen = choice
            rank = rank * np.uint64(bounds[level + 1] - bounds[level]) + np.uint64(smaller)
            _descend(row, representatives[chosen], point, scratch)
        for slot in range(len(row)):
            if row[slot] != rows[state, slot]:
                return state
        ranks[state] = rank
    return -1


@kernel
def unrank_elements(ranks: Array, chain: Transversals, rows: Array) -> None:
    """Entries are below the degree, so one pass over a table by entry sorts a level's choices."""
    start, base, bounds, representatives = chain
    scratch, digits = start.copy(), base.copy()
    for state in range(len(rows)):
        rank, row = ranks[state], rows[state]
        for level in range(len(base) - 1, -1, -1):
            radix = np.uint64(bounds[level + 1] - bounds[level])
            digits[level] = rank % radix
            rank //= radix
        for slot in range(len(row)):
            row[slot] = start[slot]
        for level, point in enumerate(base):
            for entry in range(len(row)):
                scratch[entry] = -1
            for choice in range(bounds[level], bounds[level + 1]):
                scratch[row[representatives[choice, point]]] = choice
            entry, skipped = -1, -1
            while skipped < digits[level]:
                entry += 1
                skipped += scratch[entry] >= 0
            _descend(row, representatives[scratch[entry]], point, scratch)
