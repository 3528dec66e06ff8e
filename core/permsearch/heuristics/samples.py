"""Repeatable samples of solvable states, on which to compare abstractions and look-ups."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.permutation.goals import completions
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.compiling import backward_steps, step_batch

_WALKS, _STEPS = 4, 100  # enough to tell two views apart, in some milliseconds of Python
_TRIES = 1_000  # ways to fill a goal's open slots, in case all are forbidden
_CELLS = 4_000_000  # a cap on a ball's states times slots, for large puzzles


def _goals(puzzle: PermutationPuzzle) -> list[tuple[int, ...]]:
    """A legal state for each goal, where one is soon found."""
    filled = (islice(completions(goal, puzzle.pieces), _TRIES) for goal in puzzle.goal_patterns)
    return [state for each in filled for state in islice(filter(puzzle.is_goal, each), 1)]


def walks(puzzle: PermutationPuzzle) -> Iterator[list[Board]]:
    """A few random walks backward from the goals. Each state is a move from the one before."""
    random, goals = np.random.default_rng(0), _goals(puzzle)
    for number in range(_WALKS if goals else 0):
        walk = [goals[number % len(goals)]]
        for _ in range(_STEPS - 1):
            for move in random.permutation(len(puzzle.moves)):
                parents = puzzle.moves[move].predecessors(walk[-1])
                if options := [each for each in parents if [each] != walk[-2:-1]]:
                    walk.append(options[random.integers(len(options))])
                    break
        yield walk


def scrambled(puzzle: PermutationPuzzle) -> Array:
    """[state, slot]: the states along the `walks`."""
    states = [state for walk in walks(puzzle) for state in walk]
    return np.array(states, np.uint16).reshape(-1, puzzle.pieces.slots)


def ball(puzzle: PermutationPuzzle, wanted: int) -> tuple[Array, float]:
    """The states nearest the goals, about as many as `wanted`, and how fast their levels grow."""
    wanted = min(wanted, _CELLS // puzzle.pieces.slots)
    steps, level = backward_steps(puzzle), np.array(_goals(puzzle) or [puzzle.home], np.uint16)
    seen, sizes = dict.fromkeys(map(bytes, level)), [len(level)]
    while len(level) and len(seen) < wanted:
        known = len(seen)
        for case in range(len(steps.move_of)):
            if len(seen) < 4 * wanted:
                seen.update(dict.fromkeys(map(bytes, step_batch(steps, case, level)[1])))
        level = _states(list(seen)[known:], puzzle)
        sizes.append(len(level))
    whole = sizes[:-1] if len(seen) >= 4 * wanted and len(sizes) > 2 else sizes
    return _states(list(seen), puzzle), whole[-1] / whole[-2] if len(whole) > 1 else 1


def _states(rows: list[bytes], puzzle: PermutationPuzzle) -> Array:
    return np.frombuffer(b"".join(rows), np.uint16).reshape(-1, puzzle.pieces.slots)
