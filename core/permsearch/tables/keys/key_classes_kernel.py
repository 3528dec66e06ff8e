"""One key for each class of symmetric states: the least of a state's images.

Images are ordered by a one-byte tag, and only then by their keys. A tag is the XOR of a random byte
for what lies in each slot, so the tags of 32 images are one XOR of vectors for each slot of the
state itself. The least tag is usually unique, and only that image is made.

Each step runs over a whole batch of keys, so that unpacking and packing are vector loops, and no
look-up waits for the one before it.
"""

from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Bytes2, Ints1, Ints2, Longs1, Longs2, Shorts1
from permsearch.jit.intrinsics import TAGS, equal_bytes, lowest_bit, shift_down, xor_rows
from permsearch.jit.options import inlined, vectorised

BATCH = 144  # keys: no power of 2, so that the rows of a scratch array do not collide in the cache
_SIGN = -(1 << 63)  # flipping it makes signed words compare as unsigned ones


class Images(NamedTuple):
    """Views of packed states. A *content* is `slot * values + value`, and the last one is none."""

    word: Ints1  # [slot]
    shift: Ints1  # [slot]
    mask: Longs1  # [slot]
    values: int  # how many a slot can hold
    placed: Ints2  # [view, content]: its slot in the image, above the 16 bits of its value there
    tags: Bytes2  # [(vector of views, content), view of that vector]: its share of the image's tag


class Scratch(NamedTuple):
    """Room for one batch. A *candidate* is a view that gives a key its least tag."""

    words: Longs2  # [word, row]: the keys, and later the images
    contents: Ints2  # [slot, row], padded to a multiple of 4 slots with the last content
    tags: Bytes2  # [(row, vector of views), view of that vector]
    least: Ints1  # [row]
    rows: Ints1  # [candidate]
    views: Ints1  # [candidate]
    values: Shorts1  # [(slot, candidate)]: the images of BATCH candidates


@inlined
def _unpack(images: Images, keys: Longs2, scratch: Scratch) -> None:
    for word in range(keys.shape[1]):
        for row in range(len(keys)):
            scratch.words[word, row] = keys[row, word]
    for slot in range(len(images.word)):
        words, contents = scratch.words[images.word[slot]], scratch.contents[slot]
        first, shift, mask = slot * images.values, images.shift[slot] & 63, images.mask[slot]
        for row in range(len(keys)):
            contents[row] = first + (shift_down(words[row], shift) & mask)


@inlined
def _candidates(images: Images, scratch: Scratch, rows: int) -> int:
    """List the candidates, row after row, and return how many there are."""
    (views, contents), slots = images.placed.shape, len(scratch.contents)
    vectors, count = (views + TAGS - 1) // TAGS, 0
    for row in range(rows):
        scratch.least[row] = 255
    for vector in range(vectors):
        table = images.tags[vector * contents :]
        for row in range(rows):
            column = scratch.contents[0, row:]
            tag = xor_rows(scratch.tags, row * vectors + vector, table, column, slots, BATCH)
            scratch.least[row] = min(scratch.least[row], tag)
    for row in range(rows):
        for vector in range(vectors):
            tied = equal_bytes(scratch.tags, row * vectors + vector, scratch.least[row])
            tied &= (1 << min(views - vector * TAGS, TAGS)) - 1
            while True:  # writing a candidate that may not count spares a branch
                scratch.rows[count], scratch.views[count] = row, vector * TAGS + lowest_bit(tied)
                count += tied != 0
                tied &= tied - 1
                if not tied:
                    break
    return count


@inlined
def _make(images: Images, scratch: Scratch, first: int, count: int) -> None:
    """Write into `words` the images of `count` candidates, from `first` on."""
    for each in range(count):
        placed, values = images.placed[scratch.views[first + each]], scratch.values[each:]
        row = scratch.rows[first + each]
        for slot in range(len(images.word)):
            seen = placed[scratch.contents[slot, row]]
            values[(seen >> 16) * BATCH] = seen
    for word in range(len(scratch.words)):
        for each in range(count):
            scratch.words[word, each] = 0
    for slot in range(len(images.word)):
        words, values = scratch.words[images.word[slot]], scratch.values[slot * BATCH :]
        shift = images.shift[slot] & 63
        for each in range(count):
            words[each] |= np.int64(values[each]) << shift


@inlined
def _order(words: Longs2, column: int, key: Longs1) -> int:
    """-1, 0 or 1 as the key in a column of `words` is a lesser, equal or greater number."""
    for word in range(len(key) - 1, -1, -1):
        if words[word, column] != key[word]:
            return -1 if words[word, column] ^ _SIGN < key[word] ^ _SIGN else 1
    return 0


@vectorised
def least_images(images: Images, keys: Longs2, sizes: Ints1, scratch: Scratch) -> None:
    """Replace each key by its least image, and write how many distinct images it has."""
    views = len(images.placed)
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        _unpack(images, batch, scratch)
        count, last, ties = _candidates(images, scratch, len(batch)), -1, 0
        for first in range(0, count, BATCH):
            _make(images, scratch, first, min(BATCH, count - first))
            for each in range(min(BATCH, count - first)):
                row = scratch.rows[first + each]
                order = _order(scratch.words, each, batch[row]) if row == last else -1
                if order < 0:
                    for word in range(keys.shape[1]):
                        batch[row, word] = scratch.words[word, each]
                    last, ties, sizes[start + row] = row, 1, views
                elif order == 0:
                    ties += 1
                    sizes[start + row] = views // ties
