"""Weakening the guards that test a twist which an abstraction ignores."""

from attrs import evolve

from permsearch.permutation.cases import Case
from permsearch.permutation.conditions import (
    all_values,
    allowed_values,
    condition_of,
    twist_tested,
    twists_of,
)
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import Relabelling


def relaxed(puzzle: PermutationPuzzle, merge: Relabelling) -> PermutationPuzzle:
    """`puzzle`, with each test of a twist widened to all values that `merge` makes equal.

    Whatever was legal stays so, which keeps an abstract distance a lower bound. Two cases of one
    move may now apply to one state, so each case becomes a move.
    """
    if not twist_tested(puzzle):
        return puzzle
    cases = dict.fromkeys(_relaxed_case(case, merge) for case in puzzle.cases)
    moves = {f"m{number}": (case,) for number, case in enumerate(cases) if case.moved}
    return evolve(puzzle, generators=moves, extras={}, costs={}, metric="one-way")


def _relaxed_case(case: Case, merge: Relabelling) -> Case:
    pieces, guard = merge.source, []
    for slot, labels in case.guard:
        if twists_of(labels):
            image, possible = merge.values[pieces.orbit_of[slot]], all_values(slot, pieces)
            seen = {image[value] for value in allowed_values(labels, slot, pieces)}
            values = {value for value in possible if image[value] in seen}
            if values != possible:
                guard.append((slot, condition_of(values, slot, pieces)))
        else:
            guard.append((slot, labels))
    kept = [max(moduli) > 1 for moduli in merge.target.moduli]
    twist = tuple(amount * kept[pieces.orbit_of[slot]] for slot, amount in enumerate(case.twist))
    return Case(case.source, twist, tuple(guard))
