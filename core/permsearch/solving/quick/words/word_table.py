"""A word table as it is stored and searched."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import accumulate, pairwise
from math import prod

import numpy as np
from xxhash import xxh3_128

from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.solving.quick.words.alphabet import Alphabet
from permsearch.solving.quick.words.lookahead import estimates
from permsearch.solving.quick.words.products import LONGEST_WORD
from permsearch.solving.quick.words.products_kernel import COST, LENGTH, write_out
from permsearch.solving.quick.words.table_building import WordTableBuilder
from permsearch.solving.quick.words.word_search_kernel import WordLevel
from permsearch.tables.store import cache
from permsearch.tables.store.cache import Contents
from permsearch.tables.store.files import DamagedFileError, Payload

_LONG, _SHORT = np.dtype("<i8"), np.dtype("<u2")


def table_key(alphabet: Alphabet, points: int) -> str:
    """The name of a stored table: a hash of the letters, which depend on the slots' order."""
    bases = alphabet.group.bases
    digest = xxh3_128(f"words {points} {alphabet.images.shape} {len(bases)}".encode())
    for array in bases, alphabet.images, alphabet.joins.cost, alphabet.joins.overlap:
        digest.update(array.astype(_LONG).tobytes())
    return digest.hexdigest()


class WordTable:
    """For each level and each point, short words that bring it to the base and keep the rest."""

    def __init__(self, alphabet: Alphabet, contents: Contents, context: Context) -> None:
        """Raises `DamagedFileError` for anything that a kernel could not safely be given."""
        self.group, self.alphabet, self.contents = alphabet.group, alphabet, contents
        try:
            self.levels = list(self._read(contents, context))
        except (ValueError, KeyError, TypeError, IndexError):
            raise DamagedFileError("its parts do not fit together") from None
        filled = (np.count_nonzero(np.diff(level.first_word)) for level in self.levels)
        if self.group.order not in (None, prod(map(int, filled))):
            raise DamagedFileError("it does not hold the whole group")

    def _read(self, contents: Contents, context: Context) -> Iterator[WordLevel]:
        group, data = self.group, contents.payload.whole(context).toreadonly()
        first_cell, words = group.first_cell, contents.header["words"]
        ends = list(accumulate([0, first_cell[-1] + 1, words, words + 1]))
        longs = np.frombuffer(data, _LONG, ends[-1])
        first_word, cost, first_letter = (longs[start:end] for start, end in pairwise(ends))
        letters, images = np.split(
            np.frombuffer(data, _SHORT, offset=longs.nbytes), first_letter[-1:]
        )
        lengths = np.diff(first_letter)
        if (
            first_word[0] or first_letter[0] or first_word[-1] != words
            or min(np.diff(first_word).min(), lengths.min(), cost.min()) < 0
            or lengths.max() > LONGEST_WORD
            or (letters >= len(self.alphabet.images)).any()
            or images.max() >= len(group.level)
        ):  # fmt: skip
            raise ValueError
        for base, (first, end) in zip(group.bases.tolist(), pairwise(first_cell), strict=True):
            start, stop, width = first_word[first], first_word[end], len(group.level) - base
            own, images = np.split(images, [(stop - start) * width])
            local = first_word[first : end + 1] - start
            local.flags.writeable = False
            spelt = cost[start:stop], first_letter[start : stop + 1], letters
            yield WordLevel(base, local, *spelt, own.reshape(stop - start, width))

    @cached_property
    def estimates(self) -> tuple[Array, int]:
        """What the slots ahead of each level are likely to cost."""
        return estimates(self.group, self.levels)


def obtain(alphabet: Alphabet, points: int, name: str, context: Context) -> WordTable:
    """The stored table of about `points` points, or one built and stored now."""
    opened = []

    def check(contents: Contents) -> None:
        context.require(len(contents.payload.data), "the word table")
        opened.append(WordTable(alphabet, contents, context))

    build = partial(_build, alphabet, points, name, context)
    contents = cache.obtain(table_key(alphabet, points), build, context, check=check)
    return opened[-1] if opened else WordTable(alphabet, contents, context)


def _build(alphabet: Alphabet, points: int, name: str, context: Context) -> Contents:
    with context.building() as building:
        builder = WordTableBuilder(alphabet, points, building)
        builder.build()
    group, first_cell = alphabet.group, alphabet.group.first_cell
    held = builder.cells.rows > 0
    held[first_cell[:-1], 0] = True  # row 0, the empty word, for a piece that is in place
    rows = builder.cells.rows[held].astype(np.int64)
    first_word = np.append(0, np.cumsum(held.sum(axis=1)))
    first_letter = np.append(0, np.cumsum(builder.summaries[rows, LENGTH]))
    letters = np.zeros(first_letter[-1], np.uint16)
    images: list[Array] = []
    bounds = pairwise(first_word[first_cell])
    for base, (first, end) in zip(group.bases.tolist(), bounds, strict=True):
        context.check()
        images.append(np.empty((end - first, len(group.level) - base), np.uint16))
        unwritten = letters[first_letter[first] :]
        write_out(builder.elements, rows[first:end], base, images[-1], unwritten)
    longs = np.concatenate([first_word, builder.summaries[rows, COST], first_letter]).astype(_LONG)
    data = b"".join(
        [longs.data, *(each.astype(_SHORT, copy=False).data for each in [letters, *images])]
    )
    return Contents({"kind": "words", "name": name, "words": len(rows)}, Payload(data))
