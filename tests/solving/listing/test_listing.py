"""Listings against a brute-force walk over `apply` alone, on both engines."""

from collections import Counter
from itertools import groupby, islice, product
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, LimitError, Limits, PermutationPuzzle, Puzzle
from permsearch.testing import puzzles
from tests.oracles import Jugs, legal_states, ring, true_distances

ENGINES = "python", "compiled"
TINY = puzzles(max_slots=5, max_states=150)
FEWER = settings(max_examples=settings().max_examples // 2)
RANDOM = st.randoms(use_true_random=True)
LONG_TURNS = st.builds(
    lambda order, metric: ring(order, ["a", "b", *"c" * (order - 2)], metric),
    st.integers(5, 8),
    st.sampled_from(["powers", "powers", "quarter"]),
)
U_PERM = "R U' R U R U R U' R' U' R2"


def simple_paths(puzzle, start, longest, is_goal=None):
    """Every way to a first goal that repeats no state, by length and then in move order."""
    is_goal = is_goal or puzzle.is_goal

    def walk(states, names):
        if is_goal(states[-1]):
            yield names
        elif len(names) < longest:
            for name, child in puzzle.successors(states[-1]):
                if child not in states:
                    yield from walk([*states, child], (*names, name))

    return sorted(walk([start], ()), key=len)


def near_start(puzzle, random):
    """A state a few moves from the goal, and its distance."""
    assume(len(puzzle.moves) <= 8)
    near = [each for each in true_distances(puzzle).items() if each[1] in (1, 2, 3)]
    assume(near)
    return random.choice(near)


def listed(puzzle, start, **options):
    return [result.moves for result in permsearch.solutions(puzzle, start, **options)]


def unsorted_or_padded(puzzle):
    """A test of sequences that knows moves only by what they do to each state."""
    states, moves = list(legal_states(puzzle)), {move.name: move for move in puzzle.moves}
    order = list(moves).index

    def effect(names):
        ends = states
        for name in names:
            ends = [end and moves[name].apply(end) for end in ends]
        return tuple(ends)

    short = {effect(names) for names in [(), *product(moves)]}

    def faulty(names):
        for place, name in enumerate(names):
            for earlier in reversed(names[:place]):
                both = effect([earlier, name])
                if both in short:
                    return True
                if both != effect([name, earlier]):
                    break
                if order(name) < order(earlier):
                    return True
        return False

    return faulty, effect


@FEWER
@given(TINY, RANDOM, st.integers(0, 2), st.sampled_from([0, 0, 2]))
def test_both_engines_list_every_solution_in_order(puzzle, random, slack, wrong):
    puzzle = puzzle.variant(wrong=wrong)
    start, distance = near_start(puzzle, random)
    expected = simple_paths(puzzle, start, distance + slack)
    for engine in ENGINES:
        results = list(permsearch.solutions(puzzle, start, slack=slack, engine=engine))
        assert [result.moves for result in results] == expected
        assert all(result.optimal == (result.length == distance) for result in results)
        assert {result.engine for result in results} == {engine}


@FEWER
@given(TINY | LONG_TURNS, RANDOM)
def test_canonical_solutions_leave_out_no_shortest_way_to_do_anything(puzzle, random):
    start, distance = near_start(puzzle, random)
    every, effect = simple_paths(puzzle, start, distance + 2), unsorted_or_padded(puzzle)[1]
    found, compiled = (listed(puzzle, start, slack=2, canonical=True, engine=e) for e in ENGINES)
    assert found == compiled == [names for names in every if names in set(found)]
    shortest = {effect(names) for names in every if len(names) == distance}
    assert {effect(names) for names in found if len(names) == distance} == shortest


@FEWER
@given(
    puzzles(
        max_slots=5,
        max_states=150,
        without=["guards", "sliding", "forbidden", "identical pieces", "ignored twists"],
    ),
    RANDOM,
)
def test_canonical_solutions_are_those_with_no_padding_and_no_moves_out_of_order(puzzle, random):
    puzzle = puzzle.variant(metric="powers")
    start, distance = near_start(puzzle, random)
    faulty, _ = unsorted_or_padded(puzzle)
    expected = [names for names in simple_paths(puzzle, start, distance + 2) if not faulty(names)]
    assert listed(puzzle, start, slack=2, canonical=True, engine="compiled") == expected


@FEWER
@given(TINY | LONG_TURNS, RANDOM)
def test_free_and_banned_moves(puzzle, random):
    """A generator stands for all its powers, and a power for itself alone."""
    start, _ = near_start(puzzle, random)
    moves = {move.name: move for move in puzzle.moves}
    generator_of = puzzle._expanded.generator_of
    options = {
        option: random.sample(list(moves), random.randint(0, 1))
        for option in ("free_before", "free_after", "not_first", "not_last")
    }
    before, after, first, last = (
        {name for name in moves if {name, generator_of.get(name)} & set(given)}
        for given in options.values()
    )
    assume(len(before | first) < len(moves) > len(after | last))

    def reached(state, free):
        states = [state]
        for each in states:
            states += {puzzle._named[name].apply(each) for name in free} - {None, *states}
        return states

    def is_goal(state):
        return any(map(puzzle.is_goal, reached(state, after)))

    expected = {
        names
        for opening in reached(start, before)
        for names in simple_paths(puzzle, opening, 4, is_goal)
        if not names or (names[0] not in before | first and names[-1] not in after | last)
    }
    for engine in ENGINES:
        asked = {"slack": "any", "limits": Limits(depth=4), "engine": engine, **options}
        try:
            results = list(permsearch.solutions(puzzle, start, **asked))
        except LimitError:
            results = []
        counted = [each.moves[each.free[0] :][: each.length] for each in results]
        assert Counter(counted) == Counter([()] if () in expected else expected)
        assert counted == sorted(counted, key=len)
        assert all(puzzle.is_goal(puzzle.play(each.moves, start)) for each in results)


@pytest.mark.parametrize("engine", ENGINES)
def test_any_slack_ends_when_no_path_is_left(engine):
    puzzle = ring(4)
    start = puzzle.parse("2 0 3 1")
    expected = simple_paths(puzzle, start, 24)
    assert listed(puzzle, start, slack="any", engine=engine) == expected and len(expected[-1]) > 20


def test_threads_and_a_change_of_engine_keep_the_order():
    puzzle, start = ring(6), (3, 1, 5, 0, 2, 4)
    expected = simple_paths(puzzle, start, true_distances(puzzle)[start] + 5)
    with (
        patch("permsearch.search.compiled.deepening._QUOTA", 64),
        patch("permsearch.search.compiled.deepening._ONE_THREAD_NODES", 0),
        patch("permsearch.search.compiled.deepening._MOST_WAITING", 3),
        patch("permsearch.model.machine.DATABASES_START", 0.002),
    ):
        results = list(permsearch.solutions(puzzle, start, slack=5, limits=Limits(threads=3)))
        assert [each.moves for each in results] == expected and results[-1].engine == "compiled"
        threaded = listed(puzzle, start, slack=5, engine="compiled", limits=Limits(threads=3))
        assert threaded == expected


def test_u_perms_by_length_are_as_many_as_twsearch_lists():
    cube = permsearch.load("cube3", moves="R,U")
    found = listed(cube, cube.play(U_PERM), slack=5, canonical=True, engine="compiled")
    assert Counter(map(len, found)) == {11: 1, 13: 4, 14: 1, 15: 14, 16: 6}
    assert all(len(list(run)) == 1 for names in found for _, run in groupby(n[0] for n in names))


@pytest.mark.parametrize(
    ("metric", "scramble", "expected"),
    [("powers", "L R", ["R' L'"]), ("quarter", "R2", ["R R"]), ("one-way", "R", ["R R R"])],
)
def test_one_spelling_of_each_turn(metric, scramble, expected):
    cube = permsearch.load("cube3", moves="R,L", metric=metric)
    found = listed(cube, cube.play(scramble), slack="any", canonical=True)
    assert [" ".join(names) for names in found] == expected


class ByHand(Puzzle):
    """The same puzzle, with nothing but `apply` to go by."""

    def __init__(self, puzzle):
        self.moves, self.goals, self._puzzle = puzzle.moves, list(puzzle.goals), puzzle

    def parse(self, text):
        return self._puzzle.parse(text)

    def format(self, state):
        return self._puzzle.format(state)


def test_a_hand_written_puzzle_has_the_same_canonical_solutions():
    moves = {"A": "(0 1 2)", "B": "(3 4)", "C": "(2 3)"}
    puzzle = PermutationPuzzle.from_cycles(moves, "abcde", metric="powers")
    expected = listed(puzzle, "edcba", slack=2, canonical=True)
    assert listed(ByHand(puzzle), "edcba", slack=2, canonical=True) == expected
    assert 1 < len(expected) < len(listed(puzzle, "edcba", slack=2))


def test_a_puzzle_with_its_own_successors_is_listed_by_those():
    class NeverTwoFirst(ByHand):
        def successors(self, state):
            return [step for step in self._puzzle.successors(state) if step[1][0] != 2]

    puzzle, start = NeverTwoFirst(ring(4)), (1, 3, 2, 0)
    expected = simple_paths(puzzle, start, 24)
    assert expected and listed(puzzle, start, slack="any") == expected
    assert len(expected) < len(simple_paths(ring(4), start, 24))
    with pytest.raises(InputError, match="overrides `successors`"):
        listed(puzzle, start, canonical=True)


def test_free_moves_of_a_hand_written_puzzle():
    options = {"free_before": "fill-large", "free_after": ["to-small"]}
    first = next(permsearch.solutions(Jugs(), "0 0", **options))
    assert (first.length, first.free, first.moves[0]) == (4, (1, 1), "fill-large")
    assert Jugs().play(first.moves, "0 0") == (3, 4)


def test_a_hand_written_puzzle_takes_a_banned_last_move_with_another_goal():
    puzzle = PermutationPuzzle.from_cycles({"A": "(0 1 2)", "B": "(2 3)"}, "abcd", metric="quarter")
    options = {"goal": "dcba", "not_last": ["B"], "slack": 2}
    expected = listed(puzzle, "bacd", **options)
    assert listed(ByHand(puzzle), "bacd", **options) == expected
    assert expected


@pytest.mark.parametrize("engine", ENGINES)
def test_a_power_does_not_stand_for_its_own_inverse(engine):
    five = PermutationPuzzle.from_cycles({"A": "(0 1 2 3 4)"}, "abcde", metric="powers")
    start = five.play("A2")
    for option in ("not_first", "not_last"):
        assert listed(five, start, engine=engine, **{option: "A2"}) == [("A2'",)]
    for option in ("free_before", "free_after"):
        assert listed(five, start, engine=engine, **{option: "A2"}) == [("A2",) * 4]


def test_a_generator_stands_for_its_powers_and_not_for_a_namesake():
    moves = {"f": "(0 1 2 3)", "f2": "(0 1)"}
    puzzle = PermutationPuzzle.from_cycles(moves, "abcd", metric="powers")
    found = islice(permsearch.solutions(puzzle, "dcba", slack="any", not_first="f"), 20)
    assert {result.moves[0] for result in found} == {"f2"}


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("cube2", {"not_first": "X"}, "not first: unknown move 'X'"),
        ("cube2", {"free_after": [1]}, "list of move names"),
        ("cube2", {"not_last": "R,U,F"}, "none is left"),
        ("cube2", {"free_before": "R,U"}, "over 1,000 positions"),
        ("cube2", {"slack": "all"}, 'unless it is "any"'),
        ("cube3:slices=true", {"free_after": "U"}, "renames its moves"),
    ],
)
def test_bad_options_are_refused_at_once(spec, options, message):
    puzzle = permsearch.load(spec)
    with pytest.raises(InputError, match=message):
        permsearch.solutions(puzzle, puzzle.play("R"), **options)
