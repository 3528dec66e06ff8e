"""The positions from which a first phase may start. Each has short first phases of its own.

A *view* is a symmetric or inverse position, which is exactly as hard as the start.

A *tail* is a few moves that are set aside to be played last. Renaming the pieces so that the state
which the tail would solve becomes the goal gives another position, and any solution of that,
followed by the tail, solves the start. The subgroup's moves then lie in the middle of the solution.
These are the "pre-scramble moves" of Chen Shuang's min2phase.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from permsearch.groups import permutations
from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.permutation import symmetries
from permsearch.permutation.cases import inverse
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import Relabelling, renaming
from permsearch.search.compiled.move_pruning import move_pruning
from permsearch.solving.quick.phases.arrays import Positions, Twins
from permsearch.solving.quick.phases.subgroups import PhasePlan

_LONGEST_TAIL = 4  # each move more gains less, and the tails of a few moves would never end
_MOST_TAIL_SLOTS = 100_000  # tails of one length times slots: more take milliseconds to set up


class View(NamedTuple):
    """A position that is as hard as the start. Its case `c` is the start's case `cases[c]`."""

    view: symmetries.View
    cases: list[int]
    backward: bool  # whether its solutions are to be read from the end


class Images(NamedTuple):
    """One start through some views. A *code* is `orbit * value_count + value`."""

    views: Array  # [image]: the number of its view
    codes: Array  # [image, slot]


class Tails(NamedTuple):
    """The tails of one length."""

    cases: Array  # [tail, move]
    renamings: Array  # [tail, code] -> code


class Variations:
    """The views and tails of one plan, which all its queries share."""

    def __init__(self, plan: PhasePlan, context: Context) -> None:
        whole, pieces = plan.whole, plan.whole.pieces
        self._shape = len(pieces.orbits), pieces.value_count
        self._values = np.tile(np.arange(pieces.value_count, dtype=np.uint16), len(pieces.orbits))
        #: [slot, value]: its code.
        self._codes = np.arange(len(self._values)).reshape(self._shape)[list(pieces.orbit_of)]
        self._merged = self._by_code(plan.split.merge)
        self.views = _views(whole, frozenset(case for case, *_ in plan.spellings))
        self._view_slots = np.array([each.view.slots for each in self.views])
        self._view_values = np.array([each.view.values for each in self.views])
        #: [view, case]: what it costs.
        self.costs = np.array(plan.costs)[np.array([view.cases for view in self.views])]
        #: [slot, value]: the value as the first phase knows it.
        self.first_phase_values = self._merged[self._codes]
        renamings = self._renamings(whole)
        leaders, self.twins = self._twins(plan, renamings)
        self.tails = list(self._all_tails(plan.split.first_phase, renamings, leaders, context))

    def images(self, start: Board) -> Images:
        """The distinct images of `start` through the views."""
        slots, views = np.arange(len(start)), np.arange(len(self.views))[:, None]
        places = self._view_slots[:, slots, start]
        codes = np.empty_like(places)
        codes[views, places] = self._codes[places, self._view_values[:, slots, start]]
        distinct = list({row.tobytes(): view for view, row in enumerate(codes)}.values())
        return Images(np.array(distinct, np.int32), codes[distinct])

    def positions(self, images: Images, tail_length: int) -> Positions:
        """Each image of a start, with each tail of that length."""
        cases, renamings = self.tails[tail_length]
        codes = renamings.take(images.codes, axis=1).reshape(-1, len(self._codes)).astype(np.intp)
        return Positions(
            np.tile(images.views, len(cases)),
            cases.repeat(len(images.views), axis=0),
            self._values.take(codes),
            self._merged.take(codes),
        )

    def _by_code(self, relabelling: Relabelling) -> Array:
        """[code]: the value that `relabelling` makes of it."""
        return _padded(relabelling.values, self._shape[1]).ravel()

    def _renamings(self, whole: PermutationPuzzle) -> Array:
        """[case, code] -> code: what it does to the goal. Empty if a move parts equal pieces."""
        found = [renaming(whole, whole.home, state) for _, state in whole.successors(whole.home)]
        values = [self._by_code(each) for each in found if each] if all(found) else []
        offsets = np.arange(len(self._values)) - self._values
        codes: Array = np.array(values, int).reshape(-1, len(offsets)) + offsets
        return codes

    def _twins(self, plan: PhasePlan, renamings: Array) -> tuple[list[int], Twins]:
        """The cases that begin a tail, and those that may take their place.

        Twins differ by a move of the subgroup, as F and F' do on the cube, so one first phase
        serves them all. A move of the subgroup begins no tail, since the second phase plays it.
        """
        first_phase, real = plan.split.first_phase, np.unique(renamings)
        second_phase = _padded(plan.split.second_phase_values, self._shape[1])
        following = np.full(len(renamings) + 1, -1, np.int32)
        values = np.tile(second_phase.ravel(), (len(following), 1))
        sets: dict[bytes, list[int]] = {}
        for case, renamed in enumerate(renamings):
            if first_phase.moves[case].apply(first_phase.home) != first_phase.home:
                sets.setdefault(self._merged[renamed].tobytes(), []).append(case)
        for leader, *others in sets.values():
            following[[leader, *others][:-1]] = others
            for twin in others:
                change = np.arange(len(self._values))
                change[renamings[leader, real]] = renamings[twin, real]
                changed = self._values[change[self._codes]]
                values[twin] = np.take_along_axis(second_phase, changed, axis=1).ravel()
        return [leader for leader, *_ in sets.values()], Twins(following, values)

    def _all_tails(
        self, puzzle: PermutationPuzzle, renamings: Array, leaders: list[int], context: Context
    ) -> Iterator[Tails]:
        """By rising length, from the empty one. Each other begins with one of the `leaders`."""
        codes = np.arange(len(self._values), dtype=np.uint16)
        yield (tails := Tails(np.zeros((1, 0), np.int32), codes[None]))
        (first, arcs), histories = move_pruning(puzzle, context).automaton, [0]
        for length in range(_LONGEST_TAIL):
            longer = [
                (tail, case, after)
                for tail, history in enumerate(histories)
                for case, after in arcs[first[history] : first[history + 1]].tolist()
                if length or case in leaders
            ]
            if not 0 < len(longer) * len(self._codes) <= _MOST_TAIL_SLOTS:
                return
            parents, cases, histories = map(list, zip(*longer, strict=True))
            tails = Tails(
                np.column_stack([tails.cases[parents], cases]).astype(np.int32),
                np.take_along_axis(tails.renamings[parents], renamings[cases], axis=1),
            )
            yield tails


def _padded(rows: Sequence[Sequence[int]], width: int) -> Array:
    return np.array([[*row, *[0] * (width - len(row))] for row in rows], np.uint16)


def _views(puzzle: PermutationPuzzle, inside: frozenset[int]) -> list[View]:
    """A view for each image of the subgroup whose cases are `inside`, and the same inverted."""
    group = symmetries.symmetry_group(puzzle)
    found: dict[frozenset[int], View] = {}
    for view, images in zip(group.views, group.cases, strict=True):
        back = list(permutations.inverted(images))
        found.setdefault(frozenset(back[case] for case in inside), View(view, back, False))
    views = list(found.values())
    if inverted := symmetries.inverted(puzzle):
        undo = [puzzle.cases.index(inverse(case, puzzle.pieces)) for case in puzzle.cases]
        views += [
            View(inverted.then(view), [undo[case] for case in cases], True)
            for view, cases, _ in views
        ]
    return views
