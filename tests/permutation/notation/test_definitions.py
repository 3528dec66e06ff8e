import copy
import pickle

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics import Permutation

from permsearch import Cell, Drawing, InputError, Orbit, PermutationPuzzle
from permsearch.permutation.notation.cycles import read_move, write_case
from permsearch.testing import puzzles, states
from permsearch.testing.draws import is_legal
from tests.testing.brute import distances

cycles = PermutationPuzzle.from_cycles
lists = PermutationPuzzle.from_permutations
edges = PermutationPuzzle.from_edges
TWO = [Orbit("BIG", 3, 3), Orbit("SMALL", 2, 2)]


def after(puzzle, moves, start=None):
    return puzzle.format(puzzle.play(moves, start))


@given(st.permutations(range(6)), st.sampled_from([0, 1]))
def test_the_three_directions_match_sympy(images, base):
    move = Permutation(images)
    text = "".join(f"({' '.join(str(n + base) for n in cycle)})" for cycle in move.cyclic_form)
    sources = (~move).array_form
    options = {"goal": range(6), "metric": "one-way", "base": base}
    for puzzle in (
        cycles({"M": text}, **options),
        lists({"M": [n + base for n in sources]}, **options),
        lists({"M": [n + base for n in images]}, direction="goes-to", **options),
    ):
        assert list(puzzle.play("M")) == sources


def test_a_twist_belongs_to_the_slot_arrived_at():
    options = {"goal": "abc xy", "orbits": TWO, "metric": "quarter"}
    twists = {"M": [1, 2, 0, 0, 1]}
    for puzzle in (
        cycles({"M": "BIG (0:1 1:-1 2) SMALL (0 1:1)"}, **options),
        cycles({"M": "(0:1, 1:2, 2)(3 4:1)"}, **options),
        lists({"M": [2, 0, 1, 4, 3]}, twists=twists, **options),
        lists({"M": [1, 2, 0, 4, 3]}, twists=twists, direction="goes-to", **options),
    ):
        assert after(puzzle, "M") == "c:1 a:2 b / y x:1"
        assert after(puzzle, "M M'") == "a b c / x y"


def test_ignored_twists():
    puzzle = cycles(
        {"T": "(0:1)(1:1)(2:1)"}, "a b:? c:0%2", orbits=[Orbit("O", 3, 4)], metric="powers"
    )
    assert [after(puzzle, ["T"] * n) for n in (1, 2)] == ["a:1 b c:1", "a:2 b c"]
    assert puzzle.parse("a b:3 c:3") == puzzle.parse("a b c:1")


@pytest.mark.parametrize(
    "goal",
    [
        "2 0 1",
        "201",
        [2, 0, 1],
        (2, 0, 1),
        ["201"],
        [[2, 0, 1]],
        np.array([2, 0, 1]),
        [np.int64(n) for n in (2, 0, 1)],
        np.array([[2, 0, 1]]),
    ],
)
def test_ways_to_give_a_goal(goal):
    assert list(cycles({}, goal).goals) == [(2, 0, 1)]


def test_labels_sort_as_numbers_and_then_as_text():
    assert cycles({}, "b 10 a 9 -1").home == (4, 2, 3, 1, 0)


def test_guards_choose_the_case():
    puzzle = cycles({"M": ["(0 1) if 2=a,b", "(1 2) if 2=c and 0=a"]}, "abc", metric="one-way")
    assert [after(puzzle, "M", start) for start in ("cba", "abc")] == ["b c a", "a c b"]
    with pytest.raises(InputError, match="move 1, M, is not legal in b a c"):
        puzzle.play("M", "bac")


def test_sliding_moves_are_named_for_where_the_blank_goes():
    path = [(1, 2), (2, 3)]
    assert after(edges(path, "_ab", blank="_", base=1), "2 3") == "a b _"
    assert [name for name, _ in edges(path, "0a0", base=1).successors((0, 1, 0))] == ["1-2", "3-2"]
    assert len(distances([(0, 1, 2)], edges({"on": path}, "012", base=1, metric="one-way"))) == 3


def test_a_board_of_blanks_has_no_moves():
    assert edges([(0, 1)], "00").moves == ()


def test_a_forbidden_position_is_never_entered_or_typed():
    puzzle = cycles({"S": "(0 1 2 3)"}, "abcd", metric="quarter", forbidden=["1=a", "2=a"])
    assert sorted(map(puzzle.format, distances([puzzle.home], puzzle))) == ["a b c d", "b c d a"]
    for given_as in ("dabc", (3, 0, 1, 2)):
        with pytest.raises(InputError, match="a is forbidden in slot 1"):
            puzzle.state(given_as)


def test_a_power_may_jump_over_a_forbidden_position():
    puzzle = cycles({"S": "(0 1 2 3)"}, "abcd", metric="powers", forbidden=["1=a"])
    assert [name for name, _ in puzzle.successors(puzzle.home)] == ["S2", "S'"]


@given(st.data())
def test_forbidden_positions_only_remove_moves(data):
    puzzle = data.draw(puzzles())
    state, free = data.draw(states(puzzle)), evolve(puzzle, forbidden=())

    def legal(board):
        moduli = puzzle.pieces.slot_moduli
        return all(board[slot] // moduli[slot] not in bad for slot, bad in puzzle.forbidden)

    assert puzzle.successors(state) == [step for step in free.successors(state) if legal(step[1])]
    assert puzzle.predecessors(state) == [
        step for step in free.predecessors(state) if legal(step[1])
    ]


@given(puzzles(max_states=200))
def test_goals_are_the_legal_states_that_match(puzzle):
    every = map(puzzle.ranker.unrank, range(puzzle.ranker.size))
    wanted = [
        state
        for state in every
        if is_legal(puzzle, state)
        and any(
            all(a in (-1, b) for a, b in zip(goal, state, strict=True))
            for goal in puzzle.goal_patterns
        )
    ]
    assert sorted(puzzle.goals) == sorted(wanted)
    assert all(map(puzzle.is_goal, wanted))


@given(puzzles())
def test_cycle_notation_is_read_back(puzzle):
    for cases in puzzle.generators.values():
        for case in cases:
            assert read_move([write_case(case, puzzle.pieces)], puzzle.pieces) == (case,)


@given(st.data())
def test_a_used_puzzle_can_be_pickled_and_copied(data):
    puzzle = data.draw(puzzles())
    state = data.draw(states(puzzle))
    steps, verdict = puzzle.successors(state), puzzle.solvability(state)
    for twin in (pickle.loads(pickle.dumps(puzzle)), copy.deepcopy(puzzle)):
        assert (twin.successors(state), twin.solvability(state)) == (steps, verdict)
        assert list(twin.goals) == list(puzzle.goals)


def test_more_than_256_slots():
    puzzle = lists({"L": [*range(1, 300), 0]}, range(300), metric="quarter")
    assert puzzle.play("L299") == puzzle.play("L'") == (299, *range(299))


ONE_WAY = {"metric": "one-way"}


@pytest.mark.parametrize(
    ("define", "message"),
    [
        (lambda: cycles({"A": "(0 3)"}, "abc"), "move A: there is no slot 3: .* 0 to 2"),
        (lambda: cycles({"A": "(0 1)"}, "abc", base=1), "move A: there is no slot 0: .* 1 to 3"),
        (lambda: cycles({"A": "(0 1)(1 2)"}, "abc"), "move A: slot 1 appears twice"),
        (lambda: cycles({"A": "(0 1"}, "abc"), "move A: unbalanced bracket"),
        (lambda: cycles({"A": "(0 b)"}, "abc"), "move A: 'b' is not a slot"),
        (lambda: cycles({"A": "0 1"}, "abc"), "move A: '0' is neither a cycle"),
        (lambda: cycles({"A": "(0:1 1)"}, "abc"), "move A: the twist 1 at slot 0"),
        (lambda: cycles({"A": "(2 3)"}, "abcxy", orbits=TWO), "move A: slot 2 of BIG .* outside"),
        (lambda: cycles({"A": "SMALL (1 2)"}, "abcxy", orbits=TWO), "move A: there is no slot 2"),
        (lambda: cycles({"A": "(0 1) if 2=z"}, "abc"), "move A: .*slot 2 .*unknown label 'z'"),
        (lambda: cycles({"A": "(0 1) if 2=,"}, "abc"), "move A: cannot read the condition"),
        (lambda: cycles({"A": "(0 1) if c"}, "abc"), "move A: cannot read the condition"),
        (lambda: cycles({"A": ["(0 1) if 0=a", "(1 2) if 1=b"]}, "abc"), "move A: cases 1 and 2"),
        (lambda: cycles({"A": [0, 1]}, "abc"), "move A: .*from_permutations"),
        (lambda: cycles({"A": [(0, 1)]}, "abc"), "move A: .*as text"),
        (lambda: cycles({"A": None}, "abc"), "move A: .*as text"),
        (lambda: cycles("(0 1)", "abc"), "moves must be a mapping"),
        (lambda: cycles({"A B": "(0 1)"}, "abc"), "'A B' cannot name a move"),
        (lambda: cycles({1: "(0 1)"}, "abc"), "1 cannot name a move"),
        (lambda: cycles({"A": "(0 1 2)"}, "abc"), "move A has no inverse.*give a metric"),
        (lambda: cycles({"A": "(0 1)"}, "abc", metric="half"), "unknown metric 'half'"),
        (lambda: cycles({}, "abc", metrik="quarter"), "unknown option 'metrik'"),
        (lambda: cycles({}, "abc", base=2), "base must be 0 or 1"),
        (lambda: cycles({}, ""), "the goal is empty"),
        (lambda: cycles({}, []), "at least one goal"),
        (lambda: cycles({}, 123), "give a goal as text"),
        (lambda: cycles({}, ["abc", 1, 2]), "give a goal as text"),
        (lambda: cycles({}, "a??"), "give a home state"),
        (lambda: cycles({}, ["abc", "abd"]), "goal: unknown label 'd'"),
        (lambda: cycles({}, "aa?", home="abc"), "goal: label a is repeated"),
        (lambda: cycles({}, "abcd", orbits=TWO), "4 labels, but there are 5 slots"),
        (lambda: cycles({}, "abcd", orbits=[Orbit("O", 2), Orbit("O", 2)]), "two orbits .* O"),
        (lambda: cycles({}, "a a:? c x y", orbits=TWO), "labelled a must all ignore"),
        (lambda: cycles({}, "a:0%2 b c x y", orbits=TWO), "modulus 2 of a does not divide 3"),
        (lambda: cycles({}, "abc", forbidden=["0=a"]), "goal: a is forbidden in slot 0"),
        (lambda: cycles({}, "abc", forbidden=["3=a"]), "forbidden: there is no slot 3"),
        (lambda: cycles({}, "abc", forbidden="1=a"), "give forbidden as a list"),
        (lambda: cycles({}, "abc", examples="cab"), "give examples as a list"),
        (lambda: cycles({}, "abc", symmetries=["(0 5)"]), "symmetry: there is no slot 5"),
        (lambda: cycles({}, "abc", drawing=Drawing([Cell(3, 0, 0)])), "drawing shows slot 3"),
        (lambda: cycles({}, "abc", drawing=Drawing.at([(0, 0)], [(0, 7)])), "drawing shows slot 7"),
        (lambda: cycles({}, range(10**5)), "too many slots"),
        (lambda: Orbit("O", 0), "at least one slot"),
        (lambda: lists({"A": [0, 0, 1]}, "abc"), "move A: slot 0 is used twice"),
        (lambda: lists({"A": [1, 2, 3]}, "abc"), "move A: there is no slot 3"),
        (lambda: lists({"A": [1, 0]}, "abc"), "move A: it lists 2 slots"),
        (lambda: lists({"A": [2, 0]}, "abc", direction="goes-to"), "move A: it lists 2 slots"),
        (lambda: lists({"A": [1.5, 0, 2]}, "abc"), "move A: 1.5 is not a whole number"),
        (lambda: lists({"A": "(0 1)"}, "abc"), "move A: give a list with a number"),
        (lambda: lists({"A": [1, 0]}, "ab", twists={"A": [0, 1]}), "move A: the twist 1 at slot 1"),
        (lambda: lists({"A": [1, 0]}, "ab", twists={"B": [0, 0]}), "B, which is not a move"),
        (lambda: lists({"A": [1, 0]}, "ab", direction="to"), "direction must be"),
        (lambda: edges([(0, 1)], "ab"), "the blank '0' must be a label"),
        (lambda: edges([(0, 2)], "0a"), r"edge \(0, 2\): there is no slot 2"),
        (lambda: edges([(1, 1)], "0a"), "two different slots"),
        (lambda: edges([("a", "b")], "0a"), "'a' is not a whole number"),
        (lambda: edges([0, 1], "0a"), "two different slots"),
        (lambda: edges({0: [1], 1: [0]}, "0a"), "two different slots"),
        (lambda: edges({"on": [(0, 1), (0, 2)]}, "0ab", **ONE_WAY), "move on: cases 1 and 2"),
    ],
)
def test_a_bad_definition_names_its_fault(define, message):
    with pytest.raises(InputError, match=message):
        define()


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("a b c x", "expected 5 labels but got 4"),
        ("a b x c y", "in BIG, unknown label 'x'; label c is missing"),
        ("a:3 b c x y", "a in slot 0 of BIG has twist 3"),
        ("a:z b c x y", "cannot read 'a:z'"),
        ("a b ? x y", r"unknown label '\?'"),
        ((0, 3, 6, 0, 9), "9 in slot 1 of SMALL is no piece's value"),
        ((0, 0, 6, 0, 2), "label a is repeated"),
        ((0.5,) * 5, "text or a tuple of integers"),
        (None, "text or a tuple of integers"),
    ],
)
def test_a_bad_state_names_its_fault(state, message):
    with pytest.raises(InputError, match=message):
        cycles({}, "abcxy", orbits=TWO).state(state)


@pytest.mark.parametrize("goal", ["2 3 1", ["231"], [2, 3, 1], [[2, 3, 1]], ["2", "3", "1"]])
def test_a_named_goal_is_written_as_the_goal_is(goal):
    puzzle = cycles({"A": "(0 1)", "B": "(1 2)"}, [1, 2, 3], named_goals={"shifted": goal})
    assert list(puzzle.variant(goals=["shifted"]).goals) == [puzzle.parse("2 3 1")]


@pytest.mark.parametrize("named", [["x"], "ab", {1: "abc"}, {"x": []}, {"x": 3}])
def test_bad_named_goals_are_refused(named):
    with pytest.raises(InputError, match=r"named.goal"):
        cycles({"A": "(0 1)"}, "abc", named_goals=named)


def test_a_short_goal_in_the_puzzle_s_own_notation_is_no_misspelt_name():
    puzzle = cycles(
        {"A": "(0 1)"},
        "abc",
        named_goals={"first": "a ? ?"},
        read=lambda text: text.replace("r", "cba"),
    )
    assert list(puzzle.variant(goals=["r"]).goals) == [puzzle.parse("cba")]
    with pytest.raises(InputError, match="choose from first"):
        puzzle.variant(goals=["fi"])


@pytest.mark.parametrize(("moves", "twists"), [([1, 0, 2], {}), ({"a": [1, 0, 2]}, {"a": 1})])
def test_a_number_in_place_of_a_list_is_refused(moves, twists):
    with pytest.raises(InputError, match=r"move a: give a list .*, not 1"):
        lists(moves, "abc", twists=twists)
