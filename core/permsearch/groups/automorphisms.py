"""The automorphisms of a set of functions, by individualisation and refinement, as in nauty.

Every function and every point has a colour. *Refining* mixes into each colour those of its
neighbours, until no more are told apart, so an automorphism keeps colours. Where several elements
still share one, we give one of them a colour of its own, try each of the others in its place, and
refine again. Colours are hashes: a collision can only waste time, since each result is checked.
"""

from typing import NamedTuple

import numpy as np

from permsearch.groups.closure import reachable
from permsearch.jit.arrays import Array

_ROUND = 10_000  # cells: what a round of refining costs however small the structure is
_LONGEST_CYCLE = 6  # each length costs a pass, and few moves have longer cycles
# Odd constants with well-spread bits, from SplitMix64.
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class Structure(NamedTuple):
    """Functions on points. Its *elements* are the functions, and after them the points."""

    images: Array  # [function, point] -> point
    marks: Array  # [function, point]: a number that an automorphism must keep
    colours: Array  # [element]: likewise


class _OutOfEffortError(Exception):
    """Refining has visited as many cells as it may."""


def _mixed(values: Array) -> Array:
    mixed: Array = values * _MIXERS[0]
    mixed ^= mixed >> np.uint64(31)
    return mixed


def _shared(colours: Array) -> Array:
    """The elements whose colour is not theirs alone."""
    _, classes, sizes = np.unique(colours, return_inverse=True, return_counts=True)
    return np.flatnonzero(sizes[classes] > 1)


def _short_cycles(images: Array) -> Array:
    """[function, point]: bit k says whether power k + 1 of the function fixes the point.

    Refining alone cannot tell permutations apart, since every point has one arrow in and one out.
    """
    power, bits = images, np.zeros_like(images)
    for exponent in range(_LONGEST_CYCLE):
        bits |= (power == np.arange(images.shape[1])) << exponent
        power = np.take_along_axis(images, power, axis=1)
    return bits


class _Search:
    def __init__(self, structure: Structure, effort: int) -> None:
        self._structure, self._effort = structure, effort
        self._functions = len(structure.images)
        marks = structure.marks << _LONGEST_CYCLE | _short_cycles(structure.images)
        self._marks = _mixed(marks.astype(np.uint64))

    def refined(self, colours: Array, singled_out: int | None = None) -> Array:
        """The stable refinement of `colours`, after giving `singled_out` a colour of its own."""
        colours, images, classes = colours.astype(np.uint64), self._structure.images, 0
        if singled_out is not None:
            colours[singled_out : singled_out + 1] += _MIXERS[2]
        while classes < (classes := int(np.count_nonzero(np.diff(np.sort(colours)))) + 1):
            self._effort -= images.size + _ROUND
            if self._effort < 0:
                raise _OutOfEffortError
            colours = _mixed(colours + _MIXERS[1])
            functions, points = colours[: self._functions], colours[self._functions :]
            arrows = _mixed(_mixed(functions[:, None] + self._marks + points) + points[images])
            functions += arrows.sum(axis=1)
            points += arrows.sum(axis=0)
            np.add.at(points, images.ravel(), _mixed(arrows).ravel())
        return colours

    def choices(self, colours: Array, elements: int) -> Array:
        """The elements to individualise next, best first, until `range(elements)` all differ.

        The best is a point that is moved by a function of shared colour, since it tells that
        function from its powers.
        """
        shared = _shared(colours)
        functions = shared[shared < min(elements, self._functions)]
        points = shared[shared >= self._functions] - self._functions
        moved = (self._structure.images[np.ix_(functions, points)] != points).any(axis=0)
        return np.concatenate([points[moved] + self._functions, shared[shared < elements]])

    def matching(self, old: Array, new: Array) -> Array | None:
        """An automorphism that turns the refined colours `old` into `new`, if there is one."""
        if not np.array_equal(np.sort(old), np.sort(new)):
            return None
        guess = np.empty(len(old), np.int64)
        guess[np.argsort(old, kind="stable")] = np.argsort(new, kind="stable")
        if self._is_automorphism(guess):
            return guess
        for element in self.choices(old, len(old))[:1]:
            finer = self.refined(old, element)
            for image in np.flatnonzero(new == old[element]).tolist():
                if (found := self.matching(finer, self.refined(new, image))) is not None:
                    return found
        return None

    def _is_automorphism(self, mapping: Array) -> bool:
        images, marks, colours = self._structure
        functions, points = mapping[: self._functions], mapping[self._functions :] - self._functions
        if not np.array_equal(colours[mapping], colours) or points.min() < 0:
            return False
        cells = np.ix_(functions, points)
        return np.array_equal(images[cells], points[images]) and np.array_equal(marks[cells], marks)


def automorphisms(structure: Structure, functions: int, effort: int) -> tuple[list[Array], bool]:
    """Generators of the automorphism group, as far as it acts on `range(functions)`.

    Each is an array [element] -> element, and each prefix generates the next subgroup in a chain.
    The search stops once refining has visited `effort` cells, at about ten nanoseconds each. Then
    the second result is False, and the generators may give only a subgroup.
    """
    search = _Search(structure, effort)
    generators: list[Array] = []
    try:
        chain, colours = [], search.refined(structure.colours)
        while len(bases := search.choices(colours, functions)):
            finer = search.refined(colours, bases[0])
            chain.append((colours, bases[0], finer))
            colours = finer
        for coarser, base, finer in reversed(chain):
            orbit = {int(base)}
            for image in np.flatnonzero(coarser == coarser[base]).tolist():
                if image not in orbit:
                    found = search.matching(finer, search.refined(coarser, image))
                    if found is not None:
                        generators.append(found)
                    orbit = set(reachable(orbit, lambda old: (int(g[old]) for g in generators)))
    except _OutOfEffortError:
        return generators, False
    return generators, True
