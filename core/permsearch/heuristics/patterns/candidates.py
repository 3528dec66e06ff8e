"""The abstractions worth trying for one set of pieces, and how many entries each would take.

An abstraction sorts labels into classes, and tells only the classes apart. It is chosen for each
`Unit` on its own, such as a cube's corners, and `merit.py` puts the choices together.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

from permsearch.groups.permutations import gather, multinomial
from permsearch.permutation.pieces import ANY
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.choose_layout import Shape, shapes

#: For each label of a unit: its class (0 is "the rest"), and the modulus that it keeps.
UnitClasses = dict[int, tuple[int, int]]
# Caps on the sets of slots that are tried as a class, and on the moves that they are drawn from.
# Each costs a projection, and the moves of a large puzzle are mostly symmetric to the first few.
_MOST_SUBSETS, _MOST_SUPPORTS = 24, 16


class Unit(NamedTuple):
    """Parts of one orbit that share no label with any other part."""

    orbit: int
    parts: list[Shape]
    #: For each part, the labels on each of its rigid pieces: see `_rigid_pieces`.
    rigid: list[list[tuple[int, ...]]]

    @property
    def labels(self) -> list[int]:
        """The labels of all its parts, each once."""
        return list(dict.fromkeys(label for part in self.parts for label in part.copies))

    def size(self, classes: UnitClasses) -> int:
        """The entries it takes, given each label's class and modulus."""
        return prod(_part_size(part, classes) for part in self.parts)

    def reachable_share(self, classes: UnitClasses) -> float:
        """About the share of those entries in which no rigid piece has come apart."""
        share = 1.0
        for part, pieces in zip(self.parts, self.rigid, strict=True):
            looks = [tuple(sorted(classes.get(n, (0, 1)) for n in piece)) for piece in pieces]
            twists = prod(len(look) for look in looks if len(set(look)) > 1)
            whole = multinomial(Counter(looks).values()) * twists
            share *= min(1, whole / _part_size(part, classes)) if pieces else 1
        return share


def _part_size(part: Shape, classes: UnitClasses) -> int:
    copies: Counter[tuple[int, ...]] = Counter()
    for label, count in part.copies.items():
        number, modulus = classes.get(label, (0, 1))
        turning = min(modulus, part.modulus * part.moduli[label])
        copies[turning, number, modulus, part.roles[label]] += count
    size: int = multinomial(copies.values()) * prod(key[0] ** n for key, n in copies.items())
    summed = part.twist_sum >= 0 and all(key[0] == part.modulus for key in copies)
    return size // part.modulus if summed else size


def _rigid_pieces(puzzle: PermutationPuzzle, part: Shape) -> list[tuple[int, ...]]:
    """The labels at home in each set of slots that no move parts, as with a piece's stickers.

    Such slots are moved by the same moves, and so are the slots that any moves take them to. There
    are none if the part's slots are pieces already.
    """
    sources, kinds = [case.source for case in puzzle.cases], 0
    marks = {slot: tuple(int(source[slot] != slot) for source in sources) for slot in part.slots}
    while len(numbers := {mark: n for n, mark in enumerate(marks.values())}) > kinds:
        kinds = len(numbers)
        kind = {slot: numbers[mark] for slot, mark in marks.items()}
        marks = {slot: (kind[slot], *(kind[source[slot]] for source in sources)) for slot in kind}
    if part.radix > 1 or kinds in (1, len(part.slots)):
        return []
    alike: dict[tuple[int, ...], list[int]] = {}
    for slot, mark in marks.items():
        alike.setdefault(mark, []).append(slot)
    goal = puzzle.goal_patterns[0]
    return [gather(slots, puzzle.home if ANY in goal else goal) for slots in alike.values()]


def units(puzzle: PermutationPuzzle) -> list[Unit]:
    """The sets of pieces that can be abstracted apart, if they move. Twisting ones first."""
    found = []
    parts = [part for part in shapes(puzzle) if part.arrangements * part.twists > 1]
    for orbit in range(len(puzzle.pieces.orbits)):
        own = [part for part in parts if puzzle.pieces.orbit_of[part.slots[0]] == orbit]
        labels = [label for part in own for label in part.copies]
        shared = len(labels) > len(set(labels))
        for some in [own] if shared else [[part] for part in own]:
            found.append(Unit(orbit, some, [_rigid_pieces(puzzle, part) for part in some]))
    return sorted(found, key=lambda unit: puzzle.pieces.orbits[unit.orbit].modulus == 1)


def home_slots(puzzle: PermutationPuzzle, orbit: int) -> dict[int, int]:
    """A slot where each label of the orbit belongs: in the first goal if it says, else at home."""
    span, modulus = puzzle.pieces.spans[orbit], puzzle.pieces.orbits[orbit].modulus
    boards = puzzle.home, puzzle.goal_patterns[0]
    return {board[s] // modulus: s for board in boards for s in span if board[s] != ANY}


def groupings(
    puzzle: PermutationPuzzle, unit: Unit, most: int, covered: Sequence[int]
) -> list[dict[int, int]]:
    """Ways to group a unit's labels, each as label -> class. A label left out is in "the rest".

    There are three kinds: no class at all; one class of the pieces that belong inside, or outside,
    the slots of one or two moves; and a class for each of the first few pieces in some order.
    Labels that other databases have `covered` come last in those orders, but for a rigid piece's
    further stickers, which tell nothing more. The runs stop where they must exceed `most` entries.
    """
    slot_of = home_slots(puzzle, unit.orbit)
    labels = sorted(unit.labels, key=slot_of.__getitem__)
    supports = list(dict.fromkeys(frozenset(case.moved) for case in puzzle.cases))
    found: list[dict[int, int]] = [{}]
    for slots in _subsets(supports[:_MOST_SUPPORTS], {slot_of[label] for label in labels}):
        found.append({label: 1 for label in labels if slot_of[label] in slots})
    least_moved = sorted(labels, key=lambda label: sum(slot_of[label] in each for each in supports))
    by_moves = sorted(labels, key=lambda label: [slot_of[label] not in each for each in supports])
    further = {label for pieces in unit.rigid for piece in pieces for label in piece[1:]}
    for order in (labels, labels[::-1], least_moved, by_moves, by_moves[::-1]):
        order = sorted(order, key=lambda label: (label in further, label in covered))
        for count in range(1, min(len(order), most.bit_length()) + 1):
            found.append({label: 1 + label for label in order[:count]})
    return found


def candidates(
    puzzle: PermutationPuzzle, unit: Unit, followed: Iterable[dict[int, int]], most: int
) -> Iterator[UnitClasses]:
    """The distinct abstractions of `unit` with at most `most` states.

    Each grouping is tried with no twists, with those of the grouped pieces, and with all.
    """
    moduli, labels, seen = puzzle.pieces.moduli[unit.orbit], unit.labels, set()
    for grouping in followed:
        for twisted in ((), grouping, labels):
            classes = {n: (grouping.get(n, 0), moduli[n] if n in twisted else 1) for n in labels}
            kinds = list(classes.values())
            if (key := tuple((kinds.index(kind), kind[1]) for kind in kinds)) not in seen:
                seen.add(key)
                if unit.size(classes) <= most:
                    yield classes


def _subsets(supports: list[frozenset[int]], slots: set[int]) -> list[frozenset[int]]:
    """The slots that one or two moves touch, without repeats or complements."""
    unions = [
        *supports,
        *(one | other for one, other in combinations(supports, 2) if not one & other),
    ]
    halves = (min(union & slots, frozenset(slots - union), key=len) for union in unions)
    return [half for half in dict.fromkeys(halves) if len(half) > 1][:_MOST_SUBSETS]
