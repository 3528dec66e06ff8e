"""An exact set of packed states, in order of discovery.

`keys[number]` is a state. `cells` is an open-addressed index over them: a cell holds 31 bits of
the hash above `number + 1`, so a probe reads a key only when it very likely matches. The hash only
says where to look: equality is always that of whole keys.
"""

from permsearch.kernels.arrays import Longs1, Longs2, Packing, Shorts1, Steps
from permsearch.kernels.intrinsics import prefetch, shift_down
from permsearch.kernels.options import Typed, inlined
from permsearch.kernels.stepping import legal

_MIXER = 0x9E3779B97F4A7C15 - (1 << 64)
_NUMBER = (1 << 32) - 1
_TAG = ((1 << 31) - 1) << 32
BATCH = 64  # keys whose cache misses overlap


@inlined
def _hash(key: Longs1) -> int:
    mixed = 0
    for word in range(len(key)):
        mixed = (mixed ^ key[word]) * _MIXER
        mixed ^= shift_down(mixed, 32)
    return mixed * _MIXER


@inlined
def _home(cells: Longs1, mixed: int) -> int:
    home: int = shift_down(shift_down(mixed, 32) * len(cells), 32)
    return home


@inlined
def _probe(keys: Longs2, cells: Longs1, key: Longs1, mixed: int) -> int:
    """The cell that holds `key`, or the empty one where it belongs."""
    cell, tag = _home(cells, mixed), mixed << 32 & _TAG
    while cells[cell]:
        if cells[cell] & _TAG == tag:
            number, difference = (cells[cell] & _NUMBER) - 1, 0
            for word in range(len(key)):
                difference |= keys[number, word] ^ key[word]
            if not difference:
                break
        cell = cell + 1 if cell + 1 < len(cells) else 0
    return cell


@Typed
def find(keys: Longs2, cells: Longs1, wanted: Longs2, numbers: Longs1) -> None:
    """Write the number of each `wanted` key, or -1."""
    for first in range(0, len(wanted), BATCH):
        end = min(first + BATCH, len(wanted))
        for row in range(first, end):
            numbers[row] = _hash(wanted[row])
        for row in range(first, end):
            prefetch(cells, _home(cells, numbers[row]))
        for row in range(first, end):
            numbers[row] = (cells[_probe(keys, cells, wanted[row], numbers[row])] & _NUMBER) - 1


@Typed
def insert(keys: Longs2, cells: Longs1, count: int, offered: Longs2, hashes: Longs1) -> int:
    """Append the `offered` keys that are new to `keys[:count]`, and return the new count."""
    for first in range(0, len(offered), BATCH):
        size = min(BATCH, len(offered) - first)
        for row in range(size):
            hashes[row] = _hash(offered[first + row])
        for row in range(size):
            prefetch(cells, _home(cells, hashes[row]))
            prefetch(cells, _home(cells, hashes[row]) + 4)  # where a run of probes may end
        for row in range(size):
            key = offered[first + row]
            cell = _probe(keys, cells, key, hashes[row])
            if not cells[cell]:
                for word in range(len(key)):
                    keys[count, word] = key[word]
                count += 1
                cells[cell] = (hashes[row] << 32 & _TAG) | count
    return count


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
