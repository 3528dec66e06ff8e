"""The block method: one level of a search, 128 states at a time."""

from typing import NamedTuple

from permsearch.jit.arrays import Bytes1, Bytes2, Ints1, Ints2, Ints3, Longs2, ReadLongs2
from permsearch.jit.intrinsics import CONTROL_BYTES, popcount, prefetch, shuffle_into
from permsearch.jit.options import vectorised


class Shuffles(NamedTuple):
    """How a move rearranges the inside of a block."""

    words: Ints2  # [row, word] -> source word
    controls: Bytes2  # [row, (target lane, source lane, 128 byte numbers and 128 bit masks)]
    lanes: int  # of 128 bits, in one word
    capacity: int  # the states in one block


@vectorised
def pull(
    shuffles: Shuffles,
    links: Ints3,
    source: ReadLongs2,
    fresh: Bytes1,
    first_source: int,
    target: Longs2,
    filled: Ints1,
    first_target: int,
) -> None:
    """Add to each block of `target` the states that are one move from a state in `source`.

    Both are bitmaps, [block, 64-bit element], of the blocks from `first_source` and `first_target`
    on. `links[block, move]` holds the block that the move leads to (or -1), and its rows in
    `shuffles`. Only `fresh` sources, those that grew in the last level, can bring anything new.
    `filled` counts each target's states, and is kept up to date.

    A call writes only its own targets, so threads need no locks and agree on the result.
    """
    lanes, words, length = shuffles.lanes, shuffles.words.shape[1], target.shape[1]
    for block in range(len(target)):
        row, own, touched = target[block], first_target + block - first_source, False
        if 0 <= own < len(source) and fresh[own]:
            held = source[own]
            for element in range(length):
                row[element] |= held[element]
        if filled[block] == shuffles.capacity:
            continue
        for move in range(links.shape[1]):
            other = links[block, move, 0] - first_source
            if not (0 <= other < len(source) and fresh[other]):
                continue
            touched = True
            if move + 1 < links.shape[1]:
                coming = (links[block, move + 1, 0] - first_source) * length
                for element in range(0, min(length, 512), 8):
                    prefetch(source, coming + element)
            order = shuffles.words[links[block, move, 1]]
            controls = shuffles.controls[links[block, move, 2]]
            for lane in range(lanes):
                for drawn in range(lanes):
                    control = controls[(lane * lanes + drawn) * CONTROL_BYTES :]
                    bits = source[other][2 * drawn :]
                    shuffle_into(row[2 * lane :], bits, order, words, 2 * lanes, control)
        if touched:
            count = 0
            for element in range(length):
                count += popcount(row[element])
            filled[block] = count
