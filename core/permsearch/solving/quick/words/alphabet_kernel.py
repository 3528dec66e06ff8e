"""Joining words, so that letters cancel and merge through those that commute with them."""

from permsearch.jit.arrays import Shorts1
from permsearch.jit.options import Typed, inlined
from permsearch.solving.quick.words.arrays import BLOCK, CANCEL, COMMUTE, Grammar


@inlined
def append(grammar: Grammar, word: Shorts1, length: int, letter: int) -> int:
    """Add `letter` to `word[:length]`, and return the new length."""
    for place in range(length - 1, -1, -1):
        meeting = grammar.meeting[letter, word[place]]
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
def word_cost(grammar: Grammar, word: Shorts1, length: int) -> int:
    """What the moves of `word[:length]` cost."""
    total = grammar.cost[word[0]] if length else 0
    for place in range(1, length):
        total += grammar.cost[word[place]] - grammar.overlap[word[place - 1], word[place]]
    return int(total)


@Typed
def reduce_word(grammar: Grammar, word: Shorts1) -> int:
    """Shorten `word` in place, and return its new length."""
    length = 0
    for place in range(len(word)):
        length = append(grammar, word, length, word[place])
    return length
