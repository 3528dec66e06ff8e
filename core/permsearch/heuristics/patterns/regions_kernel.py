"""One level of the search that builds an additive database. It is this loop:

    for region, arrangement in frontier:
        for earlier, shuffle in the moves that lead to region:
            reach(earlier, shuffle[arrangement])

turned inside out: each region gathers from its neighbours, so that threads need no locks.
"""

from typing import NamedTuple

from permsearch.jit.arrays import Bytes1, Bytes2, Ints1, Ints2, Longs2
from permsearch.jit.intrinsics import TAGS, equal_bytes, lowest_bit, popcount, prefetch
from permsearch.jit.options import Typed, inlined


class RegionGraph(NamedTuple):
    """The regions in the order of their placements, and the moves of tracked pieces among them."""

    placements: Ints1  # [region]
    first_move: Ints1  # [region + 1]
    moves: Ints2  # [move, (the region that it leads to, row of `shuffles`)]
    shuffles: Ints2  # [row, arrangement after the move] -> arrangement before it


class RegionLevel(NamedTuple):
    """The states at one depth."""

    counts: Ints1  # [region]
    bits: Longs2  # [region, 64 arrangements]: left over from an earlier level where the count is 0


@inlined
def _gather(graph: RegionGraph, last: RegionLevel, region: int, flags: Bytes1) -> bool:
    """Flag each arrangement of `region` that is a move from `last`. Say whether there is any."""
    moves, words = range(graph.first_move[region], graph.first_move[region + 1]), last.bits.shape[1]
    for move in moves:
        prefetch(last.bits, graph.moves[move, 0] * words)
        prefetch(last.bits, graph.moves[move, 0] * words + words - 1)
    found = False
    for move in moves:
        other, shuffle = graph.moves[move, 0], graph.shuffles[graph.moves[move, 1]]
        if last.counts[other]:
            found = True
            for word in range(words):
                bits = last.bits[other, word]
                while bits:
                    flags[shuffle[64 * word + lowest_bit(bits)]] = 1
                    bits &= bits - 1
    return found


@Typed
def advance(
    graph: RegionGraph,
    last: RegionLevel,
    level: RegionLevel,
    seen: Longs2,
    entries: Bytes2,
    code: int,
    flags: Bytes1,
    first: int,
    end: int,
) -> None:
    """Make the regions `first:end` of the `level` after `last`, and add them to `seen`.

    `entries[placement, arrangement]` gets `code` if this is the first of its regions to be reached.
    `flags` is a zero byte for each bit of a region, and is left so.
    """
    for region in range(first, end):
        count, row = 0, entries[graph.placements[region]]
        if _gather(graph, last, region, flags):
            for word in range(seen.shape[1]):
                bits = equal_bytes(flags, 2 * word, 1) | equal_bytes(flags, 2 * word + 1, 1) << TAGS
                bits &= ~seen[region, word]
                seen[region, word] |= bits
                level.bits[region, word] = bits
                count += popcount(bits)
                while bits:
                    arrangement = 64 * word + lowest_bit(bits)
                    row[arrangement] = row[arrangement] or code
                    bits &= bits - 1
            for arrangement in range(len(flags)):
                flags[arrangement] = 0
        level.counts[region] = count
