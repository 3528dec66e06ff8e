"""One level of the beam over a word table: score every extension, then make the best ones.

The plain loop is: for each node, each piece that may fill the level's slot, and each word that
brings it there, add to the node's cost that of the word and the lookahead for the next slots. Nodes
that share a cell share its words. So "the lookahead of this slot, if its piece lies here now" is
worked out once for all the cell's words, as a row, and a node just adds up rows.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from permsearch.jit.arrays import Ints1, Ints2, Longs1, Longs2, Shorts1, Shorts2
from permsearch.jit.intrinsics import shift_down
from permsearch.jit.options import Typed, inlined, vectorised
from permsearch.solving.quick.words.alphabet_kernel import (
    BLOCK,
    CANCEL,
    COMMUTE,
    JoinRules,
    append,
    word_cost,
)

Scores1 = Annotated[NDArray[np.int16], "int16", 1]
Scores2 = Annotated[NDArray[np.int16], "int16", 2]
ReadShorts1 = Annotated[NDArray[np.uint16], "uint16", 1, "readonly"]
ReadShorts2 = Annotated[NDArray[np.uint16], "uint16", 2, "readonly"]
ReadLongs1 = Annotated[NDArray[np.int64], "int64", 1, "readonly"]

#: Costs are scaled to scores in fixed point, with this many bits after the point.
SCALE_BITS = 24
_TIE_BITS = 6  # appended to a score, so that a cutoff can part equal scores
#: No row of 16-bit scores holds more, so that their sum cannot overflow.
MOST_A_ROW, _MOST_A_WORD = 1_200, 8_000
#: The rows of the work space that are not remembered.
TOTAL, BEST, WORD_COSTS, FIRST_FREE = range(4)
_LAST_LETTERS = 4  # how far back a word's first letters look for one to cancel


class WordLevel(NamedTuple):
    """One level of a word table. A cell's words are consecutive, the cheapest first."""

    base: int
    first_word: ReadLongs1  # [rank of the point that the cell brings to the base, + 1]
    cost: ReadLongs1  # [word]
    first_letter: ReadLongs1  # [word + 1]
    letters: ReadShorts1
    images: ReadShorts2  # [word, point - base]


class WordNodes(NamedTuple):
    """Partial solutions. An *origin* is a point of the start, followed as the words move it."""

    places: Shorts2  # [node, origin] -> point
    cost: Longs1  # [node]
    tails: Shorts2  # [node]: how many of its last letters are kept, and then those letters


class Lookahead(NamedTuple):
    """What the next few slots are likely to cost, by where the pieces that may fill them lie."""

    first_origin: Ints1  # [slot ahead + 1]
    origins: Ints1  # for each slot ahead, those that may fill it
    values: Scores2  # [slot ahead, rank of a point]
    rank: Ints1  # [point]
    scale: int  # a cost c scores c * scale >> SCALE_BITS


@inlined
def _saving(joins: JoinRules, level: WordLevel, letter: int, word: int) -> int:
    """What cancels when `word` follows `letter`. A letter that vanishes may let others meet."""
    first = level.first_letter[word]
    for place in range(first, level.first_letter[word + 1]):
        other = level.letters[place]
        meeting, both = joins.meeting[other, letter], joins.cost[letter] + joins.cost[other]
        if meeting == BLOCK:
            return int(joins.overlap[letter, other]) if place == first else 0
        if meeting == CANCEL:
            return int(both)
        if meeting != COMMUTE:
            return int(both - joins.cost[meeting])
    return 0


@inlined
def _can_be_last(joins: JoinRules, tail: Shorts1, place: int) -> bool:
    for later in range(place + 1, tail[0] + 1):
        if joins.meeting[tail[later], tail[place]] != COMMUTE:
            return False
    return True


@vectorised
def score_extensions(
    level: WordLevel,
    joins: JoinRules,
    lookahead: Lookahead,
    nodes: WordNodes,
    choices: Ints2,
    most_words: int,
    cutoff: int,
    rows: Scores2,
    row_of: Ints1,
    found: Longs2,
    done: Longs1,
) -> int:
    """Write (score, node, word) to `found` for each extension that scores below `cutoff`.

    `choices` holds (node, cell), sorted by cell. The work starts at `choices[done[0]]`, and stops
    early if `found` is nearly full. Returns how many were found. `rows` is work space, and
    `row_of[key]` says where in it a row is: first one for each letter, then for each slot ahead
    one for each rank.
    """
    letters, ranks, scale = len(joins.cost), lookahead.values.shape[1], lookahead.scale
    total, best, word_costs = rows[TOTAL], rows[BEST], rows[WORD_COSTS]
    count, cell, first, words, free = 0, -1, 0, 0, 0
    while done[0] < len(choices) and count + most_words <= len(found):
        node = choices[done[0], 0]
        if choices[done[0], 1] != cell:
            cell, free = choices[done[0], 1], FIRST_FREE
            first = level.first_word[cell]
            words = min(level.first_word[cell + 1] - first, most_words)
            for key in range(len(row_of)):
                row_of[key] = 0
            for k in range(words):
                extra = (level.cost[first + k] - level.cost[first]) * scale >> SCALE_BITS
                word_costs[k] = min(extra, _MOST_A_WORD)
        done[0] += 1
        _copy(total, word_costs, words)

        tail = nodes.tails[node]
        for place in range(max(1, tail[0] + 1 - _LAST_LETTERS), tail[0] + 1):
            if _can_be_last(joins, tail, place):
                letter = tail[place]
                if not row_of[letter]:
                    row_of[letter], free = free, free + 1
                    for k in range(words):
                        saved = _saving(joins, level, letter, first + k) * scale >> SCALE_BITS
                        rows[free - 1, k] = -min(saved, MOST_A_ROW)
                _add(total, rows[row_of[letter]], words)

        for ahead in range(len(lookahead.values)):
            waiting = 0
            for index in range(lookahead.first_origin[ahead], lookahead.first_origin[ahead + 1]):
                point = nodes.places[node, lookahead.origins[index]]
                if point < level.base:
                    continue
                key = letters + ahead * ranks + lookahead.rank[point]
                if not row_of[key]:
                    row_of[key], free = free, free + 1
                    for k in range(words):
                        image = level.images[first + k, point - level.base]
                        rows[free - 1, k] = lookahead.values[ahead, lookahead.rank[image]]
                row = rows[row_of[key]]
                if lookahead.first_origin[ahead + 1] - lookahead.first_origin[ahead] == 1:
                    _add(total, row, words)
                elif waiting:
                    _lower(best, row, words)
                else:
                    _copy(best, row, words)
                    waiting = 1
            if waiting:
                _add(total, best, words)

        own = (nodes.cost[node] + level.cost[first]) * scale >> SCALE_BITS
        room = (cutoff >> _TIE_BITS) - own
        if _least(total, words) <= room:
            for k in range(words):
                if total[k] <= room:
                    tie = (node * 37 + k * 11) & ((1 << _TIE_BITS) - 1)
                    score = (own + total[k]) << _TIE_BITS | tie
                    found[count, 0], found[count, 1], found[count, 2] = score, node, first + k
                    count += score < cutoff
    return count


@inlined
def _copy(target: Scores1, row: Scores1, count: int) -> None:
    for k in range(count):
        target[k] = row[k]


@inlined
def _add(target: Scores1, row: Scores1, count: int) -> None:
    for k in range(count):
        target[k] += row[k]


@inlined
def _lower(target: Scores1, row: Scores1, count: int) -> None:
    for k in range(count):
        target[k] = min(target[k], row[k])


@inlined
def _least(row: Scores1, count: int) -> int:
    least = row[0]
    for k in range(count):
        least = min(least, row[k])
    return int(least)


@Typed
def extend(
    level: WordLevel,
    joins: JoinRules,
    nodes: WordNodes,
    chosen: Longs2,
    origin_keys: Longs1,
    point_keys: Longs1,
    children: WordNodes,
    hashes: Longs1,
    word: Shorts1,
) -> None:
    """Make the child for each of `chosen`, with as many of its parent's last origins as fit.

    Origins that may stand in for each other share a key, so that the hash does not tell them apart.
    """
    dropped = nodes.places.shape[1] - children.places.shape[1]
    longest_tail = nodes.tails.shape[1] - 1
    for child in range(len(chosen)):
        node, number, hashed = chosen[child, 1], chosen[child, 2], 0
        for origin in range(children.places.shape[1]):
            point = nodes.places[node, origin + dropped]
            moved = level.images[number, max(point - level.base, 0)]
            point = moved if point >= level.base else point
            children.places[child, origin] = point
            hashed += origin_keys[origin] * point_keys[point]
        hashes[child] = hashed
        length = nodes.tails[node, 0] + 0
        for place in range(length):
            word[place] = nodes.tails[node, place + 1]
        before = word_cost(joins, word, length)
        for place in range(level.first_letter[number], level.first_letter[number + 1]):
            length = append(joins, word, length, level.letters[place])
        children.cost[child] = nodes.cost[node] - before + word_cost(joins, word, length)
        kept = min(length, longest_tail)
        children.tails[child, 0] = kept
        for place in range(kept):
            children.tails[child, place + 1] = word[length - kept + place]


@Typed
def mark_cheapest(hashes: Longs1, costs: Longs1, seen: Ints1, bits: int, keep: Ints1) -> None:
    """Set `keep` to 1 for the cheapest node of each hash. `seen` holds 2**bits zeros."""
    for node in range(len(hashes)):
        place = shift_down(hashes[node], 64 - bits)
        while seen[place] and hashes[seen[place] - 1] != hashes[node]:
            place = (place + 1) & (len(seen) - 1)
        rival = seen[place] - 1
        keep[node] = rival < 0 or costs[node] < costs[rival]
        if keep[node]:
            seen[place] = node + 1
            if rival >= 0:
                keep[rival] = 0


@Typed
def count_right(nodes: WordNodes, right: Shorts2, counts: Ints1) -> None:
    """For each node, add up `right[origin, point]` over where its origins lie."""
    for node in range(len(counts)):
        count = 0
        for origin in range(nodes.places.shape[1]):
            count += right[origin, nodes.places[node, origin]]
        counts[node] = count
