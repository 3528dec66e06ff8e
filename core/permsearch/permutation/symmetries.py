"""Other states that are exactly as far from the goal: symmetric ones, and the inverse.

A symmetry moves the slots, perhaps negates twists as a mirror does, and renames the labels, so that
moves become moves and goals become goals. A table then needs only one state of each class, and a
search gets several bounds out of one table.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from permsearch.groups.chain import Chain
from permsearch.groups.permutations import gather, identity
from permsearch.jit.arrays import Array
from permsearch.model.costs import has_costs
from permsearch.model.derived import derived
from permsearch.permutation.cases import Case, Guard, conjunction, inverse, then
from permsearch.permutation.conditions import allowed_values, condition_of, twist_tested
from permsearch.permutation.find_symmetries import Candidate, case_costs, find
from permsearch.permutation.pieces import ANY, Board, Pieces
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import roles

T = TypeVar("T")

_COUNTING_BUDGET = 2_000_000  # products
_MOST_SYMMETRIES = 240
_MOST_CELLS = 4_000_000  # slots times values and cases, over all the views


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


class Symmetries(NamedTuple):
    """A group of symmetries, the identity first. No two act alike on all solvable states.

    Playing case `c` and then taking view `n` equals taking view `n` and then playing `cases[n][c]`.
    """

    views: list[View]
    cases: list[tuple[int, ...]]


class _Symmetry(NamedTuple):
    """A view, and how it permutes the distinct cases and the distinct goals."""

    view: View
    cases: tuple[int, ...]
    goals: tuple[int, ...]

    def then(self, other: "_Symmetry") -> "_Symmetry":
        cases, goals = gather(self.cases, other.cases), gather(self.goals, other.goals)
        return _Symmetry(self.view.then(other.view), cases, goals)


def symmetric(puzzle: PermutationPuzzle) -> list[View]:
    """The views of `symmetry_group`."""
    return symmetry_group(puzzle).views


@derived
def symmetry_group(puzzle: PermutationPuzzle) -> Symmetries:
    """All the symmetries that were found or, if they are very many, a subgroup of them."""
    pieces, cases, generators = puzzle.pieces, _numbers(puzzle.cases), _generators(puzzle)[0]
    goals = _numbers(puzzle.goal_patterns)
    group = [_Symmetry(plain(puzzle), identity(len(cases)), identity(len(goals)))]
    most = min(_MOST_SYMMETRIES, _MOST_CELLS // (pieces.slots * pieces.value_count + len(cases)))
    for count in range(1, len(generators) + 1):
        if not (larger := _closure(puzzle, group[0], generators[:count], most)):
            break
        group = larger
    distinct = [cases[case] for case in puzzle.cases]
    place = {number: place for place, number in enumerate(distinct)}
    images = [tuple(place[member.cases[number]] for number in distinct) for member in group]
    return Symmetries([member.view for member in group], images)


def symmetry_count(puzzle: PermutationPuzzle) -> tuple[int, bool]:
    """How many symmetries were found, the identity included, and whether there can be no others."""
    generators, complete = _generators(puzzle)
    actions = [[*each.cases, *(len(each.cases) + n for n in each.goals)] for each in generators]
    chain = Chain(actions, len(actions[0]) if actions else 0)
    built = chain.build(_COUNTING_BUDGET)
    return chain.order, complete and built


def _numbers(items: Iterable[T]) -> dict[T, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


@derived
def _generators(puzzle: PermutationPuzzle) -> tuple[list[_Symmetry], bool]:
    """Verified generators, and whether they generate every symmetry.

    The puzzle's own suggestions are tried only if the search for symmetries gave up.
    """
    if 2 * puzzle.pieces.slots * puzzle.pieces.value_count > _MOST_CELLS:
        return [], False
    candidates, complete = find(puzzle)
    if not complete:
        candidates += _suggested(puzzle)
    verified = [each for candidate in candidates if (each := _verified(puzzle, candidate))]
    return verified, complete and len(verified) == len(candidates)


def _suggested(puzzle: PermutationPuzzle) -> Iterator[Candidate]:
    first, goals = puzzle.goal_patterns[0], puzzle.goal_patterns[:_MOST_SYMMETRIES]
    for motion in puzzle.symmetries:
        for goal in goals:
            candidate = Candidate(motion._replace(guard=()), frozenset(), [(first, goal)])
            if _view(puzzle, candidate):
                yield candidate


def _closure(
    puzzle: PermutationPuzzle, neutral: _Symmetry, generators: list[_Symmetry], most: int
) -> list[_Symmetry] | None:
    """The group that `generators` generate, unless it has over `most` members.

    Two members count as one if they permute the cases and the goals alike, since those determine
    every solvable state. A goal with open slots does not, so then whole views are compared.
    """
    pieces, open_goals = puzzle.pieces, any(ANY in goal for goal in puzzle.goals.enclosing)
    held = np.zeros(neutral.view.values.shape, bool)  # the values that can occur
    for span in pieces.spans:
        values = range(pieces.values(span.start))
        held[span.start : span.stop, : len(values)] = [
            pieces.turned(span.start, v, 0) == v for v in values
        ]

    def effect(member: _Symmetry) -> object:
        return tuple(each[held].tobytes() for each in member.view) if open_goals else member[1:]

    group, known = [neutral], {effect(neutral)}
    for member in group:
        for product in map(member.then, generators):
            if effect(product) not in known:
                known.add(effect(product))
                group.append(product)
        if len(group) > most:
            return None
    return group


def _verified(puzzle: PermutationPuzzle, candidate: Candidate) -> _Symmetry | None:
    """The symmetry, if it keeps the goals, forbidden positions, cases, guards and costs."""
    pieces, motion, view = puzzle.pieces, candidate.motion, _view(puzzle, candidate)
    undo, target = inverse(motion, pieces), motion.target
    cases, goals = _numbers(puzzle.cases), _numbers(puzzle.goal_patterns)
    forbidden = {(target[slot], labels) for slot, labels in puzzle.forbidden}
    if not view or forbidden != set(puzzle.forbidden):
        return None
    new_cases = [
        then(then(undo, _mirrored(case, candidate.mirrored, pieces), pieces), motion, pieces)
        for case in cases
    ]
    if twist_tested(puzzle):  # a mirror and a renaming change twists too
        guards = (_guard_image(case.guard, view, pieces) for case in cases)
        new_cases = [new._replace(guard=seen) for new, seen in zip(new_cases, guards, strict=True)]
    new_goals = [
        tuple(ANY if goal[slot] == ANY else view.values[slot, goal[slot]] for slot in motion.source)
        for goal in goals
    ]
    costs = case_costs(puzzle)
    if dict(zip(new_cases, costs.values(), strict=True)) != costs or set(new_goals) != set(goals):
        return None
    return _Symmetry(
        view, tuple(map(cases.__getitem__, new_cases)), tuple(map(goals.__getitem__, new_goals))
    )


def _guard_image(guard: Guard, view: View, pieces: Pieces) -> Guard:
    """The image of `guard` under `view`."""
    conditions = []
    for slot, labels in guard:
        values = view.values[slot, list(allowed_values(labels, slot, pieces))].tolist()
        conditions.append((int(view.slots[slot, 0]), condition_of(values, slot, pieces)))
    return conjunction(conditions)


def _mirrored(case: Case, orbits: frozenset[int], pieces: Pieces) -> Case:
    columns = zip(case.twist, pieces.orbit_of, pieces.slot_moduli, strict=True)
    twist = tuple(-turn % modulus if orbit in orbits else turn for turn, orbit, modulus in columns)
    return case._replace(twist=twist)


def _view(puzzle: PermutationPuzzle, candidate: Candidate) -> View | None:
    """The candidate's view, if some renaming takes its goals where it says and keeps the guards."""
    pieces, view, motion = puzzle.pieces, plain(puzzle), candidate.motion
    for orbit, span in enumerate(pieces.spans):
        if not (renaming := _renaming(puzzle, candidate, orbit)):
            return None
        radix, sign = pieces.orbits[orbit].modulus, -1 if orbit in candidate.mirrored else 1
        label, twist = np.divmod(np.arange(len(renaming) * radix), radix)
        image, shift = np.array(renaming)[label].T
        sources, turns = (list(column[span.start : span.stop]) for column in motion.unguarded)
        twists = sign * twist + shift + np.array(turns)[:, None]
        view.slots[sources] = np.array(span)[:, None]
        view.values[sources, : len(label)] = (
            image * radix + twists % np.array(pieces.moduli[orbit])[label]
        )
    return view


def _renaming(
    puzzle: PermutationPuzzle, candidate: Candidate, orbit: int
) -> list[tuple[int, int]] | None:
    """For each label of the orbit, its new label and what is added to its twist."""
    pieces, motion = puzzle.pieces, candidate.motion
    radix, moduli = pieces.orbits[orbit].modulus, pieces.moduli[orbit]
    sign = -1 if orbit in candidate.mirrored else 1
    changes: dict[int, tuple[int, int]] = {}
    for old, new in candidate.goals:
        for slot in pieces.spans[orbit]:
            if ANY not in (values := (old[motion.source[slot]], new[slot])):
                (label, twist), (image, wanted) = (divmod(value, radix) for value in values)
                shift = (wanted - sign * twist - motion.twist[slot]) % moduli[label]
                if changes.setdefault(label, (image, shift)) != (image, shift):
                    return None
    renaming = [changes.get(label, (label, 0)) for label in range(len(moduli))]
    kinds = list(zip(roles(puzzle)[orbit], moduli, pieces.counts[orbit], strict=True))
    images = [image for image, _ in renaming]
    one_to_one = len(set(images)) == len(images)
    return renaming if one_to_one and list(gather(images, kinds)) == kinds else None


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
