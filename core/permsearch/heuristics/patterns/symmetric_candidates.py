"""Abstractions that keep some of a puzzle's symmetries, so that their databases can be reduced.

An abstraction keeps a symmetry that permutes its classes of labels, and twists all the labels of a
class alike. On the cube, "twists, and which edges belong to the middle layer" keeps the 16 that
leave the up-down axis in place. The other 32 give it two more views.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np

from permsearch.heuristics.patterns.candidates import Unit, UnitClasses
from permsearch.jit.arrays import Array
from permsearch.model.derived import derived
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.symmetries import products, symmetric
from permsearch.tables.reduced.choose_reduction import label_changes

#: Some of `symmetric(puzzle)`, by their numbers.
Subgroup = frozenset[int]

_MOST_JOINS = 4_000  # of a subgroup with one more symmetry: about a fifth of a second
_MOST_GROUPINGS = 200  # for one subgroup and unit: each costs a projection, so more are sampled


@derived
def subgroups(puzzle: PermutationPuzzle) -> list[list[Subgroup]]:
    """The subgroups of the symmetries in classes of conjugates, the largest subgroups first."""
    table = products(puzzle)
    inverses, everything = table.argmin(axis=1), np.arange(len(table))
    cyclic = {_generated(table, [0, member]): member for member in range(1, len(table))}
    found, known = [[frozenset([0])]], {frozenset([0]), frozenset(range(len(table)))}
    for group, *_ in islice(found, _MOST_JOINS // len(cyclic)):
        for member in cyclic.values():
            if member not in group and (larger := _generated(table, [*group, member])) not in known:
                conjugates = table[table[np.ix_(inverses, list(larger))], everything[:, None]]
                found.append(list(dict.fromkeys(map(frozenset, conjugates.tolist()))))
                known.update(found[-1])
    return sorted([[frozenset(range(len(table)))], *found], key=lambda some: -len(some[0]))


def _generated(table: Array, members: Sequence[int]) -> Subgroup:
    """The subgroup that `members` generate, in a group with this `table` of products."""
    held, inside = np.array(members), np.zeros(len(table), bool)
    inside[held] = True
    while True:
        inside[table[held[:, None], held]] = True
        if np.count_nonzero(inside) == len(held):
            return frozenset(held.tolist())
        held = np.flatnonzero(inside)


class UnitSymmetries:
    """What the puzzle's symmetries do to the labels of one unit."""

    def __init__(self, puzzle: PermutationPuzzle, unit: Unit) -> None:
        self._labels = unit.labels
        images, self._twists = label_changes(symmetric(puzzle), unit.parts[0], self._labels)
        places = np.full(len(puzzle.pieces.labels[unit.orbit]), -1)
        places[self._labels] = range(len(self._labels))
        self._images = places[images]  # [symmetry, place in the labels] -> place, or -1

    def kept_by(self, classes: UnitClasses) -> Subgroup:
        """The symmetries that an abstraction with these classes keeps."""
        kinds, images = [classes[label] for label in self._labels], self._images
        first, moduli = np.array(list(map(kinds.index, kinds))), np.array(kinds)[:, 1]
        kept = (images >= 0) & (moduli[images] == moduli)
        kept &= first[images] == first[images[:, first]]
        kept &= (self._twists - self._twists[:, first]) % moduli == 0
        return frozenset(np.flatnonzero(kept.all(axis=1)).tolist())

    def agreement(self, subgroup: Subgroup) -> int:
        """How often its symmetries twist a label as they do the first of that label's orbit."""
        images, twists = self._images[sorted(subgroup)], self._twists[sorted(subgroup)]
        return int(np.count_nonzero(twists == twists[:, images.min(axis=0)]))

    def groupings(self, subgroup: Subgroup) -> Iterator[dict[int, int]]:
        """Groupings, as label -> class, whose classes `subgroup` permutes.

        Each splits up to two of the subgroup's orbits of labels into blocks, and merges the rest.
        """
        images = self._images[sorted(subgroup)]
        if (images < 0).any():
            return
        orbits = [np.flatnonzero(images.min(axis=0) == n) for n in np.unique(images.min(axis=0))]
        systems = [_block_systems(images, orbit.tolist()) for orbit in orbits]
        chosen = [some for count in (0, 1, 2) for some in combinations(systems, count)]
        every = [each for some in chosen for each in product(*some)]
        for followed in every[:: 1 + len(every) // _MOST_GROUPINGS]:
            yield {
                self._labels[place]: 1 + self._labels[min(block)]
                for system in followed
                for block in system
                for place in block
            }


def _block_systems(images: Array, orbit: list[int]) -> list[set[frozenset[int]]]:
    """Partitions of `orbit` that the group permutes: into single points, into one block, and the
    finest that put its first point with each of the others.
    """
    systems = [{frozenset(orbit)}]
    for other in orbit:
        block_of = {point: frozenset([point]) for point in orbit}
        for one, two in images[:, [orbit[0], other]].tolist():
            if block_of[one] is not block_of[two]:
                joined = block_of[one] | block_of[two]
                block_of.update(dict.fromkeys(joined, joined))
        if (system := set(block_of.values())) not in systems:
            systems.append(system)
    return systems
