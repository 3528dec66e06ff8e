"""A puzzle's documented attributes and keywords work, or name what is wrong."""

import pytest

import permsearch
from permsearch import InputError, PermutationPuzzle

OPTIONS = """metric costs base orbits home forbidden aliases symmetries abstractions subgroups
heuristic read write name description examples named_goals drawing""".split()  # noqa: SIM905


def test_goals_are_a_sequence():
    assert permsearch.load("sliding:3x3").goals[0] == (1, 2, 3, 4, 5, 6, 7, 8, 0)
    goals = permsearch.load("pancake:4", goals=["? ? ? 4"]).goals
    listed = list(goals)
    assert len(listed) == 6 and [goals[n] for n in range(-6, 6)] == listed * 2
    assert (goals[1:3], list(reversed(goals))) == (listed[1:3], listed[::-1])
    assert goals.index(listed[4]) == 4
    with pytest.raises(IndexError):
        goals[6]


def test_the_first_goal_needs_no_list_of_them_all():
    puzzle = permsearch.load("pancake:30", goals=["? " * 29 + "30"])
    assert puzzle.goals[0] == tuple(range(30))


@pytest.mark.parametrize("option", OPTIONS)
def test_none_is_the_default_of_every_option_and_a_number_is_refused(option):
    for make in (
        lambda **options: PermutationPuzzle.from_cycles({"A": "(0 1)"}, "a b c", **options),
        lambda **options: PermutationPuzzle.from_rules({"A": "(0:1)"}, "0", values="01", **options),
    ):
        assert make(**{option: None}).count() == 2
        with pytest.raises(InputError):
            make(**{option: 5})


@pytest.mark.parametrize("keyword", ["goals", "moves", "define", "metric"])
@pytest.mark.parametrize("value", [5, [None], {"A": 5}])
def test_a_variant_refuses_what_is_no_text(keyword, value):
    with pytest.raises(InputError):
        permsearch.load("sliding:2x2").variant(**{keyword: value})


@pytest.mark.parametrize("method", ["is_goal", "format", "heuristic", "solvability"])
def test_a_state_may_be_text_a_list_or_a_tuple(method):
    call = getattr(permsearch.load("pancake:4"), method)
    for text, state in ("1 2 3 4", (0, 1, 2, 3)), ("3 1 2 4", (2, 0, 1, 3)):
        assert call(text) == call(list(state)) == call(state)
    for bad in (None, (0, 1), "1 2"):
        with pytest.raises(InputError):
            call(bad)
