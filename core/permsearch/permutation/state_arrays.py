"""Moves on many states at once, in NumPy alone. An array holds a state in each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from permsearch.groups.twisted import Twisted
from permsearch.jit.arrays import Array
from permsearch.jit.threads import slices
from permsearch.model.errors import InputError
from permsearch.permutation.cases import Case, Cases, power
from permsearch.permutation.conditions import allowed_values
from permsearch.permutation.pieces import Pieces

if TYPE_CHECKING:
    from permsearch.permutation.puzzle import PermutationPuzzle

_SLICE_CELLS = 1 << 17  # rows times slots: the temporaries stay in the cache


def value_type(pieces: Pieces) -> np.dtype[Any]:
    """The smallest integer type that holds any state."""
    return np.min_scalar_type(pieces.value_count - 1)


def row_slices(count: int, slots: int) -> list[slice]:
    """So many rows, in pieces that fit the cache."""
    return [slice(part.start, part.stop) for part in slices(count, 1 + _SLICE_CELLS // slots)]


def _integers(given: Any, what: str) -> Array:
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"{what}, but the rows differ in length") from None
    if array.ndim != 2 or array.dtype.kind not in "iu":
        raise InputError(f"{what}, not one of shape {array.shape} and type {array.dtype}")
    return array


def checked(puzzle: PermutationPuzzle, given: Any) -> Array:
    """`given` as an array of legal states. Raises InputError for the first row that is none."""
    pieces = puzzle.pieces
    states = _integers(given, "the states must be a 2-D array of integers with a state in each row")
    if states.shape[1] != pieces.slots:
        raise InputError(f"a state has {pieces.slots} values, but a row has {states.shape[1]}")
    for row in np.flatnonzero(~are_states(puzzle, states))[:1].tolist():
        try:
            puzzle.state(states[row].tolist())
        except InputError as error:
            raise InputError(f"row {row}: {error}") from None
    return states


def are_states(puzzle: PermutationPuzzle, states: Array) -> Array:
    """Which rows are legal states: those that hold the same labels as home, and nothing banned."""
    pieces = puzzle.pieces
    size, orbits = pieces.value_count + 2, len(pieces.orbits)
    labels = np.full(
        (orbits, size), -1, np.int32
    )  # [orbit, 1 + value], numbered through all orbits
    for orbit, moduli in enumerate(pieces.moduli):
        for label, modulus in enumerate(moduli):
            first = 1 + label * pieces.orbits[orbit].modulus
            labels[orbit, first : first + modulus] = orbit * size + label
    starts = np.array(pieces.orbit_of) * size + 1
    home, legal = np.sort(labels.take(starts + puzzle.home)), np.ones(len(states), bool)
    for rows in row_slices(len(states), pieces.slots):
        held = labels.take(starts + states[rows].astype(np.intp).clip(-1, size - 2))
        held.sort()
        legal[rows.start + np.flatnonzero(held != home) // pieces.slots] = False
    for guard in [*((condition,) for condition in puzzle.forbidden), *puzzle.excluded]:
        met = [np.isin(states[:, s], list(allowed_values(held, s, pieces))) for s, held in guard]
        legal &= ~np.all(met, axis=0)
    return legal


class Effects:
    """Some twisted permutations, to be applied to rows of states."""

    def __init__(self, effects: Sequence[Twisted], pieces: Pieces) -> None:
        self._pieces = pieces
        self._sources = np.array([each.source for each in effects], np.intp)
        self._twists = np.array([each.twist for each in effects], np.uint32)
        self._twisting = self._twists.any()

    def __len__(self) -> int:
        return len(self._sources)

    def apply(self, states: Array, chosen: Array | int) -> Array:
        """Each row after the effect that is `chosen` for it, or for all."""
        sources = self._sources.take(chosen, axis=0)
        if sources.ndim == 1:
            moved = states.take(sources, axis=1)
        else:
            sources += np.arange(0, states.size, states.shape[1])[:, None]
            moved = states.take(sources)
        if self._twisting:
            turn(moved, self._twists.take(chosen, axis=0), self._pieces)
        return moved

    def apply_each(self, states: Array, count: int) -> Array:
        """[row, effect, slot]: each row after each of the first `count` effects."""
        moved: Array = states.T.copy()[self._sources[:count]].transpose(2, 0, 1)
        if self._twisting:
            turn(moved, self._twists[:count], self._pieces)
        return moved


def turn(states: Array, amounts: Array, pieces: Pieces) -> None:
    """Twist the pieces in place, by `amounts` that broadcast to the shape of `states`."""
    for orbit, span, moduli in zip(pieces.orbits, pieces.spans, pieces.moduli, strict=True):
        if orbit.modulus > 1 and (some := amounts[..., span.start : span.stop]).any():
            values = states[..., span.start : span.stop].astype(np.uint32)
            labels = values // orbit.modulus
            own = moduli[0] if len(set(moduli)) == 1 else np.array(moduli, np.uint32).take(labels)
            labels *= orbit.modulus
            twists = values - labels + some
            states[..., span.start : span.stop] = labels + twists - twists // own * own


class _Moves(Effects):
    """The cases of some moves, and last the identity, which stands for a move that is illegal."""

    def __init__(self, moves: Sequence[Cases], pieces: Pieces) -> None:
        cases = [*(case for move in moves for case in move), Case.identity(pieces.slots)]
        super().__init__([case.unguarded for case in cases], pieces)
        self.illegal = len(cases) - 1
        self._first = np.cumsum([0, *map(len, moves)])
        self._guards = [[self._test(*condition) for condition in case.guard] for case in cases]
        #: Whether each move is one case, which is always legal.
        self.plain = all(len(move) == 1 and not move[0].guard for move in moves)

    def _test(self, slot: int, labels: frozenset[int]) -> tuple[int, Array]:
        allowed = np.zeros(self._pieces.value_count, bool)
        allowed[list(allowed_values(labels, slot, self._pieces))] = True
        return slot, allowed

    def cases(self, states: Array, move: int) -> Array:
        """The case of `move` that applies to each row."""
        found = np.full(len(states), self.illegal)
        for case in range(self._first[move], self._first[move + 1]):
            legal = np.ones(len(states), bool)
            for slot, allowed in self._guards[case]:
                legal &= allowed.take(states[:, slot])
            found[legal] = case
        return found

    def own_cases(self, states: Array, moves: Array) -> Array:
        """The case that applies to each row, of that row's own move."""
        if self.plain:
            return moves
        found = np.empty(len(states), np.intp)
        for move in np.unique(moves).tolist():
            rows = np.flatnonzero(moves == move)
            found[rows] = self.cases(states[rows], move)
        return found


def _moves(puzzle: PermutationPuzzle) -> _Moves:
    return puzzle._derived.get(
        _Moves, lambda: _Moves([move.cases for move in puzzle.moves], puzzle.pieces)
    )


def _working(puzzle: PermutationPuzzle, given: Any) -> Array:
    """The checked states, in their own type if that holds every value."""
    states = checked(puzzle, given)
    fits = np.iinfo(states.dtype).max >= puzzle.pieces.value_count - 1
    return states if fits else states.astype(value_type(puzzle.pieces))


def successors(puzzle: PermutationPuzzle, given: Any) -> tuple[Array, Array]:
    """[row, move, slot] and [row, move]: see `Puzzle.successors_many`."""
    states, moves = _working(puzzle, given), _moves(puzzle)
    children = np.empty((len(states), len(puzzle.moves), puzzle.pieces.slots), states.dtype)
    legal = np.ones(children.shape[:2], bool)
    for rows in row_slices(len(states), puzzle.pieces.slots):
        if moves.plain:
            children[rows] = moves.apply_each(states[rows], len(puzzle.moves))
            continue
        for move in range(len(puzzle.moves)):
            cases = moves.cases(states[rows], move)
            children[rows, move] = moves.apply(states[rows], cases)
            legal[rows, move] = cases != moves.illegal
    return children, legal


def play(puzzle: PermutationPuzzle, moves: Any, starts: Any) -> Array:
    """[row, slot]: see `Puzzle.play_many`."""
    if isinstance(moves, Iterable) and not isinstance(moves, str) and not hasattr(moves, "ndim"):
        moves = list(moves)
    named = isinstance(moves, list) and all(isinstance(name, str) for name in moves)
    if named or isinstance(moves, str):
        if starts is None:
            raise InputError("one sequence needs an array of states to start from: or use `play`")
        return _play_sequence(puzzle, moves, _working(puzzle, starts))
    numbers = _integers(moves, "moves are text, names, or a 2-D array of the moves' numbers")
    if numbers.size and not 0 <= numbers.min() <= numbers.max() < len(puzzle.moves):
        wrong = numbers.min() if numbers.min() < 0 else numbers.max()
        raise InputError(f"there is no move {wrong}: they are 0 to {len(puzzle.moves) - 1}")
    if starts is None:
        states = np.tile(np.array(puzzle.home, value_type(puzzle.pieces)), (len(numbers), 1))
    elif len(states := _working(puzzle, starts).copy()) != len(numbers):
        raise InputError(f"there are {len(states)} states, but {len(numbers)} rows of moves")
    table = _moves(puzzle)
    for rows in row_slices(len(states), puzzle.pieces.slots):
        some = states[rows]
        for step, column in enumerate(numbers[rows].T.astype(np.intp), 1):
            cases = table.own_cases(some, column)
            if cases[row := cases.argmax()] == table.illegal:
                name, state = puzzle.moves[column[row]].name, puzzle.format(some[row].tolist())
                raise InputError(
                    f"row {rows.start + row}: move {step}, {name}, is not legal in {state}"
                )
            some = table.apply(some, cases)
        states[rows] = some
    return states


def _play_sequence(puzzle: PermutationPuzzle, moves: str | list[str], states: Array) -> Array:
    """Moves that are always legal are multiplied out, and applied as one."""
    pieces, result = puzzle.pieces, np.empty_like(states)
    turns = [(puzzle.named_cases[name], amount) for name, amount in puzzle._read_moves(moves)]
    guarded = any(len(cases) != 1 or cases[0].guard for cases, _ in turns)
    if guarded or puzzle.forbidden or puzzle.excluded:
        for row, state in enumerate(states.tolist()):
            try:
                result[row] = puzzle.play(moves, state)
            except InputError as error:
                raise InputError(f"row {row}: {error}") from None
        return result
    effects = (power(cases, amount, pieces)[0].unguarded for cases, amount in turns)
    nothing = Twisted.identity(pieces.slots)
    whole = Effects([reduce(lambda a, b: a.then(b, pieces.slot_moduli), effects, nothing)], pieces)
    for rows in row_slices(len(states), pieces.slots):
        result[rows] = whole.apply(states[rows], 0)
    return result
