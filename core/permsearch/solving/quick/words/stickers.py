"""Finding the pieces of a puzzle from the way in which its moves carry points.

A point is a slot at one twist or, where a definition lists stickers, just a sticker. Two points
lie on one piece if the place of either determines that of the other: some map from the one's orbit
to the other's commutes with every move. The cube's 54 stickers become 8 pieces that twist modulo
3, 12 that twist modulo 2, and one that never moves.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from permsearch.groups.permutations import cycles
from permsearch.jit.arrays import Array
from permsearch.jit.threads import Between


class PieceOrbit(NamedTuple):
    """Pieces that can take each other's places.

    Row `piece * modulus + twist` of `stickers` lists all the points of that piece, starting from
    that twist. A move takes a row to a row, column by column.
    """

    modulus: int
    stickers: Array


def find_pieces(images: Array, check: Between) -> list[PieceOrbit]:
    """The orbits of pieces, where move `m` takes point `p` to `images[m, p]`."""
    moved = images != np.arange(images.shape[1])
    alike = defaultdict(list)  # the points of one piece are moved by the same moves
    for point, movers in enumerate(moved.T):
        alike[movers.tobytes()].append(point)
    taken = np.zeros(images.shape[1], bool)
    orbits = []
    for point, movers in enumerate(moved.T):
        if not taken[point]:
            check()
            candidates = [other for other in alike[movers.tobytes()] if not taken[other]]
            orbits.append(_orbit(_commuting_maps(images, point, candidates)))
            taken[orbits[-1].stickers] = True
    return orbits


def _commuting_maps(images: Array, point: int, candidates: list[int]) -> Array:
    """[point of the orbit, map]: the maps that take `point` to a candidate, the identity first."""
    rows = {point: np.array(candidates)}
    orbit = [point]
    for known in orbit:
        reached, moves = np.unique(images[:, known], return_index=True)
        for image, move in zip(reached.tolist(), moves.tolist(), strict=True):
            if image not in rows:
                rows[image] = images[move, rows[known]]
                orbit.append(image)
    orbit.sort()
    maps = np.array([rows[each] for each in orbit])
    for image in images:
        commutes = image[maps] == maps[np.searchsorted(orbit, image[orbit])]
        maps = maps[:, commutes.all(axis=0)]
    return maps[:, [len(set(column)) == len(orbit) for column in maps.T.tolist()]]


def _orbit(maps: Array) -> PieceOrbit:
    """Take as the twist the map from the orbit to itself that has the highest order."""
    orbit = maps[:, 0]
    own = np.isin(maps[0], orbit)
    twists = np.searchsorted(orbit, maps[:, own].T).tolist()
    twist = max(twists, key=lambda each: len(next(cycles(each, [0]))))
    pieces = np.array(list(cycles(twist, range(len(orbit)))))
    modulus = pieces.shape[1]
    turned = np.stack([np.roll(pieces, -amount, axis=1).ravel() for amount in range(modulus)], 1)
    _, copies = np.unique(maps.min(axis=0), return_index=True)  # one map to each orbit
    return PieceOrbit(modulus, np.hstack([maps[turned, copy] for copy in copies]))
