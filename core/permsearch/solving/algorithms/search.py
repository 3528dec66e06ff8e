"""Looking for short words that disturb few pieces, with the machinery of the word tables.

It samples the words of each length, and makes three sorts of candidate from them:

- a power A^n, which restores every cycle whose order divides n;
- a commutator A B A' B', which does little where A and B share only a slot or two;
- a quotient A B', where A and B do the same outside some region, or differ only in twists.

A sample is enough, since an algorithm has a copy for each symmetry of the puzzle and each rotation
of its word. Conjugates of what has been found are then tried in the same ways, which gives the
effects that no short word has. The *kind* of an effect is its cycle type.
"""

from collections.abc import Generator, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from permsearch.groups.permutations import cycles
from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.model.errors import LimitError
from permsearch.permutation.pieces import ANY
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.solving.algorithms import search_kernel as kernel
from permsearch.solving.quick.words.alphabet import Alphabet
from permsearch.solving.quick.words.numbered_group import NumberedGroup, random_keys
from permsearch.solving.quick.words.products import Products, Shortlists, recipes
from permsearch.solving.quick.words.products_kernel import FACTORS, HASH, KIND, LEVEL, PIECES
from permsearch.solving.quick.words.walks import goal_shapes, move_effects, routes

_FEW = 4  # pieces, where the user does not say
_LARGEST_PART = 8  # pieces: effects up to so large are kept as parts of smaller ones
_ROOM = 8  # words of one kind, so that there is a choice of how to write it
# Words of each length are sampled, from 1 up, until there have been a few full samples.
_LEAST_LENGTHS, _MOST_LENGTHS, _FULL_SAMPLES = 6, 40, 3
_LONGEST_SETUP = 4  # letters of S, in a conjugate S A S'
_PARTNERS = 256  # the shortest words, which may be a commutator's second half
_MOST_ORBITS = 8  # that serve as regions for quotients
_COMBININGS = 4  # times in a round that the words found are conjugated and multiplied
_BYTES_A_SAMPLE = 1_500  # of rows and hashes for one sampled word of every length


class Cycle(NamedTuple):
    """Pieces that take each other's places, and the `twist` that each gains on its way round."""

    orbit: int
    length: int
    twist: int
    modulus: int


class AlgorithmSearch(Products):
    """Keeps the cheapest words for each kind of effect, among all that it makes.

    Under guards, its words bring each blank back home.
    """

    def __init__(self, puzzle: PermutationPuzzle, max_pieces: int | None, context: Context) -> None:
        """Without `max_pieces` it allows `_FEW`, or else as few as any word disturbs."""
        shape = next(goal_shapes(puzzle, puzzle.home), None)
        if shape is None or (ways := routes(puzzle, shape)) is None:
            raise LimitError(
                f"the guards of {puzzle.name} tell too many arrangements apart to look for "
                "algorithms"
            )
        no_goal = (ANY,) * puzzle.pieces.slots  # so that the group has no slots but those of pieces
        group = NumberedGroup(move_effects(puzzle), ways.closed, no_goal, context)
        self._asked, self._fewest = max_pieces, len(group.bases)
        self._numbers = {0: -1}  # a kind's hash -> its shortlist. 0 is too large, and has none
        super().__init__(Alphabet(group, context.check), "looking for algorithms", context)
        self._kinds = Shortlists(1, _ROOM, self._list_of)
        self.shortlists.append(self._kinds)

    @property
    def max_pieces(self) -> int:
        """How many pieces an algorithm may disturb."""
        return self._asked or max(_FEW, self._fewest)

    def found(self) -> list[list[Array]]:
        """For each kind of effect, its cheapest words."""
        rows, costs = self._kinds.rows, self._kinds.costs
        small = (rows[:, 0] > 0) & (self.summaries[rows[:, 0], PIECES] <= self.max_pieces)
        cheapest = zip(rows[small], costs[small] == costs[small, :1], strict=True)
        return [[self._word(row) for row in each[best]] for each, best in cheapest]

    def _word(self, row: int) -> Array:
        first, end = self.elements.first_letter[row : row + 2]
        return self.elements.letters[first:end].copy()

    def cycles(self, word: Array) -> list[Cycle]:
        """What a word does to the pieces."""
        group, image, found = self.group, self.group.bases, []
        for letter in word:
            image = self.alphabet.images[letter, image]
        target = group.level[image]
        twists = group.bases[target] - image  # points count against a piece's twist
        for cycle in cycles(target.tolist(), np.flatnonzero(image != group.bases).tolist()):
            orbit, modulus = int(group.orbit[cycle[0]]), int(group.moduli[cycle[0]])
            found.append(Cycle(orbit, len(cycle), int(twists[cycle].sum()) % modulus, modulus))
        return found

    def summarise(self, made: Array, first_row: int = 0) -> Array:
        """Summaries whose KIND is a hash of the cycle type, or 0 for too large an effect."""
        summaries = super().summarise(made, first_row)
        pieces = np.where(summaries[:, LEVEL] < 0, np.inf, summaries[:, PIECES])
        self._fewest = int(pieces.min(initial=self._fewest))
        wanted = pieces <= max(self.max_pieces, _LARGEST_PART)
        kinds = np.zeros(np.count_nonzero(wanted), np.int64)
        kernel.cycle_types(self.elements, self._slots, made[wanted], self._scratch(), kinds)
        summaries[wanted, KIND] = kinds
        return summaries

    @cached_property
    def _slots(self) -> kernel.Slots:
        columns = self.group.bases, self.group.moduli, self.group.orbit
        return kernel.Slots(self._points, *(column.astype(np.int32) for column in columns))

    def _scratch(self) -> Array:
        size = max((FACTORS + 1) * len(self.group.level), kernel.EXPONENTS)
        return np.tile(np.arange(size).astype(np.uint16), (4, 1))

    def _list_of(self, summaries: Array) -> Array:
        """The shortlist for each summary's kind. A new kind gets a new one."""
        kinds, which = np.unique(summaries[:, KIND], return_inverse=True)
        known, lists = self._numbers, self._kinds
        numbers = np.array([known.setdefault(kind, len(known) - 1) for kind in kinds.tolist()], int)
        if len(known) > len(lists.rows):
            more = Shortlists(len(known), _ROOM, self._list_of)
            lists.rows = np.vstack([lists.rows, more.rows])
            lists.costs = np.vstack([lists.costs, more.costs])
            lists.hashes = np.vstack([lists.hashes, more.hashes])
        keys: Array = numbers[which]
        return keys

    def stages(self, work: int) -> Iterator[None]:
        """Search for about so much `Products.work`. Yields whenever `found` may be asked."""
        if not len(self.generators):
            return
        work = min(work, 10_000 * (self.group.order or work))
        each = self.work_of(recipes(self.generators, self.generators, self.generators))
        count = min(work // (_LEAST_LENGTHS * each), self.context.memory // _BYTES_A_SAMPLE // 4)
        short = yield from self._sample(max(count, len(self.generators)))
        for _ in range(_COMBININGS):
            self.tidy([short])
            if len(self._kinds.members()):
                self._combine(short, work // (4 * _COMBININGS))
            yield

    def _sample(self, count: int) -> Generator[None, None, Array]:
        """Try `count` words of each length. Returns the rows of the shortest, in rising length."""
        self.offer(recipes(self.generators))
        starts, kept = np.zeros(1, int), 2 * count // min(len(self.generators), 16)
        levels, tried, hashes = [starts], [], []
        for length in range(_MOST_LENGTHS):
            first, last = self._pairs(starts, self.generators, count)
            some = slice(max(kept, len(self.generators)))
            levels.append(starts := self._new_rows(recipes(first[some], last[some]), levels))
            tried.append(np.stack([first, last]))
            hashes.append(self._try(first, last, np.concatenate(levels[1:]), count))
            yield
            enough = length + 1 >= _LEAST_LENGTHS and sum(map(len, hashes)) >= _FULL_SAMPLES * count
            if enough or not len(starts):
                break
        first, last = np.hstack(tried)
        self._offer_quotients(first, last, np.vstack(hashes), count // 4)
        yield
        short: Array = np.concatenate(levels[1 : _LONGEST_SETUP + 1])
        return short

    def _combine(self, short: Array, work: int) -> None:
        """Try conjugates of the words found, and multiply them by others."""
        words = self.cheapest_first(self._kinds.members())
        count = work // self.work_of(recipes(words, words, 1, 1)) + 1

        def draw(rows: Array) -> Array:
            """`count` of `rows` at random, with a bias towards the first, which are cheaper."""
            return np.asarray(rows[(self.random.random(count) ** 3 * len(rows)).astype(int)])

        word, move = self._pairs(words, self.generators, count)
        self.offer(recipes(move, word, ~move))
        word, setup = draw(words), draw(short)
        self.offer(recipes(word, setup, draw(words), ~setup))
        rows = self.cheapest_first(self._new_rows(recipes(setup, word, ~setup), []))
        nothing = np.zeros_like(rows)
        self._offer_quotients(rows, nothing, self._try(rows, nothing, short, 8 * count), count // 4)

    def _try(self, first: Array, last: Array, short: Array, count: int) -> Array:
        """Offer promising powers and commutators of each product. Returns their hashes."""
        made, partners = recipes(first, last), short[:_PARTNERS]
        screening = self._screen(made, partners)
        word, exponent = _set_bits(screening.powers[:, None], count // 32 + 1)
        self.offer(recipes(first[word], last[word], repeats=exponent))
        word, partner = _set_bits(screening.partners, count // 16 + 1)
        left, right = self.write(made[word], self.summarise(made[word])), partners[partner]
        self.offer(recipes(left, right, ~left, ~right))
        return np.column_stack([screening.outside, screening.places])

    def _offer_quotients(self, first: Array, last: Array, hashes: Array, count: int) -> None:
        for one, other in _quotient_pairs(hashes, count):
            self.offer(recipes(first[one], last[one], ~last[other], ~first[other]))

    def _pairs(self, firsts: Array, seconds: Array, count: int) -> tuple[Array, Array]:
        """At most `count` of the pairs, in a random order."""
        size = len(firsts) * len(seconds)
        first, second = np.divmod(self.random.choice(size, min(size, count), False), len(seconds))
        return firsts[first], seconds[second]

    def _new_rows(self, made: Array, levels: list[Array]) -> Array:
        """Write those elements that no level holds yet."""
        summaries = self.summarise(made)
        hashes, distinct = np.unique(summaries[:, HASH], return_index=True)
        known = np.isin(hashes, self.summaries[np.concatenate([[0], *levels]), HASH])
        new = distinct[~known & (summaries[distinct, LEVEL] >= 0)]
        return self.write(made[new], summaries[new])

    @cached_property
    def _regions(self) -> Array:
        """The regions for quotients, as `screen` takes them: none, the smallest move, orbits."""
        orbit, bases, size = self.group.orbit, self.group.bases, len(self.group.orbit)
        still = self.group.images[:, bases] == bases
        outside = [np.ones(size, bool), still[still.sum(axis=1).argmax()]]
        moving = [number for number, points in enumerate(self.group.members) if len(points) > 1]
        outside += [orbit != number for number in self.random.permutation(moving)[:_MOST_ORBITS]]
        regions: Array = np.array(outside) * random_keys(size, 4)
        return regions

    def _screen(self, made: Array, partners: Array) -> kernel.Screening:
        """Run the kernel `screen` on every thread."""
        slots, regions = self._slots, self._regions
        disturbs = np.zeros((len(self.group.bases), _PARTNERS), bool)
        for number, row in enumerate(partners):
            first, end = self.elements.first_pair[row : row + 2]
            disturbs[self.group.level[self.elements.pairs[first:end, 0]], number] = True
        movers = np.packbits(disturbs, axis=1, bitorder="little").view(np.int64).T.copy()
        shapes = (len(made),), (len(made), len(movers)), (len(made),), (len(made), len(regions))
        screening = kernel.Screening(*(np.zeros(shape, np.int64) for shape in shapes))
        few = max(self.max_pieces, _LARGEST_PART)

        def run(part: slice) -> None:
            own, scratch = kernel.Screening(*(each[part] for each in screening)), self._scratch()
            kernel.screen(self.elements, slots, made[part], few, movers, regions, scratch, own)

        self._in_slices(run, made)
        return screening


def _set_bits(masks: Array, most: int) -> tuple[Array, Array]:
    """The rows and numbers of at most so many set bits. The low ones, for cheap words, go first."""
    rows = np.flatnonzero(masks.any(axis=1))[: 4 * most]
    bit, row = np.nonzero(np.unpackbits(masks[rows].view(np.uint8), axis=1, bitorder="little").T)
    return rows[row[:most]], bit[:most]


def _quotient_pairs(hashes: Array, most: int) -> Iterator[tuple[Array, Array]]:
    """Pairs A, B for which A B' moves few pieces: at `most` so many for each column of `hashes`.

    Column 0 identifies an element. Two that agree in another column do the same outside one region,
    or differ only in twists. Early rows are short words, and are preferred.
    """
    distinct = np.sort(np.unique(hashes[:, 0], return_index=True)[1])
    for column in hashes[distinct, 1:].T:
        order = np.argsort(column, kind="stable")
        same = np.flatnonzero(column[order[1:]] == column[order[:-1]])
        one, other = distinct[order[same]], distinct[order[same + 1]]
        earliest = np.argsort(one + other, kind="stable")[:most]
        yield one[earliest], other[earliest]
