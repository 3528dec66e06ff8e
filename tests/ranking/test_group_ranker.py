from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics import Permutation, PermutationGroup

from permsearch import InputError, LimitError, Orbit, PermutationPuzzle
from permsearch.ranking import CantorRanker, GroupRanker
from permsearch.registry.loader import current


def mathieu():
    """M24 on the projective line over GF(23), with 23 for infinity."""
    squares = {n * n % 23 for n in range(23)}
    return [
        [*range(1, 23), 0, 23],
        [23, *(-pow(n, -1, 23) % 23 for n in range(1, 23)), 0],
        [*(n**3 * (pow(9, -1, 23) if n in squares else 9) % 23 for n in range(23)), 23],
    ]


@given(st.data())
def test_ranks_follow_the_sorted_elements(data):
    rows = st.permutations(range(data.draw(st.integers(1, 6))))
    generators, start = data.draw(st.lists(rows, min_size=1, max_size=2)), data.draw(rows)
    group = PermutationGroup(list(map(Permutation, generators)))
    states = sorted([start[n] for n in element.array_form] for element in group.elements)
    ranker, ranks = GroupRanker(generators, start), list(range(len(states)))
    assert [list(ranker.unrank(rank)) for rank in range(ranker.size)] == states
    assert ranker.unrank_many(ranks).tolist() == states
    assert list(map(ranker.rank, states)) == ranker.rank_many(states).tolist() == ranks
    for other in data.draw(rows), [start[0]] * len(start):
        if other not in states:
            with pytest.raises(InputError, match="is not"):
                ranker.rank(other)
            with pytest.raises(InputError, match="row 1"):
                ranker.rank_many([start, other])


def test_m24():
    ranker = GroupRanker(mathieu())
    assert ranker.size == 244823040
    ranks = np.random.default_rng(0).integers(ranker.size, size=2000)
    assert (ranker.rank_many(ranker.unrank_many(ranks)) == ranks).all()
    group = PermutationGroup(list(map(Permutation, mathieu())))
    assert all(group.contains(Permutation(list(ranker.unrank(rank)))) for rank in ranks[:20])


def test_the_symmetric_group_gives_cantor_ranks():
    ranker = GroupRanker([[*range(1, 40), 0], [1, 0, *range(2, 40)]])
    order = Random(0).sample(range(40), 40)
    assert ranker.rank(order) == CantorRanker(40).rank(order)


def test_the_trivial_group_has_one_state():
    for ranker, state in (GroupRanker([]), ()), (GroupRanker([[0, 1]]), (0, 1)):
        assert (ranker.size, ranker.rank(state), ranker.unrank(0)) == (1, 0, state)
        assert ranker.unrank_many([0]).tolist() == [list(state)]


def test_refusals():
    for generators in [[0, 0]], [[0, 1], [0]], [1, 0], 5:
        with pytest.raises(InputError, match="generator"):
            GroupRanker(generators)
    with pytest.raises(LimitError):
        GroupRanker([[*range(1, 900), 0], [1, 0, *range(2, 900)]])


def test_a_puzzle_with_twists():
    orbits = [Orbit("A", 3, 3), Orbit("B", 2, 4)]
    puzzle = PermutationPuzzle.from_cycles(
        {"X": "(0:1 1:2 2)", "Y": "(0 1)(3:1 4)"},
        "c a:1 b / x:0%2 y:0%2",
        orbits=orbits,
        metric="quarter",
    )
    states = [puzzle.home]
    for state in states:
        states += {child for _, child in puzzle.successors(state)} - set(states)
    states.sort()
    ranker, ranks = puzzle.group_ranker, list(range(len(states)))
    assert list(map(ranker.unrank, range(ranker.size))) == states
    assert list(map(tuple, ranker.unrank_many(ranks).tolist())) == states
    assert list(map(ranker.rank, states)) == ranker.rank_many(states).tolist() == ranks
    for foreign in puzzle.parse("c a b / x y"), (*puzzle.home[:4], 6):
        with pytest.raises(InputError, match="solvable"):
            ranker.rank(foreign)
        with pytest.raises(InputError, match="solvable"):
            ranker.rank_many([foreign])


@pytest.mark.parametrize(("name", "need"), [("diamond", "legal"), ("corner-rotation", "single")])
def test_a_puzzle_that_is_no_group_says_why(name, need):
    with pytest.raises(InputError, match=need):
        _ = current().puzzle(name).group_ranker
