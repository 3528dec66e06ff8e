"""Maps of states that keep the distance to the goal, as tables of slots and values."""

from typing import NamedTuple

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.model.costs import has_costs
from permsearch.permutation.cases import inverse
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.symmetries.finding import case_costs


class View(NamedTuple):
    """A map of states: `value` in `slot` becomes `values[slot, value]` in `slots[slot, value]`."""

    slots: Array
    values: Array

    def of(self, state: Board) -> Board:
        """The image of a state."""
        return tuple(self.of_all(np.array([state]))[0].tolist())

    def of_all(self, states: Array) -> Array:
        """The images of many states, as [state, slot]."""
        slots, seen = np.arange(states.shape[1]), np.empty_like(states)
        rows = np.arange(len(states))[:, None]
        seen[rows, self.slots[slots, states]] = self.values[slots, states]
        return seen

    def then(self, other: "View") -> "View":
        """First this view, then `other`."""
        return View(other.slots[self.slots, self.values], other.values[self.slots, self.values])


def plain(puzzle: PermutationPuzzle) -> View:
    """The identity view."""
    slots, values = np.indices((puzzle.pieces.slots, puzzle.pieces.value_count))
    return View(slots, values)


def inverted(puzzle: PermutationPuzzle) -> View | None:
    """The view that takes a state to its inverse, for the dual look-up, if there is one.

    That needs states to be group elements: distinct pieces with all their twists, one full goal,
    and unguarded moves whose inverses are moves of the same cost.
    """
    pieces, (goal, *others) = puzzle.pieces, puzzle.goals.enclosing
    distinct = all(
        max(counts) == 1 and min(moduli) == orbit.modulus
        for orbit, counts, moduli in zip(pieces.orbits, pieces.counts, pieces.moduli, strict=True)
    )
    guarded = any(case.guard for case in puzzle.cases)
    if others or ANY in goal or not distinct or guarded or not puzzle.reversible:
        return None
    costs = case_costs(puzzle) if has_costs(puzzle) else {}
    if any(costs.get(inverse(case, pieces)) != cost for case, cost in costs.items()):
        return None
    view = plain(puzzle)
    for orbit, span in zip(pieces.orbits, pieces.spans, strict=True):
        labels, twists = np.divmod(goal[span.start : span.stop], orbit.modulus)
        label, twist = np.divmod(np.arange(orbit.size * orbit.modulus), orbit.modulus)
        origin = np.argsort(labels)[label]
        undone = (twists[:, None] - twist + twists[origin]) % orbit.modulus
        view.slots[span.start : span.stop, : len(label)] = span.start + origin
        view.values[span.start : span.stop, : len(label)] = labels[:, None] * orbit.modulus + undone
    return view
