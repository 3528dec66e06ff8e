"""Many uniformly random solvable states at once, in NumPy alone.

As in `Region.random_state`, the goal is moved by a uniform element of the group and then by the
walk to a uniform shape. That element is a product: of one representative from each level of the
chain, and of an even permutation of each free track, with twists that sum to 0.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from permsearch.groups.action import Action
from permsearch.groups.chain import Chain
from permsearch.groups.permutations import Packed
from permsearch.groups.tracks import Track
from permsearch.groups.twisted import Twisted
from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.permutation.pieces import Board, Pieces
from permsearch.permutation.solvability.shapes import Walks
from permsearch.permutation.state_arrays import Effects, row_slices, turn, value_type


class RandomImages:
    """Draws the images of one full `goal`, which has the shape at the root of `walks`."""

    def __init__(
        self, pieces: Pieces, goal: Board, action: Action, chain: Chain, walks: Walks
    ) -> None:
        def lifted(element: Packed) -> Twisted:
            return action.lift(element, list(range(pieces.slots)), [0] * pieces.slots)

        self._pieces, self._goal = pieces, np.array(goal, value_type(pieces))
        self._levels = [
            Effects([lifted(each) for each in level.representatives.values()], pieces)
            for level in chain.levels
        ]
        self._free = [track for track in action.tracks if track in action.free]
        self._walks = Effects([walks.outward(shape) for shape in walks.inward], pieces)

    def drawn(self, count: int, random: Generator, context: Context) -> Iterator[Array]:
        """[row, slot]: `count` states, some at a time."""
        for rows in row_slices(count, self._pieces.slots):
            yield self._draw(rows.stop - rows.start, random)
            context.report("drawing states", None, rows.stop, count)

    def _draw(self, count: int, random: Generator) -> Array:
        states = np.tile(self._goal, (count, 1))
        for level in self._levels:
            states = level.apply(states, random.integers(len(level), size=count))
        for track in self._free:
            self._shuffle(states, track, random)
        if len(self._walks) > 1:
            states = self._walks.apply(states, random.integers(len(self._walks), size=count))
        return states

    def _shuffle(self, states: Array, track: Track, random: Generator) -> None:
        """Fisher and Yates's shuffle, of which the last swap makes the permutation even."""
        count, slots = len(states), np.array(track.slots)
        order = np.repeat(np.arange(len(slots), dtype=np.int32), count).reshape(-1, count)
        cells, columns, odd = order.reshape(-1), np.arange(count), np.zeros(count, bool)
        for last in range(len(slots) - 1, 0, -1):
            other = random.integers(last + 1, size=count) if last > 1 else 1 - odd
            odd ^= other != last
            places = other * count + columns
            drawn = cells.take(places)
            cells[places], order[last] = order[last], drawn
        states[:, slots] = states.take(slots.take(order) + columns * states.shape[1]).T
        if track.modulus > 1 or any(track.offsets):
            steps = random.integers(track.modulus, size=order.shape)
            steps[-1] = -steps[:-1].sum(axis=0) % track.modulus
            offsets, amounts = np.array(track.offsets), np.zeros(states.shape, np.uint32)
            whole = track.step * track.modulus  # keeps the amounts from being negative
            amounts[:, slots] = (steps * track.step + whole + offsets[:, None] - offsets[order]).T
            turn(states, amounts, self._pieces)
