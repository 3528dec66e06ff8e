"""Joining words, so that letters cancel and merge through those that commute with them."""

from typing import NamedTuple

from permsearch.jit.arrays import Ints2, Longs1, Shorts1
from permsearch.jit.options import Typed, inlined

#: What two letters do side by side, where they do not merge into a third.
BLOCK, COMMUTE, CANCEL = -1, -2, -3


class JoinRules(NamedTuple):
    """How letters join into words."""

    cost: Longs1  # [letter]
    inverse: Shorts1  # [letter]
    meeting: Ints2  # [second, first] -> their product as a letter, BLOCK, COMMUTE or CANCEL
    overlap: Ints2  # [first, second] -> the cost of the moves that cancel between two closed walks


@inlined
def append(joins: JoinRules, word: Shorts1, length: int, letter: int) -> int:
    """Add `letter` to `word[:length]`, and return the new length."""
    for place in range(length - 1, -1, -1):
        meeting = joins.meeting[letter, word[place]]
        if meeting == COMMUTE:
            continue
        if meeting == BLOCK:
            break
        if meeting != CANCEL:
            word[place] = meeting
            return length
        for later in range(place + 1, length):
            word[later - 1] = word[later]
        return length - 1
    word[length] = letter
    return length + 1


@inlined
def word_cost(joins: JoinRules, word: Shorts1, length: int) -> int:
    """What the moves of `word[:length]` cost."""
    total = joins.cost[word[0]] if length else 0
    for place in range(1, length):
        total += joins.cost[word[place]] - joins.overlap[word[place - 1], word[place]]
    return int(total)


@Typed
def reduce_word(joins: JoinRules, word: Shorts1) -> int:
    """Shorten `word` in place, and return its new length."""
    length = 0
    for place in range(len(word)):
        length = append(joins, word, length, word[place])
    return length
