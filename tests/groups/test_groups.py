import json
from fractions import Fraction
from itertools import accumulate
from math import factorial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics import Permutation, PermutationGroup

from permsearch.groups.action import Action
from permsearch.groups.chain import Chain
from permsearch.groups.permutations import parity
from permsearch.groups.twisted import Twisted
from permsearch.registry.loader import current

BUDGET = 10**8


def built(generators, degree):
    chain = Chain(generators, degree)
    assert chain.build(BUDGET)
    return chain


def sympy_group(generators):
    return PermutationGroup([Permutation(list(generator)) for generator in generators])


def linked_generators(random):
    """Blocks of slots that move alike or freely, with twists of which some are a disguise."""
    size = random.randint(2, 9)
    moduli = [random.choice([1, 1, 2, 3, 4, 6]) for _ in range(random.randint(1, 3))]
    styles = [(random.random() < 0.4, random.choice([0, 1, 1, 2])) for _ in moduli]
    disguise = [random.randrange(12) * (random.random() < 0.5) for _ in range(size)]
    generators = []
    for _ in range(random.randint(1, 3)):
        source, twist, order = [], [], random.sample(range(size), size)
        for block, (modulus, (alike, unit)) in enumerate(zip(moduli, styles, strict=True)):
            order = order if alike else random.sample(range(size), size)
            turns = [random.randrange(modulus) * unit for _ in order]
            turns = random.choice([turns, [turns[0]] * size, [-sum(turns[1:]), *turns[1:]]])
            source += [block * size + slot for slot in order]
            twist += [(turns[n] + disguise[n] - disguise[s]) % modulus for n, s in enumerate(order)]
        generators.append(Twisted(tuple(source), tuple(twist)))
    return generators, [modulus for modulus in moduli for _ in range(size)]


@given(st.data())
def test_order_and_membership_match_sympy(data):
    degree = data.draw(st.integers(1, 11))
    elements = st.permutations(range(degree))
    generators = data.draw(st.lists(elements, min_size=1, max_size=4))
    generators = [(Permutation(g) ** data.draw(st.integers(1, 6))).array_form for g in generators]
    chain, group = built(generators, degree), sympy_group(generators)
    assert chain.order == group.order()
    for element in data.draw(elements), list(chain.random_element(Random(0))[:degree]):
        assert (element in chain) == group.contains(Permutation(element))
        assert parity(element) == Permutation(element).parity()


@pytest.mark.parametrize("seed", range(4))
def test_setting_free_tracks_aside_keeps_the_group(seed):
    random, freed = Random(seed), 0
    for _ in range(60):
        generators, moduli = linked_generators(random)
        *starts, degree = accumulate(moduli, initial=0)
        plain = [generator.points(starts, moduli) for generator in generators]
        action, whole = Action(generators, moduli), built(plain, degree)
        quotient = action.chain(BUDGET)
        assert action.order(quotient) == whole.order
        assert degree > 20 or whole.order == sympy_group(plain).order()
        assert action.random_element(quotient, random).points(starts, moduli) in whole
        freed += bool(action.free)
    assert freed > 5


def test_past_255_points():
    ring = [*range(1, 300), 0]
    assert built([ring, range(299, -1, -1)], 300).order == 600
    swaps = [[*range(290), *Random(seed).sample(range(290, 300), 10)] for seed in range(4)]
    assert built(swaps, 300).order == factorial(10)


def test_a_chain_resumes_where_its_budget_ended():
    chain = Chain([[*range(1, 30), 0], [1, 0, *range(2, 30)]], 30)
    assert not chain.build(1_000)
    assert chain.build(BUDGET) and chain.order == factorial(30)


def test_the_trivial_group():
    assert built([], 0).order == built([], 3).order == built([[0, 1, 2]], 3).order == 1


@pytest.mark.slow
def test_orders_of_the_sample_puzzles(shared):
    samples = shared / "samples"
    expected = json.loads((samples / "expected.json").read_text())
    known = {name: facts for name, facts in expected.items() if "group_order" in facts}
    assert len(known) > 90
    for name, facts in known.items():
        puzzle = current().puzzle(samples / name)
        puzzle = puzzle.variant(moves=facts.get("group_generators"))
        order, wanted = puzzle.group_order(), Fraction(facts["group_order"])
        assert abs(order - wanted) <= (wanted / 10**15 if wanted > 2**64 else 0), name
