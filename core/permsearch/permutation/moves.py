"""Cases made ready to run on tuples: the python engine's view of a move."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from operator import itemgetter

from permsearch.model.interfaces import Move
from permsearch.permutation.cases import Case, Cases, Guard, conjunction, inverse
from permsearch.permutation.conditions import allowed_values
from permsearch.permutation.pieces import Board, Pieces


def guard_against_forbidden(case: Case, forbidden: Guard, pieces: Pieces) -> Case:
    """`case`, guarded so that it neither leaves nor enters a forbidden position.

    After this no engine needs to know of forbidden positions, and inverting needs no special care.
    """
    conditions = list(case.guard)
    for slot, labels in forbidden:
        allowed = frozenset(range(len(pieces.labels[pieces.orbit_of[slot]]))) - labels
        conditions += [(slot, allowed), (case.source[slot], allowed)]
    return case._replace(guard=conjunction(conditions))


@lru_cache(maxsize=4096)
def _twist_table(moduli: tuple[int, ...], modulus: int, amount: int) -> tuple[int, ...]:
    return tuple(
        label * modulus + (twist + amount) % own
        for label, own in enumerate(moduli)
        for twist in range(modulus)
    )


def action(case: Case, pieces: Pieces) -> Callable[[Board], Board]:
    """The function that permutes and twists a state as `case` does, whatever its guard says."""
    permute: Callable[[Board], Board] = itemgetter(*case.source) if pieces.slots > 1 else tuple
    twisted = [
        (slot, _twist_table(pieces.moduli[pieces.orbit_of[slot]], pieces.slot_moduli[slot], amount))
        for slot, amount in enumerate(case.twist)
        if amount
    ]

    def permute_and_twist(board: Board) -> Board:
        values = list(permute(board))
        for slot, table in twisted:
            values[slot] = table[values[slot]]
        return tuple(values)

    return permute_and_twist if twisted else permute


_Runner = tuple[list[tuple[int, frozenset[int]]], Callable[[Board], Board]]


class PermutationMove(Move[Board]):
    """A move of a `PermutationPuzzle`."""

    def __init__(self, name: str, cases: Cases, pieces: Pieces) -> None:
        self.name, self.cases, self._pieces = name, cases, pieces

    def __repr__(self) -> str:
        return f"<move {self.name}>"

    def _runner(self, case: Case) -> _Runner:
        """The values that each guarded slot accepts, and the function that moves the pieces."""
        guard = [(slot, allowed_values(labels, slot, self._pieces)) for slot, labels in case.guard]
        return guard, action(case, self._pieces)

    @cached_property
    def _forward(self) -> list[_Runner]:
        return [self._runner(case) for case in self.cases]

    @cached_property
    def _backward(self) -> list[_Runner]:
        return [self._runner(inverse(case, self._pieces)) for case in self.cases]

    def apply(self, state: Board) -> Board | None:
        for guard, run in self._forward:
            for slot, values in guard:
                if state[slot] not in values:
                    break
            else:
                return run(state)
        return None

    def predecessors(self, state: Board) -> list[Board]:
        found = []
        for guard, run in self._backward:
            for slot, values in guard:
                if state[slot] not in values:
                    break
            else:
                found.append(run(state))
        return found
