"""The algebra of moves: a permutation with twists, under a guard."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from permsearch.model.bounds import MAX_CASES, MAX_CELLS, at_most
from permsearch.model.errors import InputError
from permsearch.permutation.pieces import Pieces

#: Pairs of a slot and a set of label numbers, sorted by slot.
Guard = tuple[tuple[int, frozenset[int]], ...]


class Case(NamedTuple):
    """Slot `i` takes the piece from `source[i]` and twists it by `twist[i]`.

    It applies only while every slot in `guard` holds one of the labels given with it.
    """

    source: tuple[int, ...]
    twist: tuple[int, ...]
    guard: Guard = ()

    @classmethod
    def identity(cls, slots: int) -> "Case":
        """The case that moves nothing."""
        return cls(tuple(range(slots)), (0,) * slots)

    @property
    def moved(self) -> list[int]:
        """The slots whose contents may change."""
        return [slot for slot, old in enumerate(self.source) if old != slot or self.twist[slot]]

    @property
    def target(self) -> list[int]:
        """The slot that each piece goes to."""
        return sorted(range(len(self.source)), key=self.source.__getitem__)


#: A move: cases of which at most one applies to any state.
Cases = tuple[Case, ...]


def conjunction(conditions: Iterable[tuple[int, frozenset[int]]]) -> Guard:
    """One guard that demands all of `conditions`."""
    allowed: dict[int, frozenset[int]] = {}
    for slot, labels in conditions:
        allowed[slot] = allowed.get(slot, labels) & labels
    return tuple(sorted(allowed.items()))


def satisfiable(guard: Guard, pieces: Pieces) -> bool:
    """False if no state meets `guard`: a slot allows nothing, or one label is wanted too often."""
    wanted = Counter((pieces.orbit_of[slot], *labels) for slot, labels in guard if len(labels) == 1)
    return all(labels for _, labels in guard) and all(
        count <= pieces.counts[orbit][label] for (orbit, label), count in wanted.items()
    )


def inverse(case: Case, pieces: Pieces) -> Case:
    """The case that undoes `case`. Its guard follows the pieces to where they went."""
    target = case.target
    twist = (-case.twist[slot] % pieces.slot_moduli[slot] for slot in target)
    guard = conjunction((target[slot], labels) for slot, labels in case.guard)
    return Case(tuple(target), tuple(twist), guard)


def then(first: Case, second: Case, pieces: Pieces) -> Case:
    """The case that does `first`, then `second`."""
    source = tuple([first.source[slot] for slot in second.source])
    twist = first.twist
    if any(first.twist) or any(second.twist):
        columns = zip(second.source, second.twist, pieces.slot_moduli, strict=True)
        twist = tuple([(twist[slot] + more) % modulus for slot, more, modulus in columns])
    carried = ((first.source[slot], labels) for slot, labels in second.guard)
    return Case(source, twist, conjunction([*first.guard, *carried]))


def compose(first: Cases, second: Cases, pieces: Pieces) -> Cases:
    """The move that does `first`, then `second`."""
    pairs = [
        (one, other)
        for one in first
        for other in second
        if satisfiable(
            conjunction([*one.guard, *((one.source[s], labels) for s, labels in other.guard)]),
            pieces,
        )
    ]
    at_most(len(pairs) * pieces.slots, MAX_CELLS, "cases times slots in one move")
    return tuple(then(one, other, pieces) for one, other in pairs)


def power(cases: Cases, amount: int, pieces: Pieces) -> Cases:
    """A move done `amount` times, by repeated squaring. A negative amount undoes it."""
    if amount < 0:
        cases, amount = tuple(inverse(case, pieces) for case in cases), -amount
    if amount <= 1:
        return cases if amount else (Case.identity(pieces.slots),)
    half = power(compose(cases, cases, pieces), amount // 2, pieces)
    return compose(half, cases, pieces) if amount % 2 else half


def overlap(cases: Sequence[Case], pieces: Pieces) -> tuple[int, int] | None:
    """The numbers of two cases that may apply to one state, if there are any."""
    firsts = [case.guard[0] for case in cases if case.guard]
    if len(set(firsts)) == len(cases) > 1:
        # The usual shape, and too many pairs to try: each case wants one piece in another slot.
        (slot, labels), *_ = firsts
        orbit = pieces.orbit_of[slot]
        alike = all(other == labels and pieces.orbit_of[s] == orbit for s, other in firsts)
        if alike and sum(pieces.counts[orbit][label] for label in labels) == 1:
            return None
    at_most(len(cases), MAX_CASES, "cases in one move")
    for (one, first), (other, second) in combinations(enumerate(cases), 2):
        if satisfiable(conjunction([*first.guard, *second.guard]), pieces):
            return one, other
    return None


def check_move(name: str, cases: Cases, pieces: Pieces) -> None:
    """Refuse a move that is no permutation of each orbit, or whose cases overlap."""
    for case in cases:
        if fault := _fault(case, pieces):
            raise InputError(f"move {name}: {fault}")
    if pair := overlap(cases, pieces):
        raise InputError(
            f"move {name}: cases {pair[0] + 1} and {pair[1] + 1} can apply to the same state; "
            "give them guards that exclude each other"
        )


def _fault(case: Case, pieces: Pieces) -> str | None:
    slots = pieces.slots
    if len(case.source) != slots or len(case.twist) != slots:
        return f"it lists {len(case.source)} slots and {len(case.twist)} twists, not {slots}"
    taken = set()
    for slot, (source, twist) in enumerate(zip(case.source, case.twist, strict=True)):
        if not 0 <= source < slots or pieces.orbit_of[source] != pieces.orbit_of[slot]:
            return f"{pieces.slot_name(slot)} exchanges with slot {source}, outside its orbit"
        if source in taken:
            return f"{pieces.slot_name(source)} is used twice"
        if not 0 <= twist < pieces.slot_moduli[slot]:
            return (
                f"the twist {twist} at {pieces.slot_name(slot)} must be from 0 to "
                f"{pieces.slot_moduli[slot] - 1}"
            )
        taken.add(source)
    return guard_fault(case.guard, pieces)


def guard_fault(guard: Guard, pieces: Pieces) -> str | None:
    """What is wrong with the slots or labels that `guard` names, if anything."""
    for slot, labels in guard:
        if not 0 <= slot < pieces.slots:
            return f"there is no slot {slot}"
        if not all(0 <= label < len(pieces.labels[pieces.orbit_of[slot]]) for label in labels):
            return f"a condition on {pieces.slot_name(slot)} names an unknown label"
    return None
