"""The bundles of arrays that the kernels of word tables take. Needs no Numba.

A *point* is a slot at one twist, so an element of the group is a plain permutation of points. The
points are numbered piece after piece, in the order in which the slots are solved. A *level* is one
slot of that order, and its *base* is its first point. A *letter* is a move or a power of one.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from permsearch.jit.arrays import Ints1, Ints2, Longs1, Shorts1, Shorts2

Scores1 = Annotated[NDArray[np.int16], "int16", 1]
Scores2 = Annotated[NDArray[np.int16], "int16", 2]
ReadShorts1 = Annotated[NDArray[np.uint16], "uint16", 1, "readonly"]
ReadShorts2 = Annotated[NDArray[np.uint16], "uint16", 2, "readonly"]
ReadLongs1 = Annotated[NDArray[np.int64], "int64", 1, "readonly"]

#: What two letters do side by side, where they do not merge into a third.
BLOCK, COMMUTE, CANCEL = -1, -2, -3


class Grammar(NamedTuple):
    """How letters join into words."""

    cost: Longs1  # [letter]
    inverse: Shorts1  # [letter]
    meeting: Ints2  # [second, first] -> their product as a letter, BLOCK, COMMUTE or CANCEL
    overlap: Ints2  # [first, second] -> the cost of the moves that cancel between two closed walks


class Points(NamedTuple):
    """What the kernels know of each point."""

    level: Ints1  # [point]
    rank: Ints1  # [point] -> its place among the points of its orbit
    cell_offset: Ints1  # [point]: the level's cell for a point y is cell_offset[base] + rank[y]
    is_base: Ints1  # [point] -> 0 or 1
    orbit_key: Longs1  # [point] -> a random number that its orbit shares
    movers: Longs1  # [point] -> bit `n % 64` for each generator n that moves it
    undone: Shorts2  # [factor, point] -> its image under the inverse, for no letter and each letter


class Elements(NamedTuple):
    """Elements with their words. Row `r` owns `first_pair[r]:first_pair[r + 1]`, and so on."""

    first_pair: Longs1  # [row + 1]
    pairs: Shorts2  # [pair, (point, image)], for the points that move
    first_letter: Longs1  # [row + 1]
    letters: Shorts1


#: The columns of a recipe. It is the product of its factors, repeated. A factor is twice a row of
#: `Elements`, plus 1 for its inverse. Row 0 is the identity.
FACTORS = REPEATS = 4

#: The columns of a summary, which describes the element of a recipe.
LEVEL = 0  # the first that it disturbs; -1 for the identity, and for a word that is too long
CELL = 1  # of that level: which point it brings to the base
COST = 2
HASH = 3
PAIRS = 4  # how many points it moves
LENGTH = 5  # in letters
PIECES = 6  # how many pieces it moves or twists
PREFIX = 7  # the points that it brings to the next few bases, as digits
MOVERS = 8  # `Points.movers`, over all the points that it moves
KIND = 9  # a hash of how many pieces it moves, and how many it only twists, in each orbit
SUMMARY = 10


class Level(NamedTuple):
    """One level of a word table. A cell's words are consecutive, the cheapest first."""

    base: int
    first_word: ReadLongs1  # [rank of the point that the cell brings to the base, + 1]
    cost: ReadLongs1  # [word]
    first_letter: ReadLongs1  # [word + 1]
    letters: ReadShorts1
    images: ReadShorts2  # [word, point - base]


class Nodes(NamedTuple):
    """Partial solutions. An *origin* is a point of the start, followed as the words move it."""

    places: Shorts2  # [node, origin] -> point
    cost: Longs1  # [node]
    tails: Shorts2  # [node]: how many of its last letters are kept, and then those letters


class Lookahead(NamedTuple):
    """What the next few slots are likely to cost, by where the pieces that may fill them lie."""

    first_origin: Ints1  # [slot ahead + 1]
    origins: Ints1  # for each slot ahead, those that may fill it
    values: Scores2  # [slot ahead, rank of a point]
    rank: Ints1  # [point]
    scale: int  # a cost c scores c * scale >> SCALE_BITS


SCALE_BITS = 24
#: A score is followed by this many bits that break ties.
TIE_BITS = 6
