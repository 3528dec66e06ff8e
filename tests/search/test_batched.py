"""Heuristics that take many states at once, and values that are not whole."""

import numpy as np
import pytest

import permsearch
from permsearch import PermsearchError, Puzzle

START = "5 8 2 7 1 4 9 3 6"


def flip(stack, move):
    for low in range(move // 2 + 1):
        stack[low], stack[move + 1 - low] = stack[move + 1 - low], stack[low]
    return True


def pancakes(form):
    if form == "data":
        return permsearch.load("pancake:9"), START
    names = [f"f{count}" for count in range(2, 10)]
    return Puzzle.from_arrays(flip, names, [9] * 9, [range(9)]), [int(n) - 1 for n in START.split()]


def gaps(states):
    return (np.abs(np.diff(states, axis=1, append=9)) > 1).sum(axis=1)


def marked(function, **marks):
    vars(function).update(marks)
    return lambda puzzle, context: function


@pytest.mark.parametrize("engine", ["python", "compiled", "auto"])
@pytest.mark.parametrize("form", ["data", "arrays"])
def test_a_beam_calls_a_batched_heuristic_once_a_level_and_keeps_its_fractions(form, engine):
    (puzzle, start), sizes = pancakes(form), []

    def model(states):  # rounded or clipped, all its values would be alike
        sizes.append(len(states))
        return gaps(states) / 100 - 0.5

    settings = {"strategy": "beam:width=20", "engine": engine}
    found = permsearch.solve(puzzle, start, heuristic=marked(model, batched=True), **settings)
    assert sizes == [1, 8, 64, *[160] * (found.length - 2)]
    assert found.engine == ("python" if engine == "python" else "compiled")
    one_by_one = marked(lambda state: gaps([state])[0] / 100)
    assert permsearch.solve(puzzle, start, heuristic=one_by_one, **settings).moves == found.moves
    assert found.length <= gaps([puzzle.state(start)])[0] + 2


@pytest.mark.parametrize("strategy", ["astar", "idastar"])
@pytest.mark.parametrize("form", ["data", "arrays"])
def test_an_admissible_batched_heuristic_proves_a_solution_shortest(form, strategy):
    puzzle, start = pancakes(form)
    heuristic = marked(lambda states: gaps(states) * 0.95, batched=True, admissible=True)
    found = permsearch.solve(puzzle, start, strategy=strategy, heuristic=heuristic)
    assert found.optimal and found.length == permsearch.solve(*pancakes("data")).length


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda states: 1.0, "one number for each"),
        (lambda states: states[:, 0] * np.nan, "gave nan"),
    ],
)
def test_a_batched_heuristic_must_give_a_number_for_each_state(model, message):
    with pytest.raises(PermsearchError, match=message):
        permsearch.solve(*pancakes("data"), strategy="beam", heuristic=marked(model, batched=True))
