"""Ranking abstractions without building them.

An abstraction cuts off well when few of its states lie near its goal. The plain policy is:

    ball = the 2,500 states nearest the goal
    def merit(abstraction):
        near = len({abstraction(state) for state in ball})
        return log(abstraction.size / near) - 0.5 * (its pieces that earlier tables follow)
    sorted((each for each in all_abstractions if each.size <= most), key=merit, reverse=True)

Three things are added to that.

- Speed. An abstraction is one choice for each unit (see `candidates.py`), and a state's hash is the
  sum of its units' hashes. So `near` costs one addition of arrays and one sort.
- A beam. There are too many abstractions to list, so `_combined` adds a unit at a time, and keeps
  the best few of each size.
- Symmetry. A table that keeps k symmetries may have k times the states, but is read through fewer
  views. `with_symmetry` repeats the search for each subgroup, and `_merit_with_views` compares.

Every abstraction gives a lower bound, so no change here can make an answer wrong. It can only make
a search slower: compare the nodes that tests/benchmarks/ reports before and after.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from permsearch.heuristics import samples
from permsearch.heuristics.patterns.abstractions import Abstraction
from permsearch.heuristics.patterns.candidates import UnitClasses, candidates, groupings, units
from permsearch.heuristics.patterns.symmetric_candidates import Subgroup, UnitSymmetries, subgroups
from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.permutation import symmetries
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import roles
from permsearch.tables.numbering.compiling import backward_steps, step_batch

_BALL_STATES = 2_500  # so many are projected in under a millisecond
_MOST_UNITS = 12  # any others are merged away: a table has room for only a few
_EVALUATIONS = 4_000  # of joined abstractions, in one search: a fraction of a second
_SUBGROUP_EVALUATIONS = _EVALUATIONS // 8  # fewer, since there is a search for each subgroup
_MOST_SUBGROUPS = 40  # enough for the 33 classes of the cube's 48 symmetries
_LEADERS = 6  # kept for each subgroup, in case the best turn out not to fit
_KEPT_A_SIZE = 3  # the width of the beam, for each size
_SURE_PAIRS = 32  # the most promising pairs are all joined, and the rest only sampled
_OVERLAP_PENALTY = 0.5  # for each piece that an earlier table follows, whose bound it would repeat
_GOAL_FIXING_GAIN = 0.3  # each of the two rules in `_goal_fixing_fraction` saves about a quarter
_HALF_GAIN_VIEWS = 4  # this many views prune half as well as very many would


class RatedAbstraction(NamedTuple):
    """An abstraction of some units, with a hash of what it makes of each state in the ball."""

    classes: dict[tuple[int, int], tuple[int, int]]  # as in `abstractions.Classes`
    followed: frozenset[tuple[int, int]]  # the orbits and labels that are classes of their own
    size: int  # its abstract states
    hashes: Array  # [state of the ball]
    near: int = 1  # its abstract states in the ball: how many different hashes there are
    reachable: float = 1  # the share of its states that moves can reach, as far as that is known
    kept: Subgroup = frozenset([0])  # its symmetries, once they are known

    def joined(self, other: "RatedAbstraction") -> "RatedAbstraction":
        """Both together, if they are of different units."""
        classes, followed = self.classes | other.classes, self.followed | other.followed
        size, hashes = self.size * other.size, self.hashes + other.hashes
        reachable = self.reachable * other.reachable
        return RatedAbstraction(classes, followed, size, hashes, _distinct(hashes), reachable)


def _distinct(hashes: Array) -> int:
    ordered = np.sort(hashes)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


class AbstractionRanking:
    """The candidates of one puzzle. `growth` is how fast its levels grow near the goal."""

    def __init__(self, puzzle: PermutationPuzzle, context: Context) -> None:
        self._puzzle, self._context = puzzle, context
        self._ball, self.growth = samples.ball(puzzle, _BALL_STATES)
        self._units = units(puzzle)[:_MOST_UNITS]
        self._covered: set[tuple[int, int]] = set()  # the pieces that the chosen tables follow
        # The `size` and `near` of each of them. Another with the same is likely a view of it.
        self._chosen_counts: set[tuple[int, int]] = set()
        self._projections: dict[tuple[object, ...], RatedAbstraction] = {}
        shape = puzzle.pieces.slots, puzzle.pieces.value_count
        self._noise = np.random.default_rng(0).integers(1 << 32, size=shape, dtype=np.uint32)
        held = self._ball.T + np.arange(shape[0])[:, None] * shape[1]
        # For each unit, [slot, state of the ball]: a place in `_noise`.
        self._cells = [held[[s for part in unit.parts for s in part.slots]] for unit in self._units]

    def mark_chosen(self, abstraction: Abstraction) -> None:
        """Make later tables differ from this one: the pieces that it follows count against them."""
        same = self._all_merged()
        for number, unit in enumerate(self._units):
            merge = abstraction.merge[unit.orbit]
            classes = {n: (int(merge[n][0]), merge[n][1]) for n in unit.labels}
            same = same.joined(self._project(number, classes))
        self._chosen_counts.add((same.size, same.near))
        self._covered |= same.followed

    def plain(self, most: int) -> list[RatedAbstraction]:
        """The candidates of at most `most` states, the best first, with no regard to symmetry."""
        options = []
        for number, unit in enumerate(self._units):
            covered = [label for orbit, label in self._covered if orbit == unit.orbit]
            followed = groupings(self._puzzle, unit, most, covered)
            options.append(self._projected(number, candidates(self._puzzle, unit, followed, most)))
        return self._combined(options, most, _EVALUATIONS)

    def with_symmetry(self, plain: list[RatedAbstraction], most: int) -> Iterator[RatedAbstraction]:
        """`plain` and those that symmetry reduces to at most `most` entries, the best first.

        The more symmetries one keeps, the larger it may be, and the fewer views it has. So smaller
        subgroups are searched only once they might beat what the larger ones gave.
        """
        if most < 1:  # the databases so far have used up the budget
            return
        merit = self._merit_with_views
        waiting = [each._replace(kept=self._symmetries_of(each)) for each in plain]
        near = min((each.near for each in plain[:_LEADERS]), default=1)
        for group in self._subgroups:
            optimistic = self._all_merged()._replace(size=most * len(group), near=near, kept=group)
            waiting.sort(key=merit)
            while waiting and merit(waiting[-1]) >= merit(optimistic):
                yield waiting.pop()
            found = self._invariant_under(group, optimistic.size)[:_LEADERS]
            waiting += [each._replace(kept=self._symmetries_of(each)) for each in found]
        yield from sorted(waiting, key=merit, reverse=True)

    def _invariant_under(self, group: Subgroup, most: int) -> list[RatedAbstraction]:
        """The candidates of at most `most` states that keep all of `group`, the best first."""
        options = []
        for number, (unit, action) in enumerate(zip(self._units, self._actions, strict=True)):
            every = candidates(self._puzzle, unit, action.groupings(group), most)
            own = (classes for classes in every if action.kept_by(classes) >= group)
            options.append(self._projected(number, own))
        return self._combined(list(filter(None, options)), most, _SUBGROUP_EVALUATIONS)

    def views(self, candidate: RatedAbstraction) -> int:
        """Through how many different views its database can be read."""
        return len(symmetries.symmetric(self._puzzle)) // len(candidate.kept) * self._directions

    @cached_property
    def _subgroups(self) -> list[Subgroup]:
        """One subgroup of each conjugacy class: the one that twists the most labels alike.

        Merged pieces that keep their twists keep only the symmetries that twist them alike.
        """
        classes = subgroups(self._puzzle)
        sampled = classes[:: 1 + len(classes) // (_MOST_SUBGROUPS + 1)]
        return [max(conjugates, key=self._agreement) for conjugates in sampled]

    def _agreement(self, group: Subgroup) -> int:
        return sum(each.agreement(group) for each in self._actions)

    @cached_property
    def _directions(self) -> int:
        """2 if a state's inverse can be looked up too."""
        return 2 if symmetries.inverted(self._puzzle) else 1

    @cached_property
    def _actions(self) -> list[UnitSymmetries]:
        return [UnitSymmetries(self._puzzle, unit) for unit in self._units]

    def _symmetries_of(self, candidate: RatedAbstraction) -> Subgroup:
        """The symmetries that its classes keep in every unit."""
        kept = frozenset(range(len(symmetries.symmetric(self._puzzle))))
        for unit, action in zip(self._units, self._actions, strict=True):
            own = {n: candidate.classes.get((unit.orbit, n), (0, 1)) for n in unit.labels}
            kept &= action.kept_by(own) if set(own.values()) != {(0, 1)} else kept
        return kept

    def _merit_with_views(self, candidate: RatedAbstraction) -> float:
        """Its merit, less for having few views, and more for moves that fix its goal."""
        views, fixing = self.views(candidate), self._goal_fixing_fraction(candidate)
        pruning = _GOAL_FIXING_GAIN * (fixing + (fixing == 1))
        return self._merit(candidate) + math.log(views / (views + _HALF_GAIN_VIEWS)) + pruning

    def _goal_fixing_fraction(self, candidate: RatedAbstraction) -> float:
        """The fraction of moves that fix the abstract goal under some symmetry.

        Two rules of the IDA* kernel use those. They cannot change the inverse position's entry, so
        they are skipped when that has no move to spare. And if every move is one of them, equal
        bounds in all the views rise by one.
        """
        if self._directions == 1:
            return 0
        fixing = candidate.hashes[self._beside_goal] == candidate.hashes[0]
        return float(fixing[self._case_images].any(axis=0).mean())

    @cached_property
    def _beside_goal(self) -> list[int]:
        """For each case, the row of the ball that it takes to the one goal."""
        rows = {state.tobytes(): row for row, state in enumerate(self._ball)}
        steps, cases = backward_steps(self._puzzle), range(len(self._puzzle.cases))
        return [
            rows.get(step_batch(steps, case, self._ball[:1])[1].tobytes(), -1) for case in cases
        ]

    @cached_property
    def _case_images(self) -> Array:
        return np.array(symmetries.symmetry_group(self._puzzle).cases)

    def _merit(self, candidate: RatedAbstraction) -> float:
        """The log of its states over those near the goal, less a penalty for covered pieces."""
        repeated = len(candidate.followed & self._covered)
        states = candidate.size * candidate.reachable
        return math.log(states / candidate.near) - _OVERLAP_PENALTY * repeated

    def _all_merged(self) -> RatedAbstraction:
        return RatedAbstraction({}, frozenset(), 1, np.zeros(len(self._ball), np.uint32))

    def _combined(
        self, options: list[list[RatedAbstraction]], most: int, evaluations: int
    ) -> list[RatedAbstraction]:
        """One option of each unit together, keeping the best few of each size on the way."""
        best = [self._all_merged()]
        for own in options:
            pairs = [(old, new) for old in best for new in own if old.size * new.size <= most]
            # With many units, try only the pairs whose parts promise most.
            pairs.sort(key=lambda pair: sum(map(self._merit, pair)), reverse=True)
            stride = -(-len(pairs) * len(options) // evaluations) or 1
            tried = pairs[:_SURE_PAIRS] + pairs[_SURE_PAIRS::stride]
            best = self._best_of_each_size(old.joined(new) for old, new in tried)
            self._report()
        unlike = (each for each in best if (each.size, each.near) not in self._chosen_counts)
        return sorted(unlike, key=self._merit, reverse=True)

    def _projected(self, number: int, options: Iterable[UnitClasses]) -> list[RatedAbstraction]:
        """The best few of each size among the options for one unit."""
        return self._best_of_each_size(self._project(number, classes) for classes in options)

    def _project(self, number: int, classes: UnitClasses) -> RatedAbstraction:
        """The abstraction that has these `classes` in the unit of that number, and no others."""
        if known := self._projections.get((number, *classes.values())):
            return known
        unit, pieces = self._units[number], self._puzzle.pieces
        radix, role_of = pieces.orbits[unit.orbit].modulus, roles(self._puzzle)[unit.orbit]
        numbers: dict[tuple[int, ...], int] = {}
        values = np.zeros(pieces.value_count, int)
        for label, (group, modulus) in classes.items():
            for twist in range(radix):
                key = group, modulus, role_of[label], twist % modulus
                values[label * radix + twist] = numbers.setdefault(key, len(numbers))
        hashes = self._noise[:, values].take(self._cells[number]).sum(axis=0, dtype=np.uint32)
        sizes = Counter(classes.values())
        followed = frozenset((unit.orbit, n) for n, kind in classes.items() if sizes[kind] == 1)
        keyed = {(unit.orbit, label): kind for label, kind in classes.items()}
        self._report()
        size, reachable = unit.size(classes), unit.reachable_share(classes)
        made = RatedAbstraction(keyed, followed, size, hashes, _distinct(hashes), reachable)
        return self._projections.setdefault((number, *classes.values()), made)

    def _best_of_each_size(self, options: Iterable[RatedAbstraction]) -> list[RatedAbstraction]:
        """The best few of every size, sizes within a factor of 2 counting as one."""
        bins: dict[int, list[RatedAbstraction]] = {}
        for option in sorted(options, key=self._merit, reverse=True):
            bins.setdefault(option.size.bit_length(), []).append(option)
        return [option for held in bins.values() for option in held[:_KEPT_A_SIZE]]

    def _report(self) -> None:
        self._context.report("choosing pattern databases", None, 0)
