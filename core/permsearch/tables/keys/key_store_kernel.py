"""An exact set of packed states, in order of discovery, to which many threads add at once.

`keys[number]` is a state. `cells` is an open-addressed index over them: a cell holds 31 bits of
the hash above `number + 1`, so a probe reads a key only when it very likely matches. The hash only
says where to look: equality is always that of whole keys.

Keys are added in two passes. They are offered in spare rows at the end of `keys`, and each `claim`s
a cell. Of equal keys the one in the lowest row ends up with it, whichever thread came first. Then
the winners `settle` after the old keys, in order. So the numbers are those of a serial search.
"""

from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Ints1, Ints2, Longs1, Longs2, Shorts1, Steps
from permsearch.jit.intrinsics import atomic_load, exchange_if, popcount, prefetch, shift_down
from permsearch.jit.options import Typed, inlined
from permsearch.jit.stepping import legal

_MIXER = 0x9E3779B97F4A7C15 - (1 << 64)  # 2**64 over the golden ratio, as a signed number
_LOW = (1 << 32) - 1  # the bits of a cell that hold a number, and those of a claim that hold a cell
_TAG = ((1 << 31) - 1) << 32  # the bits of a cell that hold some of the hash
BATCH = 64  # keys whose cache misses overlap
LOST = -1  # the claim of a key that is not new


class Packing(NamedTuple):
    """Where each slot's value lies in a key of 64-bit words, and what the cases do to a key."""

    word: Ints1  # [slot]
    shift: Ints1  # [slot]
    mask: Longs1  # [slot]
    kept: Longs2  # [case, word]: the bits that it leaves alone
    ends: Ints2  # [case, word]: the end of its changes to that word
    rows: Ints1  # [change]: where its run begins in `placed`
    placed: Longs1  # runs of: value -> that value twisted, and shifted into place


@inlined
def _home(cells: Longs1, key: Longs1) -> int:
    """The key's tag, above the first cell to try."""
    mixed = 0
    for word in range(len(key)):
        mixed = (mixed ^ key[word]) * _MIXER
        mixed ^= shift_down(mixed, 32)
    mixed *= _MIXER
    home: int = shift_down(shift_down(mixed, 32) * len(cells), 32)
    return mixed << 32 & _TAG | home


@inlined
def _next(cells: Longs1, cell: int) -> int:
    return cell + 1 if cell + 1 < len(cells) else 0


@inlined
def _first_cells(cells: Longs1, wanted: Longs2, places: Longs1) -> None:
    """Write each wanted key's tag above its first cell, and start to fetch that cell."""
    for row in range(len(wanted)):
        places[row] = _home(cells, wanted[row])
    for row in range(len(wanted)):
        prefetch(cells, places[row] & _LOW)
        prefetch(cells, (places[row] & _LOW) + 4)  # where a run of probes may end


@inlined
def _likely_cells(keys: Longs2, cells: Longs1, wanted: Longs2, places: Longs1) -> None:
    """Write each wanted key's tag, above the first cell that is empty or has that tag.

    That cell, and the key that it names, are then on their way to the cache.
    """
    _first_cells(cells, wanted, places)
    for row in range(len(wanted)):
        tag, cell = places[row] & _TAG, places[row] & _LOW
        held = atomic_load(cells, cell)
        while held != 0 and held & _TAG != tag:
            cell = _next(cells, cell)
            held = atomic_load(cells, cell)
        prefetch(keys, ((held & _LOW) - (held != 0)) * keys.shape[1])
        places[row] = tag | cell


@inlined
def _holds_another(keys: Longs2, held: int, key: Longs1, tag: int) -> bool:
    """Whether a cell that holds `held` is neither empty nor that of `key`."""
    if not held:
        return False
    if held & _TAG != tag:
        return True
    difference = 0
    for word in range(len(key)):
        difference |= keys[(held & _LOW) - 1, word] ^ key[word]
    return difference != 0


@inlined
def prefetch_cell(cells: Longs1, key: Longs1) -> None:
    """Start to bring the cell of `key` into the cache."""
    prefetch(cells, _home(cells, key) & _LOW)


@inlined
def intern(keys: Longs2, cells: Longs1, row: int) -> int:
    """For one thread: the number of the key in `row`. If it is new, that becomes its number."""
    place = _home(cells, keys[row])
    tag, cell = place & _TAG, place & _LOW
    while _holds_another(keys, cells[cell], keys[row], tag):
        cell = _next(cells, cell)
    if not cells[cell]:
        cells[cell] = tag | row + 1
    return int(cells[cell] & _LOW) - 1


@Typed
def find(keys: Longs2, cells: Longs1, wanted: Longs2, numbers: Longs1) -> None:
    """Write the number of each `wanted` key, or -1."""
    for first in range(0, len(wanted), BATCH):
        end = min(first + BATCH, len(wanted))
        _likely_cells(keys, cells, wanted[first:end], numbers[first:end])
        for row in range(first, end):
            tag, cell = numbers[row] & _TAG, numbers[row] & _LOW
            while _holds_another(keys, cells[cell], wanted[row], tag):
                cell = _next(cells, cell)
            numbers[row] = (cells[cell] & _LOW) - 1


@Typed
def append(keys: Longs2, cells: Longs1, start: int, stop: int, sizes: Ints1, places: Longs1) -> int:
    """For one thread, both passes in one: close up the new keys of `keys[start:stop]`.

    Their `sizes`, which begin at that of row `start`, move with them. Returns the new count.
    """
    if keys.shape[1] == 1:  # a second copy, without the loops over words, takes a third less time
        return _append(keys, cells, start, stop, sizes, places)
    return _append(keys, cells, start, stop, sizes, places)


@inlined
def _append(
    keys: Longs2, cells: Longs1, start: int, stop: int, sizes: Ints1, places: Longs1
) -> int:
    count = start
    for first in range(start, stop, BATCH):
        end = min(first + BATCH, stop)
        _first_cells(cells, keys[first:end], places)
        for row in range(first, end):
            tag, cell = places[row - first] & _TAG, places[row - first] & _LOW
            while _holds_another(keys, cells[cell], keys[row], tag):
                cell = _next(cells, cell)
            if not cells[cell]:
                for word in range(keys.shape[1]):
                    keys[count, word] = keys[row, word]
                sizes[count - start] = sizes[row - start]
                count += 1
                cells[cell] = tag | count
    return count


@Typed
def claim(keys: Longs2, cells: Longs1, start: int, stop: int, claims: Longs1, base: int) -> None:
    """Give a cell to each of `keys[start:stop]`, unless an equal key in a lower row has it.

    `claims[row - base]` becomes that row's tag above its cell, or LOST.
    """
    if keys.shape[1] == 1:  # two copies, as in `append`
        _claim(keys, cells, start, stop, claims, base)
    else:
        _claim(keys, cells, start, stop, claims, base)


@inlined
def _claim(keys: Longs2, cells: Longs1, start: int, stop: int, claims: Longs1, base: int) -> None:
    for first in range(start, stop, BATCH):
        end = min(first + BATCH, stop)
        _likely_cells(keys, cells, keys[first:end], claims[first - base : end - base])
        for row in range(first, end):
            tag, cell = claims[row - base] & _TAG, claims[row - base] & _LOW
            own = tag | row + 1
            while True:
                held = atomic_load(cells, cell)
                if _holds_another(keys, held, keys[row], tag):
                    cell = _next(cells, cell)
                    continue
                if 0 < held < own:
                    claims[row - base] = LOST
                    break
                claims[row - base] = tag | cell  # first, since a lower row may take it at once
                if exchange_if(cells, cell, held, own):
                    if held:
                        claims[(held & _LOW) - 1 - base] = LOST
                    break


@Typed
def settle(
    keys: Longs2, cells: Longs1, start: int, claims: Longs1, sizes: Ints1, number: int
) -> int:
    """Move the keys from row `start` on whose `claims` stand to the rows from `number` on.

    Returns the sum of their `sizes`.
    """
    total = 0
    for first in range(0, len(claims), BATCH):
        end = min(first + BATCH, len(claims))
        for row in range(first, end):
            prefetch(cells, max(claims[row], 0) & _LOW)
        for row in range(first, end):
            if claims[row] != LOST:
                for word in range(keys.shape[1]):
                    keys[number, word] = keys[start + row, word]
                number += 1
                cells[claims[row] & _LOW] = claims[row] & _TAG | number
                total += sizes[row]
    return total


@Typed
def children(steps: Steps, packing: Packing, parents: Longs2, found: Longs2, state: Shorts1) -> int:
    """Write the keys that each legal case leads to, in order, and return how many there are.

    A child is its parent's key with only the moved slots rewritten, by one look-up each.
    """
    count = 0
    for parent in range(len(parents)):
        key = parents[parent]
        for slot in range(len(state)):
            state[slot] = key[packing.word[slot]] >> packing.shift[slot] & packing.mask[slot]
        for case in range(len(steps.move_of)):
            if not legal(steps, case, state):
                continue
            row = steps.first_change[case]
            for word in range(len(key)):
                bits, end = key[word] & packing.kept[case, word], packing.ends[case, word]
                while row < end:
                    bits |= packing.placed[packing.rows[row] + state[steps.changes[row, 1]]]
                    row += 1
                found[count, word] = bits
            count += 1
    return count


@Typed
def first_match(keys: Longs2, patterns: Longs2, masks: Longs2, tops: Longs1, wrong: int) -> int:
    """The first row of `keys` in which at most `wrong` slots differ from some pattern, or -1.

    A pattern's mask covers the slots that it names, and `tops` has the highest bit of every slot.
    Adding all the lower bits of a slot to its differences carries into that bit if there are any.
    """
    for row in range(len(keys)):
        for pattern in range(len(patterns)):
            misses = 0
            for word in range(keys.shape[1]):
                differing = (keys[row, word] ^ patterns[pattern, word]) & masks[pattern, word]
                lower = masks[pattern, word] & ~tops[word]
                carried = np.int64(np.uint64(differing & lower) + np.uint64(lower))
                misses += popcount((carried | differing) & tops[word])
            if misses <= wrong:
                return row
    return -1
