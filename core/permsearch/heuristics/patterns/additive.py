"""Disjoint additive pattern databases.

Where every move swaps the blank with one piece, a move belongs to exactly one piece. Tables over
disjoint pieces, each counting only the moves of its own, then add up to a lower bound.
"""

from collections.abc import Callable, Iterator, Sequence

from permsearch.heuristics.patterns.abstractions import Abstraction, Classes
from permsearch.heuristics.patterns.candidates import home_slots
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import roles
from permsearch.permutation.structure import blanks

_WIDTH = 6  # bits an entry: rounding a depth down would be paid for in every table of the sum
_MOST_TABLES = 24  # each is one more look-up for every child


def blank_of(puzzle: PermutationPuzzle) -> int | None:
    """The label of the one piece that every move swaps with another, if there is such a piece."""
    pieces, found = puzzle.pieces, blanks(puzzle)
    swaps = all(len(case.moved) == 2 and len(case.guard) == 1 for case in puzzle.cases)
    if len(found) != 1 or not swaps or len(pieces.orbits) > 1 or pieces.orbits[0].modulus > 1:
        return None
    ((_, blank),) = found
    alone = pieces.counts[0][blank] == 1 and len(set(roles(puzzle)[0])) == 2
    return blank if alone and len(pieces.labels[0]) >= 3 else None


def choose(
    puzzle: PermutationPuzzle,
    suggested: Sequence[Classes],
    budget: int,
    fit: Callable[[Abstraction, int], int | None],
) -> list[Abstraction]:
    """Abstractions over disjoint pieces within `budget` bytes, or none if the puzzle has no blank.

    The `suggested` ones come first if they are disjoint, and then ever smaller partitions.
    `fit` gives the bytes of an abstraction's table, or None if that is over the room left.
    """
    blank = blank_of(puzzle)
    if blank is None:
        return []
    followed = [
        [n for (_, n), (group, _) in each.items() if group and n != blank] for each in suggested
    ]
    disjoint = sum(map(len, followed)) == len({label for each in followed for label in each})
    partitions = [followed] if followed and disjoint else []
    for partition in [*partitions, *_partitions(puzzle, blank, budget)]:
        chosen, room = [], budget
        for labels in partition:
            abstraction = Abstraction.of(puzzle, {(0, n): (1 + n, 1) for n in labels}, _WIDTH)
            abstraction = abstraction._replace(blank=abstraction.merge[0][blank][0])
            rest = any(name == "0" for name, _ in abstraction.merge[0])
            if not rest or not (size := fit(abstraction, room)):
                break
            chosen.append(abstraction)
            room -= size
        else:
            return chosen
    return []


def _partitions(puzzle: PermutationPuzzle, blank: int, budget: int) -> Iterator[list[list[int]]]:
    """Runs of pieces in goal order, since neighbours get in each other's way. Longest runs first.

    They start from the end away from the blank, so that the short run is the one beside it.
    """
    slot_of = home_slots(puzzle, 0)
    labels = sorted(set(slot_of) - {blank}, key=slot_of.__getitem__)
    if 2 * slot_of[blank] < puzzle.pieces.slots:
        labels.reverse()
    for length in range(min(len(labels) - 1, budget.bit_length() // 2), 1, -1):
        runs = [labels[first : first + length] for first in range(0, len(labels), length)]
        if len(runs[-1]) == 1 and length > 2:  # a single piece has no order digit to make a word of
            runs[-1].insert(0, runs[-2].pop())
        yield [run for run in runs if len(run) > 1][:_MOST_TABLES]
