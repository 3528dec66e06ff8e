"""Stabiliser chains, by Schreier and Sims's algorithm in Knuth's incremental form.

Level k holds the group that fixes the first k base points. By Schreier's lemma, the products
"generator after representative" of one level, carried back to its base point, generate the next.
Every one of them is tested. Chance picks only the order of the tests and a few first generators,
which keeps the lists of generators short; it cannot change the group.

If the generators commute, one that fixes a base point is its own Schreier generator at that level.
Then each is stored only at the first level that it moves, and the work is Gaussian elimination.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import prod
from random import Random
from sys import getsizeof

from attrs import define

from permsearch.groups import budgets
from permsearch.groups.permutations import Arrays, Packed, random_elements
from permsearch.model.errors import LimitError

_STORING = 24  # a stored representative is charged as so many products, which bounds memory too


def least_work(orbit: int, degree: int) -> int:
    """What one level with an orbit of that size costs. No budget interrupts it."""
    return orbit * _STORING * Arrays.cost_of(degree)


@define(eq=False)
class Stabiliser:
    """A level: the elements that fix the earlier base points, by where they take this one."""

    depth: int
    point: int
    generators: list[Packed]
    representatives: dict[int, Packed]  # by their image of `point`
    inverses: dict[int, Packed]


class Chain:
    """The group that some permutations of `range(degree)` generate. Call `build` first.

    Only the identity may fix all of `points`, whose order becomes that of the base. A proven
    `order` ends the work as soon as that many elements are accounted for. `commuting` is a
    promise that the generators commute.
    """

    def __init__(
        self,
        generators: Sequence[Sequence[int]],
        degree: int,
        points: Sequence[int] | None = None,
        order: int | None = None,
        commuting: bool = False,
    ) -> None:
        self.degree, self.arrays = degree, Arrays.of(degree)
        #: The levels whose point moves. Every element is one product of a representative of each.
        self.levels: list[Stabiliser] = []
        self._points = range(degree) if points is None else points
        self._all: list[Stabiliser] = []
        self._cost = Arrays.cost_of(degree)
        self._known_order, self._work, self._random = order, 0, Random(0)
        packed = list(dict.fromkeys(map(self.arrays.pack, generators)))
        self._commuting = commuting
        if len(packed) > 2 and not commuting:
            packed += islice(random_elements(packed, self.arrays.gather), 0, 30, 10)
        # A stack of (level, generator, point), so that deeper levels are complete when sifted.
        self._untested: list[tuple[Stabiliser | None, Packed, int]] = [(None, g, 0) for g in packed]

    def build(self, budget: int) -> bool:
        """Carry on until the chain is complete, or `budget` products in all have been spent.

        After a `LimitError` it can be resumed too.
        """
        while not self._test(min(budget, self._work + budgets.MOMENT)):
            if self._work > budget:
                return False
            self._heed_limits()
        return True

    def _heed_limits(self, unstored: int = 0) -> None:
        count = unstored + sum(len(level.representatives) for level in self.levels)
        budgets.heed_limits(self._work, 2 * count * getsizeof(self.arrays.identity))

    def _test(self, budget: int) -> bool:
        """Test Schreier generators until none is left, which it reports, or `budget` is spent."""
        gather, untested = self.arrays.gather, self._untested
        while untested and self._work <= budget:
            level, element, point = test = untested.pop()
            if level:
                element = gather(level.representatives[point], element)
                element = gather(element, level.inverses[element[level.point]])
            depth = level.depth + 1 if level else 0
            if (residue := self._sifted(element, depth)) != self.arrays.identity:
                if self._commuting:
                    element = residue
                    depth = next(n for n, p in enumerate(self._points) if residue[p] != p)
                try:
                    self._add(element, depth)
                except LimitError:
                    untested.append(test)
                    raise
                if self._known_order and self._known_order == self.order:
                    untested.clear()
        return not untested

    def _sifted(self, element: Packed, depth: int = 0) -> Packed:
        """What is left of `element` after the levels from `depth` on have undone what they can."""
        gather, products = self.arrays.gather, 3
        for level in self.levels:
            if level.depth >= depth and (image := element[level.point]) != level.point:
                inverse = level.inverses.get(image)
                if inverse is None:
                    break
                element = gather(element, inverse)
                products += 1
        self._work += products * self._cost + len(self.levels) // 4
        return element

    def _add(self, generator: Packed, depth: int) -> None:
        """Extend a level's orbit, and queue the Schreier generators that are new.

        The level changes only at the end, since a limit may stop the work before that.
        """
        gather, invert, identity = self.arrays.gather, self.arrays.invert, self.arrays.identity
        for new in range(len(self._all), depth + 1):
            point = self._points[new]
            self._all.append(Stabiliser(new, point, [], {point: identity}, {point: identity}))
        level = self._all[depth]
        generators, found = [*level.generators, generator], dict(level.representatives)
        before, inverses, tests = len(found), {}, []
        pairs = [(generator, point) for point in found]
        between_checks = 1 + budgets.MOMENT // least_work(1, self.degree)
        for mover, point in pairs:
            image = mover[point]
            if image in found:
                tests.append((level, mover, point))
            else:
                found[image] = gather(found[point], mover)
                inverses[image] = invert(found[image])
                pairs += [(each, image) for each in generators]
                if len(inverses) % between_checks == 0:
                    self._heed_limits(len(inverses))
        level.generators, level.representatives = generators, found
        level.inverses |= inverses
        self._work += least_work(len(inverses), self.degree)
        self._random.shuffle(tests)
        self._untested += tests
        if before == 1 < len(level.representatives):
            self.levels = [each for each in self._all if len(each.representatives) > 1]

    @property
    def order(self) -> int:
        """How many elements the group has."""
        return prod(len(level.representatives) for level in self.levels)

    def __contains__(self, permutation: Sequence[int]) -> bool:
        return bool(self._sifted(self.arrays.pack(permutation)) == self.arrays.identity)

    def random_element(self, random: Random) -> Packed:
        """An exactly uniform element."""
        element = self.arrays.identity
        for level in self.levels:
            # Sorted, so that a seed's result does not depend on how the chain came to be built.
            point = random.choice(sorted(level.representatives, key=element.__getitem__))
            element = self.arrays.gather(level.representatives[point], element)
        return element

    def element(self, images: Mapping[int, int]) -> Packed | None:
        """The element with these images of the base points, if there is one."""
        element = self.arrays.identity
        for level in self.levels:
            representative = level.representatives.get(element.index(images[level.point]))
            if representative is None:
                return None
            element = self.arrays.gather(representative, element)
        return element

    @cached_property
    def last_moved(self) -> list[int]:
        """For each point, how many levels there are down to the last one that moves it."""
        counts = [0] * self.degree
        for count, level in enumerate(self.levels, 1):
            for generator in level.generators:
                counts = [count if generator[p] != p else old for p, old in enumerate(counts)]
        return counts
