"""Hypothesis strategies for the states and moves of a puzzle."""

from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from hypothesis import strategies as st

from permsearch.model.errors import InputError, LimitError
from permsearch.model.interfaces import Move, S
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.testing.distances import children

_MOST_GOALS = 20  # that walks start from, since an open goal may stand for millions
_USUAL_MOVES = 30  # choices at each step, where only `successors` names the moves


def _require_puzzle(puzzle: object) -> None:
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"{puzzle!r} is not a Puzzle: get one from permsearch.load")


def moves(puzzle: Puzzle[S]) -> st.SearchStrategy[Move[S]]:
    """The moves of `puzzle`."""
    _require_puzzle(puzzle)
    return st.sampled_from(list(puzzle.moves)) if puzzle.moves else st.nothing()


def states(puzzle: Puzzle[S], *, max_moves: int = 30) -> st.SearchStrategy[S]:
    """Legal states of `puzzle`, solvable or not. They shrink towards a goal.

    Some are walks of up to `max_moves` from a goal, the home state or an example. The others
    are any arrangement of the pieces or, for a hand-written puzzle, any state of its ranker.
    """
    _require_puzzle(puzzle)
    if data := as_data(puzzle):
        anywhere: st.SearchStrategy[Any] = _arrangements(data)
    elif (ranker := puzzle.ranker) is not None and ranker.size > 0:
        anywhere = ranks(ranker.size).map(ranker.unrank).filter(partial(is_legal, puzzle))
    else:
        anywhere = st.nothing()
    return walks(puzzle, max_moves) | anywhere


def ranks(size: int) -> st.SearchStrategy[int]:
    """Numbers in `range(size)`: near either end, or anywhere however large `size` is."""
    near = st.integers(0, size - 1)
    anywhere = st.integers(0, 2**32).map(lambda seed: Random(seed).randrange(size))
    return near | near.map(lambda gap: size - 1 - gap) | anywhere


def is_legal(puzzle: Puzzle[S], state: S) -> bool:
    """Whether `state` could be typed. A ranker's domain may hold positions that are forbidden."""
    try:
        puzzle.state(puzzle.format(state))
    except InputError:
        return False
    return True


def safe_copy(state: S) -> S:
    """A copy that a faulty move may spoil, or `state` itself where a copy would not equal it."""
    copy = deepcopy(state)
    return copy if copy == state else state


def choices(puzzle: Puzzle[S], most: int) -> st.SearchStrategy[list[int]]:
    """Up to `most` choices among moves. Lists would be short if the length were not drawn."""
    choice = st.integers(0, len(puzzle.moves) or _USUAL_MOVES)
    return st.integers(0, most).flatmap(lambda n: st.lists(choice, min_size=n, max_size=n))


def known_states(puzzle: Puzzle[S]) -> list[S]:
    """The states that `puzzle` names itself: some goals, its home, its start and its examples."""
    known: list[S] = []
    with suppress(LimitError):  # too many to list
        known += islice(puzzle.goals, _MOST_GOALS)
    with suppress(InputError):  # it has none
        known.append(puzzle.home)
    if puzzle.start is not None:
        known.append(puzzle.start)
    return [*known, *map(puzzle.state, puzzle.examples)]


def walks(puzzle: Puzzle[S], max_moves: int = 30) -> st.SearchStrategy[S]:
    """States reached from the known ones by legal moves alone."""

    def walk(start: S, chosen: list[int]) -> S:
        state = safe_copy(start)
        for choice in chosen:
            if puzzle._overrides("successors"):
                ahead = children(puzzle, state)
                state = ahead[choice % len(ahead)][1] if ahead else state
                continue
            onward = (move.apply(state) for move in [*every[choice:], *every[:choice]])
            state = next((child for child in onward if child is not None), state)
        return state

    every, known = list(puzzle.moves), known_states(puzzle)
    if not known:
        return st.nothing()
    return st.builds(walk, st.sampled_from(known), choices(puzzle, max_moves))


@st.composite
def _arrangements(draw: st.DrawFn, puzzle: PermutationPuzzle) -> Board:
    """The home state after swaps and twists, less any that would reach a forbidden position."""
    pieces, board = puzzle.pieces, list(puzzle.home)
    barred = {(slot, label) for slot, labels in puzzle.forbidden for label in labels}
    for orbit, span in zip(pieces.orbits, pieces.spans, strict=True):
        for slot in span:
            other = draw(st.integers(slot, span.stop - 1))
            arriving = (slot, board[other] // orbit.modulus), (other, board[slot] // orbit.modulus)
            if barred.isdisjoint(arriving):
                board[slot], board[other] = board[other], board[slot]
            if orbit.modulus > 1:
                twist = draw(st.integers(0, orbit.modulus - 1))
                board[slot] = pieces.turned(slot, board[slot], twist)
    return tuple(board)
