"""Repeatable samples of solvable states, on which to compare abstractions and look-ups."""

import numpy as np

from permsearch.kernels.arrays import Array
from permsearch.permutation.goals import completions
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.compiling import backward_steps, step_batch

_WALKS, _STEPS = 4, 100
_CELLS = 4_000_000  # states times slots


def _goals(puzzle: PermutationPuzzle) -> list[tuple[int, ...]]:
    return [next(completions(goal, puzzle.pieces)) for goal in puzzle.patterns]


def scrambled(puzzle: PermutationPuzzle) -> Array:
    """[state, slot]: the states along a few random walks from the goals."""
    random, goals, states = np.random.default_rng(0), _goals(puzzle), []
    for walk in range(_WALKS):
        state = last = goals[walk % len(goals)]
        for _ in range(_STEPS):
            states.append(state)
            for move in random.permutation(len(puzzle.moves)):
                if options := [
                    each for each in puzzle.moves[move].predecessors(state) if each != last
                ]:
                    last, state = state, options[random.integers(len(options))]
                    break
    return np.array(states, np.uint16)


def ball(puzzle: PermutationPuzzle, wanted: int) -> tuple[Array, float]:
    """The states nearest the goals, about as many as `wanted`, and how fast their levels grow."""
    wanted = min(wanted, _CELLS // puzzle.pieces.slots)
    steps, level = backward_steps(puzzle), np.array(_goals(puzzle), np.uint16)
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
