import subprocess
import sys
from itertools import permutations, product
from math import factorial

import more_itertools
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics import Permutation

from permsearch import InputError, Orbit, PermutationPuzzle
from permsearch.ranking import (
    CantorRanker,
    EvenRanker,
    KOfNRanker,
    MixedRadixRanker,
    MultisetRanker,
    MyrvoldRuskeyRanker,
    ProductRanker,
)


def board(goal, *orbits):
    return PermutationPuzzle.from_cycles({}, goal, orbits=orbits).ranker


def twisted(labels, moduli, stride):
    return sorted(
        {
            values
            for order in permutations(labels)
            for values in product(*(range(n * stride, n * stride + moduli[n]) for n in order))
        }
    )


LISTED = [
    *((CantorRanker(n), list(permutations(range(n)))) for n in (0, 1, 5)),
    (CantorRanker("cab"), list(permutations("abc"))),
    (CantorRanker(range(1, 5)), list(permutations(range(1, 5)))),
    *((KOfNRanker(5, k), list(permutations(range(5), k))) for k in (0, 2, 4)),
    *(
        (EvenRanker(n), [p for p in permutations(range(n)) if Permutation(list(p)).is_even])
        for n in (1, 2, 3, 5)
    ),
    (
        MyrvoldRuskeyRanker(4),
        [tuple(Permutation.unrank_nonlex(4, r).array_form) for r in range(24)],
    ),
    (MultisetRanker("banana"), list(more_itertools.distinct_permutations("aaabnn"))),
    (MultisetRanker([7, 3, 3, 0]), list(more_itertools.distinct_permutations([0, 3, 3, 7]))),
    (MultisetRanker([]), [()]),
    (MixedRadixRanker([3, 1, 4]), list(product(range(3), range(1), range(4)))),
    (MixedRadixRanker([]), [()]),
    (board("3 1 2 0"), list(permutations(range(4)))),
    (
        board("a a b:0%2 / x y", Orbit("A", 3, 4), Orbit("B", 2)),
        [a + b for a in twisted([0, 0, 1], [4, 2], 4) for b in permutations(range(2))],
    ),
    (board("a b:? c", Orbit("A", 3, 3)), twisted([0, 1, 2], [3, 1, 3], 3)),
]
WORD_SIZED = [
    CantorRanker(20),
    EvenRanker(20),
    MyrvoldRuskeyRanker(20),
    KOfNRanker(2**32, 2),
    KOfNRanker(30, 13),
    MultisetRanker([0] * 33 + [1] * 34),
    MixedRadixRanker([3] * 40),
    MixedRadixRanker([2] * 64),
    board("a " * 64, Orbit("A", 64, 2)),
    board("0 1 2 3 4 5 6 7 / 0 1 2 3 4 5 6 9 9 9 9 9", Orbit("C", 8, 3), Orbit("E", 12, 2)),
]
HUGE = [
    CantorRanker(300),
    EvenRanker(101),
    MyrvoldRuskeyRanker(101),
    KOfNRanker(10**15, 9),
    MultisetRanker(list(range(9)) * 20),
    MixedRadixRanker([10**30, 7, 10**30]),
    ProductRanker(CantorRanker(30), ProductRanker(EvenRanker(30), MultisetRanker("aab"))),
]


@pytest.mark.parametrize(("ranker", "states"), LISTED)
def test_the_order_is_that_of_an_independent_listing(ranker, states):
    ranks = list(range(len(states)))
    assert ranker.size == len(states)
    assert [ranker.unrank(rank) for rank in ranks] == states
    assert [ranker.rank(state) for state in states] == ranks
    assert ranker.unrank_many(np.array(ranks)).tolist() == [list(state) for state in states]
    assert ranker.rank_many(states).tolist() == ranks


@pytest.mark.parametrize(("ranker", "states"), [pair for pair in LISTED if pair[1][0]])
@given(data=st.data())
def test_every_other_row_is_refused(ranker, states, data):
    row = list(data.draw(st.sampled_from(states)))
    stray = ["z"] if isinstance(row[0], str) else [-1, 99, *range(9)]
    for place in data.draw(st.lists(st.integers(0, len(row) - 1), min_size=1, max_size=2)):
        row[place] = data.draw(
            st.sampled_from([*sorted({item for state in states for item in state}), *stray])
        )
    if tuple(row) not in states:
        with pytest.raises(InputError, match="is not"):
            ranker.rank(row)
        with pytest.raises(InputError, match="row 1: "):
            ranker.rank_many([states[0], row])


@pytest.mark.parametrize("ranker", WORD_SIZED + HUGE)
@given(data=st.data())
def test_rank_undoes_unrank(ranker, data):
    rank = data.draw(st.integers(0, ranker.size - 1))
    assert ranker.rank(ranker.unrank(rank)) == rank


@pytest.mark.parametrize("ranker", WORD_SIZED)
def test_batches_keep_all_64_bits(ranker):
    ranks = [0, ranker.size - 1, *((ranker.size - 1) * n // 37 for n in range(37))]
    rows = ranker.unrank_many(ranks)
    assert list(map(tuple, rows.tolist())) == [ranker.unrank(rank) for rank in ranks]
    kept = rows.copy()
    assert ranker.rank_many(rows).tolist() == ranks
    assert (rows == kept).all()
    assert ranker.rank_many(rows[::2]).tolist() == ranks[::2]
    assert ranker.rank_many(ranker.unrank_many([])).shape == (0,)


@given(st.permutations(range(40)), st.integers(0, 40))
def test_large_ranks_match_more_itertools(order, k):
    assert CantorRanker(40).rank(order) == more_itertools.permutation_index(order, range(40))
    assert KOfNRanker(40, k).rank(order[:k]) == more_itertools.permutation_index(
        order[:k], range(40)
    )


def test_known_ranks():
    assert MultisetRanker("BOOKKEEPER").rank("BOOKKEEPER") == 10742
    assert CantorRanker(21).rank(range(20, -1, -1)) == factorial(21) - 1
    assert board("a").size == 1 and board("a").rank((0,)) == 0


@pytest.mark.parametrize("rank", [6, -1, 2.0, "1", None, pytest.param(10**5000, id="huge")])
def test_a_rank_out_of_range_never_wraps(rank):
    for ranker in CantorRanker(3), ProductRanker(CantorRanker(3)), board("a b c"):
        with pytest.raises(InputError, match="rank"):
            ranker.unrank(rank)
        with pytest.raises(InputError, match="rank"):
            ranker.unrank_many(np.array([0, rank]))


def test_products_nest_and_batch():
    ranker = ProductRanker(MultisetRanker("aab"), MixedRadixRanker([2, 2]))
    states = list(product(sorted(set(permutations("aab"))), product(range(2), range(2))))
    assert [ranker.unrank(rank) for rank in range(ranker.size)] == states
    letters, digits = ranker.unrank_many(range(12))
    assert list(zip(map(tuple, letters), map(tuple, digits), strict=True)) == states
    assert ranker.rank_many((letters, digits)).tolist() == list(range(12))
    full = ProductRanker(CantorRanker(1), MixedRadixRanker([2] * 64))
    assert full.rank_many(full.unrank_many([2**64 - 1, 5])).tolist() == [2**64 - 1, 5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CantorRanker(-1), "at least 0"),
        (lambda: CantorRanker("aab"), "distinct"),
        (lambda: CantorRanker([1, "a"]), "comparable"),
        (lambda: KOfNRanker(3, 4), "cannot choose"),
        (lambda: MixedRadixRanker([2, 0]), "at least 1"),
        (lambda: ProductRanker([CantorRanker(2)]), "must be a Ranker"),
        (lambda: ProductRanker(CantorRanker(2)).rank(()), "one part for each"),
        (lambda: CantorRanker(3).rank((0, 1)), "not a permutation"),
        (lambda: CantorRanker(3).rank(7), "not a permutation"),
        (lambda: CantorRanker(2).rank((0.0, 1.0)), "not a permutation"),
        (lambda: CantorRanker(21).unrank_many([0]), "64 bits"),
        (lambda: CantorRanker(2).rank_many([0, 1]), "2-D"),
        (lambda: CantorRanker(2).rank_many([[0, 1], [0]]), "differ in length"),
        (lambda: CantorRanker(2).rank_many([[0.5, 1]]), "integers"),
        (lambda: CantorRanker("ab").rank_many([[0, 1]]), "row 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_single_states_need_no_numpy():
    script = (
        "import sys; from permsearch.ranking import CantorRanker;"
        "print(CantorRanker(3).unrank(5), 'numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "(2, 1, 0) False\n"
