"""The letters of words: the generators and their powers, and how they cancel.

A power that is no move is a letter all the same, at the cost of the moves that spell it. So one
rule serves every metric: in quarter turns `R R` is the letter `R2` at cost 2, and with one-way
moves `R'` is a letter at cost 3.
"""

from collections.abc import Iterable, Iterator
from math import lcm
from typing import NamedTuple

import numpy as np

from permsearch.groups.permutations import cycles
from permsearch.jit.arrays import Array
from permsearch.jit.threads import Between, slices
from permsearch.solving.quick.words.alphabet_kernel import BLOCK, CANCEL, COMMUTE, JoinRules
from permsearch.solving.quick.words.numbered_group import NumberedGroup, random_keys
from permsearch.solving.quick.words.walks import Walk

_MOST_POWERS = 32  # of a generator, and as many of its inverse
_MOST_LETTERS = 1_500  # once there are so many, a generator adds only its inverse
_MOST_COST = 1 << 40  # of a letter, so that the cost of a word fits in 64 bits
_HASHED_A_SLICE = 20_000_000  # multiplications between two checks of the limits: about 20 ms


class _Letter(NamedTuple):
    cost: int
    walk: Walk
    repeats: int
    image: Array


class Alphabet:
    """The letters of one group. The first ones are its generators, in the same order."""

    def __init__(self, group: NumberedGroup, check: Between) -> None:
        self.group = group
        self._letters = letters = list(_letters(group, check).values())
        #: [letter, point] -> where it takes that point.
        self.images = np.array([each.image for each in letters], np.uint16)
        self.images.shape = (len(letters), len(group.level))
        costs = np.array([min(each.cost, _MOST_COST) for each in letters], np.int64)
        inverse, meeting = _meetings(self.images, costs, check)
        self.joins = JoinRules(costs, inverse, meeting, self._overlaps())

    def spell(self, word: Iterable[int]) -> Iterator[int]:
        """The steps of a word."""
        for letter in word:
            _, walk, repeats, _ = self._letters[letter]
            yield from walk * repeats

    def _overlaps(self) -> Array:
        """[first, second] -> the cost of the moves that cancel where two letters meet.

        Under guards a letter is a closed walk, such as a blank's trip round a loop. One may return
        home along the very path on which the next sets out.
        """
        overlap = np.zeros((len(self._letters),) * 2, np.int32)
        if (steps := self.group.steps).guarded:
            walks = [letter.walk for letter in self._letters]
            costs, undo = np.array(steps.costs), np.array(steps.inverses)
            cancelling = np.ones(overlap.shape, bool)
            for depth in range(max(map(len, walks), default=0) // 2):
                reach = np.array([depth < (len(walk) - 1) // 2 for walk in walks])
                head = np.array([walk[depth % len(walk)] for walk in walks])
                tail = np.array([walk[~(depth % len(walk))] for walk in walks])
                cancelling &= (undo[tail][:, None] == head) & reach & reach[:, None]
                overlap += cancelling * (costs[tail][:, None] + costs[head])
        return overlap


def _letters(group: NumberedGroup, check: Between) -> dict[bytes, _Letter]:
    """The cheapest spelling of each power. Of closed walks, only inverses are worth having."""
    generators = [
        _Letter(sum(group.steps.costs[step] for step in walk), walk, 1, image)
        for walk, image in zip(group.walks, group.images, strict=True)
    ]
    letters = {letter.image.tobytes(): letter for letter in generators}
    for cost, walk, _, image in generators:
        check()
        order = lcm(*map(len, cycles(image.tolist(), range(len(image)))))
        most = 1 if group.steps.guarded or len(letters) > _MOST_LETTERS else _MOST_POWERS
        power = image
        for amount in range(1, min(most, order // 2) + 1):
            for repeats, each in (amount, power), (order - amount, np.argsort(power)):
                letter = _Letter(cost * repeats, walk, repeats, each.astype(np.uint16))
                if letters.setdefault(letter.image.tobytes(), letter).cost > letter.cost:
                    letters[letter.image.tobytes()] = letter
            power = image[power]
    return letters


def _meetings(images: Array, costs: Array, check: Between) -> tuple[Array, Array]:
    """Each letter's inverse, and `JoinRules.meeting`.

    A permutation p hashes to the sum of before[x] * after[p[x]]. So one product of matrices gives
    the hashes of all products of two letters.
    """
    before, after = random_keys(images.shape[1], 2), random_keys(images.shape[1], 3)
    firsts, own = before[np.argsort(images, axis=1)].T, after[images] @ before
    if not len(own):
        return np.zeros(0, np.uint16), np.zeros((0, 0), np.int32)
    products = np.empty((len(own),) * 2, np.int64)  # [second, first]
    for seconds in slices(len(own), _HASHED_A_SLICE // images.size + 1):
        check()
        products[seconds] = after[images[seconds]] @ firsts
    order = np.argsort(own)
    letter = order[np.searchsorted(own[order], products) % len(own)]
    merges = (own[letter] == products) & (costs[letter] <= costs + costs[:, None])
    meeting = np.where(merges, letter, np.where(products == products.T, COMMUTE, BLOCK))
    meeting[products == after @ before] = CANCEL
    return (meeting == CANCEL).argmax(axis=1).astype(np.uint16), meeting.astype(np.int32)
