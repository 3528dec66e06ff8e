"""Filling a word table, and proving it complete.

This is Minkwitz's factorisation, with many words for each coset. Level l holds elements that keep
the first l slots, in cells by the point that they bring to the next. Every entry is in the group,
so the product of the levels' numbers of cells is at most its order. Once it is equal, no cell is
missing.
"""

from math import prod

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.model.errors import LimitError
from permsearch.solving.quick.words.alphabet import Alphabet
from permsearch.solving.quick.words.pool import Pool, offer_short_words
from permsearch.solving.quick.words.products import Products, Shortlists, recipes
from permsearch.solving.quick.words.products_kernel import CELL, LEVEL, PREFIX

# A small table still gets the work for a few words a cell, up to so many points in all.
_LEAST_WORDS_A_CELL, _ENOUGH_POINTS = 4, 12_000_000
_MOST_WORDS_A_CELL = 1_000  # the beam scores every one, so more would only narrow it
_WORK_A_POINT = 30  # `Products.work` for each point stored: 24 million points take seconds
_ROUNDS, _MOST_ROUNDS = 12, 400  # to shorten the words; before an incomplete table is given up
_SIFTED = 48  # elements in one round. Few, since sifted words are long
_INVERTED = 2  # a bit of `Products.marks`


class WordTableBuilder(Products):
    """Builds the table of one group, with about `points` points in all its images."""

    def __init__(self, alphabet: Alphabet, points: int, context: Context) -> None:
        super().__init__(alphabet, "building word tables", context)
        cells, order = int(self.group.first_cell[-1]), self.group.order
        a_word_each = cells * len(self.group.level)  # the points of one word in every cell
        room = min(points // a_word_each, _MOST_WORDS_A_CELL, order or points)
        # With too little work the pool stays short of 3-cycles, and sifting is slower and worse.
        points = max(points, min(_LEAST_WORDS_A_CELL * a_word_each, _ENOUGH_POINTS))
        points = min(points, 2 * _MOST_WORDS_A_CELL * a_word_each, 100 * (order or points))
        self._allowed_work = _WORK_A_POINT * points
        self.cells = Shortlists(cells, max(room, 2), lambda summaries: summaries[:, CELL])
        self.shortlists.append(self.cells)

    def build(self) -> None:
        """Fill the cells."""
        work = self._allowed_work
        if not len(self.generators):
            return
        pool = Pool(self, work // 3)
        offer_short_words(self, work // 4)
        self._combine(work // 20)
        pool.grow(work // 3)
        settled = 0  # rounds since the last cell was filled
        for number in range(1, _MOST_ROUNDS + 1):
            before = self._elements()
            self._combine(work // 30)
            pool.grow(work // 100)
            if before != self.group.order and number > _ROUNDS // 3:
                self._sift()
            settled = settled + 1 if self._elements() == before else 0
            complete = self.group.order in (before, None)  # an unknown order is taken on trust
            if complete and number >= _ROUNDS and settled >= _ROUNDS // 2:
                return
        raise LimitError("the word tables could not be completed")

    def _elements(self) -> int:
        """How many elements the table can express."""
        filled = np.add.reduceat(np.sign(self.cells.rows[:, 0]), self.group.first_cell[:-1])
        return prod((filled + 1).tolist())

    def _combine(self, work: int) -> None:
        """Offer products of entries, most often of the cheaper ones in their cells."""
        rows = self.cells.members()
        new = rows[self.marks[rows] & _INVERTED == 0]
        self.marks[new] |= _INVERTED
        self.offer(recipes(~new))
        self.tidy()
        rows = self.cells.members()
        count = max(work // self.work_of(recipes(rows, rows)), 4 * len(self.cells.rows)) // 6
        count = min(count, 10 * len(rows))
        first, generators = self._draw(count), self.random.choice(self.generators, count)
        first = first[np.argsort(self.summaries[first, LEVEL], kind="stable")]
        reach = count * 6 // len(self.group.first_cell) + 1  # some levels down
        places = np.arange(count) + self.random.integers(reach, size=count)
        deeper = first[np.minimum(places, count - 1)]
        made = [
            recipes(first, deeper),
            recipes(deeper, first),
            recipes(generators, first, ~generators),
            self._quotients(self._draw(count // 2, 6)),
            self._quotients(self._draw(2 * count, 2)),
            self._quotients(self._draw(2 * count, 1)),
        ]
        self.offer(self.random.permutation(np.concatenate(made)))
        self.tidy()

    def _draw(self, count: int, bias: int = 3) -> Array:
        """Random entries. Each level gives about as many, and `bias` favours the cheap ones."""
        random, rows = self.random, self.cells.rows
        filled = np.flatnonzero(rows[:, 0])
        level = np.searchsorted(self.group.first_cell, filled, "right") - 1
        weights = np.cumsum(np.bincount(level)[level] ** -0.5)
        cells = filled[np.searchsorted(weights, np.sort(random.random(count)) * weights[-1])]
        places = random.random(count) ** bias * np.count_nonzero(rows, axis=1)[cells]
        drawn: Array = rows[cells, places.astype(int)]
        return drawn

    def _quotients(self, rows: Array) -> Array:
        """Meet in the middle: if two entries bring the same points to the next k bases, then
        undoing the one and doing the other keeps k more slots. Sorting puts such pairs together.
        """
        rows = np.unique(rows)
        summaries = self.summaries
        rows = rows[np.lexsort((summaries[rows, PREFIX], summaries[rows, LEVEL]))]
        alike = summaries[rows[1:], CELL] == summaries[rows[:-1], CELL]
        return recipes(~rows[1:][alike], rows[:-1][alike])

    def _sift(self) -> None:
        """Take random elements down through all the levels, so that they fill any empty cell."""
        letters = self.random.choice(self.generators, (2, _SIFTED))
        made = recipes(
            self._draw(_SIFTED),
            letters[0],
            self.random.permutation(self._draw(_SIFTED)),
            letters[1] * (np.arange(_SIFTED) % 2),
        )
        while len(made):
            self.offer(made)
            summaries = self.summarise(made)
            left = summaries[:, LEVEL] >= 0
            rows = self.write(made[left], summaries[left])
            self.tidy([rows])
            made = recipes(~self.cells.rows[summaries[left, CELL], 0], rows)
