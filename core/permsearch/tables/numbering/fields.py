"""A layout's index as a few table look-ups, for batches and for informed search.

    index = sum over fields of field.table[sum over slots of field.weights[slot, value in slot]]

The inner sums are linear in the state, so a move updates them from its own few slots, and a look-up
under a symmetry or an inversion is just another set of weights.

A placement is a sum over slots of terms that depend only on the slot's group and on how many of
each group lie before it. So a field covers a run of slots, with those counts where the run does not
imply them. An order is a sum over pairs of members, so a field covers the positions of a few.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.tables.numbering.layout import Layout, Part, PieceGroup

_CACHED = 1 << 13  # entries: a table this small stays in the cache
_LARGEST = 1 << 16  # a sum must fit 16 bits


class IndexField(NamedTuple):
    """One term of an index."""

    weights: Array  # [slot, value]
    table: Array

    @property
    def step(self) -> int:
        """The s for which `table[n]` is always n * s, so that it need not be read, or else 0."""
        step = int(self.table[min(1, len(self.table) - 1)])
        return step * np.array_equal(self.table, np.arange(len(self.table)) * step)


def _symbols(part: Part) -> list[tuple[int, int]]:
    """What a slot can show to a placement: a group, with the twist if the group keeps its own."""
    return [(n, twist) for n, group in enumerate(part.groups) for twist in range(group.modulus)]


def _cuts(length: int, runs: int) -> list[range]:
    return [range(*ends) for ends in pairwise(length * n // runs for n in range(runs + 1))]


def _runs(part: Part) -> list[range] | None:
    """The fewest runs of slots whose tables are small enough."""
    length, radix = len(part.slots), len(_symbols(part))
    counts = prod(group.copies + 1 for group in part.groups[:-1])
    if radix**length <= _CACHED:
        return [range(length)]
    for runs in range(2, length + 1):
        if radix ** -(-length // runs) * (counts if runs > 2 else 1) <= _LARGEST:
            return _cuts(length, runs)
    return None


def feasible(layout: Layout) -> bool:
    """Whether small tables can express the layout."""
    ordered = [part for part in layout.parts if any(group.order for group in part.groups)]
    return all(map(_runs, layout.parts)) and all(len(p.slots) ** 2 <= _LARGEST for p in ordered)


def fields(
    layout: Layout, values: int, between: Callable[[], object] = lambda: None
) -> list[IndexField]:
    """The fields of a `feasible` layout, for states whose values are below `values`.

    Hundreds of slots take seconds, so `between` is called now and then.
    """
    found = []
    for part, kinds in zip(layout.parts, layout.kinds, strict=True):
        made = [*_twist_fields(part, kinds)]
        for run in (len(_symbols(part)) > 1 and _runs(part)) or ():
            made.append(_run_field(part, kinds, run))
            between()
        for number, group in enumerate(part.groups):
            made += _order_fields(part, kinds, number, group) if group.order else ()
        for by_position, table in made:
            weights = np.zeros((layout.slots, values), np.uint16)
            weights[np.ix_(part.slots, list(kinds))] = by_position
            found.append(IndexField(weights, table.astype(np.int64)))
    return found


_Kinds = dict[int, tuple[int, int, int]]
_Made = tuple[Array, Array]  # weights by [position in the part, kind], and the table


def _twist_fields(part: Part, kinds: _Kinds) -> Iterator[_Made]:
    length = len(part.slots) - (part.twist_sum >= 0) if part.twist else 0
    fitting = max(n for n in range(1, 14) if part.modulus**n <= _CACHED)
    twists = np.array([twist for _, _, twist in kinds.values()])
    for first in range(0, length, fitting):
        digits = min(fitting, length - first)
        weights = np.zeros((len(part.slots), len(kinds)), np.int64)
        weights[first : first + digits] = np.outer(part.modulus ** np.arange(digits), twists)
        yield weights, np.arange(part.modulus**digits) * part.modulus**first * part.twist


def _run_field(part: Part, kinds: _Kinds, run: range) -> _Made:
    symbols, groups = _symbols(part), part.groups
    radix, patterns = len(symbols), len(symbols) ** len(run)
    shown = np.array([symbols.index((n, t % groups[n].modulus)) for n, _, t in kinds.values()])
    weights = np.zeros((len(part.slots), len(kinds)), np.int64)
    weights[run.start : run.stop] = np.outer(radix ** np.arange(len(run)), shown)
    middle = run.start > 0 and run.stop < len(part.slots)
    bases = [patterns * prod(g.copies + 1 for g in groups[:n]) for n in range(len(groups))]
    if middle:
        weights[: run.start] = [bases[n] * (n < len(groups) - 1) for n, _, _ in kinds.values()]
    keys = np.arange(bases[-1] if middle else patterns)
    columns = [np.array(symbols)[keys // radix**n % radix].T for n in range(len(run))]
    met = np.zeros((len(groups), len(keys)), np.int64)
    for n, group in enumerate(groups):
        if middle:
            met[n] = keys // bases[n] % (group.copies + 1) if n < len(groups) - 1 else 0
        elif run.start:
            met[n] = group.copies - sum(held == n for held, _ in columns)
    if middle:
        met[-1] = run.start - met.sum(axis=0)
    return weights, _run_table(groups, columns, met, len(part.slots))


def _run_table(
    groups: Sequence[PieceGroup], columns: list[Array], met: Array, length: int
) -> Array:
    """The placement and twist terms of a run. Keys that no state gives get any value."""
    table = np.zeros(met.shape[1], np.int64)
    terms = [_placement_terms(group, length) if group.place else None for group in groups]
    for held, twist in columns:
        for n, group in enumerate(groups):
            rows = np.flatnonzero(held == n)
            count = met[n, rows].clip(0, group.copies - 1)
            if (own := terms[n]) is not None:
                position = met[n:, rows].sum(axis=0).clip(0, length)
                table[rows] += own[position, count] * group.place
            table[rows] += twist[rows] * group.modulus**count * group.twist
            met[n, rows] += 1
    return table


@lru_cache(maxsize=16)  # every run of a part asks for the same
def _placement_terms(group: PieceGroup, length: int) -> Array:
    """[position among the free slots, members before it] -> its term of the placement."""
    members = range(group.copies)
    return np.array([[comb(p, k + 1) % group.places for k in members] for p in range(length + 1)])


def _order_fields(part: Part, kinds: _Kinds, number: int, group: PieceGroup) -> Iterator[_Made]:
    length, members = len(part.slots), len(group.labels)
    size = max(n for n in range(2, members + 1) if length**n <= (_CACHED if n > 3 else _LARGEST))
    pairs = set(combinations(range(members), 2))
    while pairs:
        options = combinations(range(members), size)
        chosen = max(options, key=lambda some: len(pairs.intersection(combinations(some, 2))))
        covered = pairs.intersection(combinations(chosen, 2))
        pairs -= covered
        scale = {member: length**n for n, member in enumerate(chosen)}
        each = [scale.get(member, 0) * (n == number) for n, member, _ in kinds.values()]
        keys = np.arange(length**size)
        at = {member: keys // step % length for member, step in scale.items()}
        table = sum((at[low] > at[high]) * factorial(members - 1 - low) for low, high in covered)
        yield np.outer(np.arange(length), each), np.asarray(table) * group.order


def indices(terms: Sequence[IndexField], states: Array) -> Array:
    """The index of each row of `states`, all of which must lie in the layout."""
    result = np.zeros(len(states), np.int64)
    if not terms:
        return result
    # Four 16-bit sums share a 64-bit word, so that one gather a slot serves them all.
    weights = np.stack([term.weights for term in terms], axis=-1)
    packed = np.pad(weights, ((0, 0), (0, 0), (0, -len(terms) % 4))).view(np.uint64)
    sums = np.zeros((len(states), packed.shape[2]), np.uint64)
    for slot, column in enumerate(states.T):
        sums += packed[slot].take(column, axis=0)
    for term, keys in zip(terms, sums.view(np.uint16).T, strict=False):
        result += term.table.take(keys)
    return result


def read_entries(data: memoryview, width: int, indices: Array) -> Array:
    """The codes at `indices`."""
    entries = np.frombuffer(data, np.uint8)
    if width == 8:
        return entries.take(indices).astype(np.int64)
    byte, bit = np.divmod(indices * width, 8)
    codes = sum(entries.take(byte + n).astype(np.int64) << 8 * n for n in range((width + 14) // 8))
    return np.asarray(codes >> bit & (1 << width) - 1)
