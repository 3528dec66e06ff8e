"""A search with thousands of tiny levels stays in Python, where a level costs what it holds."""

import pytest

import permsearch
from permsearch import PermutationPuzzle, jit


@pytest.mark.parametrize("strategy", ["auto", "bfs", "bidirectional", "quick"])
def test_a_long_cycle_is_solved_in_python_even_with_numba_loaded(strategy):
    jit.load()
    rings = "".join(f"({' '.join(map(str, ring))})" for ring in (range(61), range(61, 128)))
    puzzle = PermutationPuzzle.from_cycles({"A": rings}, list(range(128)), metric="quarter")
    result = permsearch.solve(puzzle, puzzle.play("A3000"), strategy=strategy)
    assert (result.length, result.optimal, result.engine) == (61 * 67 - 3000, True, "python")
