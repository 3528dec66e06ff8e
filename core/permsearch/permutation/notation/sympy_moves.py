"""Moves as a group theorist has them: unnamed, in a list, and perhaps as SymPy's permutations.

SymPy is never imported. Its permutations are known by their attributes.
"""

from collections.abc import Callable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, Protocol, TypeVar

from permsearch.permutation.cases import Cases
from permsearch.permutation.notation import definition
from permsearch.permutation.pieces import Pieces

T = TypeVar("T")


class SymPyPermutation(Protocol):
    """What is used of `sympy.combinatorics.Permutation`."""

    @property
    def array_form(self) -> list[int]: ...
    @property
    def cyclic_form(self) -> list[list[int]]: ...


#: By name, or in a list, where they are named a, b, c and so on.
Moves = Mapping[str, T | SymPyPermutation] | Sequence[T | SymPyPermutation]


def _named(moves: Any, convert: Callable[[Any], Any]) -> Any:
    """The moves by name, each converted. The definition refuses what is no list or mapping."""
    if isinstance(moves, list | tuple):
        few = len(moves) <= len(ascii_lowercase)
        moves = {ascii_lowercase[n] if few else f"g{n}": move for n, move in enumerate(moves)}
    return {name: convert(moves[name]) for name in moves} if isinstance(moves, Mapping) else moves


def cycle_moves(moves: Any, pieces: Pieces, base: int) -> dict[str, Cases]:
    """`definition.cycle_moves`, where a permutation stands for the cycles that SymPy prints."""

    def text(move: Any) -> Any:
        if not hasattr(move, "cyclic_form"):
            return move
        return "".join(f"({' '.join(map(str, cycle))})" for cycle in move.cyclic_form)

    return definition.cycle_moves(_named(moves, text), pieces, base)


def list_moves(
    moves: Any, twists: Mapping[str, Sequence[int]], direction: str, pieces: Pieces, base: int
) -> dict[str, Cases]:
    """`definition.list_moves`, where a permutation stands for its array form.

    SymPy's begins at 0, and ends at the last point that was mentioned. The others stay still.
    """

    def slots(move: Any) -> Any:
        if not hasattr(move, "array_form"):
            return move
        return [*move.array_form, *range(len(move.array_form), pieces.slots + base)][base:]

    return definition.list_moves(_named(moves, slots), twists, direction, pieces, base)
