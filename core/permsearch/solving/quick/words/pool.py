"""Short words, and short words that disturb few pieces.

The deep levels of a word table need elements that leave nearly everything alone. Sifting alone
finds ones whose lengths double from level to level. People find short ones as commutators and
powers, and move them to where they are needed by conjugation. So does the pool.
"""

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.solving.quick.words.products import Products, Shortlists, recipes
from permsearch.solving.quick.words.products_kernel import COST, HASH, LEVEL, MOVERS, PIECES

_ROOM = 8  # elements in one shortlist. A class that keeps more has several, chosen by hash
_FEWEST, _FEW = 3, 16  # pieces. Each size between these is a class, since deep levels need them all
# A power restores the cycles whose lengths divide it, so these have many small divisors.
_EXPONENTS = np.array([2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30])
_PARTNERS = 4  # with which each member of middling size forms a commutator
_CONJUGATES_A_BATCH = 400_000  # bounds the memory of a batch's recipes
_THREE_CYCLES = 150_000  # that there is room for, however little work is allowed
_OVERTIME = 40  # the work allowed may be overrun so many times, while new 3-cycles turn up
_EXPANDED = 1  # a bit of `Products.marks`


def _spread(summaries: Array, lists: Array | int) -> Array:
    """Which of so many `lists` each element goes to, by its hash."""
    spread: Array = (summaries[:, HASH] >> 8) % lists
    return spread


def offer_short_words(products: Products, work: int) -> None:
    """Offer the shortest elements, their commutators with the generators, and their powers."""
    generators = products.generators
    each = products.work_of(recipes(generators, generators, generators, generators))
    size = min(work // (6 * each) + len(generators), 2 * (products.group.order or work))
    rows = products.cheapest_first(_ball(products, size))
    products.offer(recipes(~rows))
    first, second = _touching(products, rows[: 3 * size // len(generators) + len(generators)])
    products.offer(recipes(first, second, ~first, ~second))
    products.offer(recipes(rows[: size // 40 + len(generators), None], repeats=_EXPONENTS))


def _ball(products: Products, size: int) -> Array:
    """Offer elements in order of cost, as Dijkstra would, and return about `size` of the first."""
    generators, random, lists = products.generators, products.random, size // _ROOM + 1
    ball = Shortlists(lists, _ROOM, lambda summaries: _spread(summaries, lists))
    products.shortlists.append(ball)
    products.offer(recipes(generators))
    offered, radius = 0, 0
    while offered < 4 * size:
        rows = ball.members()
        rows = rows[products.summaries[rows, COST] > radius]
        if not len(rows):
            break
        rows = _cheapest(products, rows)
        radius = products.summaries[rows, COST].max()
        if len(rows) * len(generators) < 2 * size:
            made = recipes(rows[:, None], generators)
        else:
            made = recipes(random.choice(rows, 2 * size), random.choice(generators, 2 * size))
        products.offer(random.permutation(made))
        offered += len(made) + 2
    products.shortlists.remove(ball)
    return ball.members()


def _cheapest(products: Products, rows: Array) -> Array:
    """The rows within an eighth of the least cost, so that many costs make few batches."""
    costs = products.summaries[rows, COST]
    cheapest: Array = rows[costs <= costs.min() * 9 // 8]
    return cheapest


def _touching(products: Products, rows: Array) -> tuple[Array, Array]:
    """The pairs of one of `rows` and a generator that may move a point in common."""
    bits = np.int64(1) << (products.generators - 1) % 64
    row, generator = np.nonzero(products.summaries[rows, MOVERS][:, None] & bits)
    return rows[row], products.generators[generator]


class Pool:
    """The cheapest elements of each class: by the pieces disturbed, and the orbit of the first."""

    def __init__(self, products: Products, work: int) -> None:
        self._products, group = products, products.group
        # Up to `_FEW` pieces, each number is a class. Above that, a class spans a factor of 1.2.
        pieces = np.arange(len(group.bases) + 1)
        steps = np.log(np.maximum(pieces, _FEW) / _FEW) / np.log(1.2)
        self._size_class = np.clip(pieces, _FEWEST, _FEW) - _FEWEST + np.ceil(steps).astype(int)
        generators = products.generators
        each = 2 * len(generators) * products.work_of(recipes(generators, generators, 1))
        points = np.array([len(members) for members in group.members])
        quotas = np.zeros((len(points), self._size_class[-1] + 1), int)
        quotas[:] = work // each // quotas.size
        quotas[:, _FEW - _FEWEST + 1 :] //= 4
        # Every 3-cycle of an orbit, if they are not too many: some deep levels have nothing else.
        slots = np.bincount(group.orbit)
        three_cycles = slots * points**2 // 2
        quotas[:, 0] = np.minimum(
            three_cycles, max(work // each * 2, _THREE_CYCLES) * 4 // (len(points) + 3)
        )
        self._lists = np.minimum(quotas, min(products.group.order or work, work)) // _ROOM + 1
        self._first_list = (np.cumsum(self._lists) - self._lists.ravel()).reshape(quotas.shape)
        self.shortlists = Shortlists(int(self._lists.sum()), _ROOM, self._key)
        products.shortlists.append(self.shortlists)

    def _key(self, summaries: Array) -> Array:
        sort = (
            self._products.group.orbit[summaries[:, LEVEL]],
            self._size_class[summaries[:, PIECES]],
        )
        key: Array = self._first_list[sort] + _spread(summaries, self._lists[sort])
        return key

    def grow(self, work: int) -> None:
        """Offer the conjugates and commutators of the members, the cheapest first, once each."""
        products = self._products
        enough = products.work + work
        while True:
            members = self.shortlists.members()
            rows = members[products.marks[members] & _EXPANDED == 0]
            if products.work > enough:
                rows = rows[products.summaries[rows, PIECES] <= _FEWEST]
            if not len(rows) or products.work > enough + _OVERTIME * work:
                return
            rows = _cheapest(products, rows)[: _CONJUGATES_A_BATCH // len(products.generators) + 1]
            products.marks[rows] |= _EXPANDED
            products.offer(products.random.permutation(self._relatives(rows, members)))
            products.tidy()

    def _relatives(self, rows: Array, members: Array) -> Array:
        """Recipes for conjugates, commutators, inverses, squares and cubes of `rows`."""
        products = self._products
        first, second = _touching(products, rows)
        conjugates = recipes(second, first, ~second)
        larger = products.summaries[first, PIECES] > _FEWEST
        first, second = first[larger], second[larger]
        commutators = recipes(first, second, ~first, ~second)
        some = np.repeat(rows[products.summaries[rows, PIECES] > _FEW // 2], _PARTNERS)
        cheap = members[products.summaries[members, COST] <= products.summaries[rows, COST].max()]
        partners = products.random.choice(cheap, len(some))
        return np.concatenate(
            [
                conjugates,
                commutators,
                recipes(some, partners, ~some, ~partners),
                recipes(~rows),
                recipes(rows[:, None], repeats=_EXPONENTS[:2]),
            ]
        )
