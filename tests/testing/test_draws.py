import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import InputError
from permsearch.permutation.conditions import twist_tested
from permsearch.testing import FEATURES, moves, puzzles, states
from tests.testing.toys import Endless, Ladder

FIRST = settings(max_examples=1000, phases=[Phase.generate])
SIGNS = {
    "orbits": lambda p: len(p.pieces.orbits) > 1,
    "twists": lambda p: max(p.pieces.slot_moduli) > 1,
    "ignored twists": lambda p: "%" in p.description,
    "identical pieces": lambda p: any(max(counts[1:], default=1) > 1 for counts in p.pieces.counts),
    "guards": lambda p: " if " in p.description,
    "sliding": lambda p: "from_edges" in p.description,
    "several blanks": lambda p: "from_edges" in p.description and p.pieces.counts[0][0] > 1,
    "forbidden": lambda p: bool(p.forbidden),
    "one-way": lambda p: p.metric == "one-way",
    "several goals": lambda p: len(p.goal_patterns) > 1,
    "open goals": lambda p: any(-1 in goal for goal in p.goal_patterns),
    "twist guards": lambda p: bool(twist_tested(p)),
    "negations": lambda p: "!=" in p.description,
    "settings": lambda p: ":=" in p.description,
    "variables": lambda p: "from_rules" in p.description,
}


def commute(one, other):
    return [one[slot] for slot in other] == [other[slot] for slot in one]


def test_a_symmetry_that_fixes_every_move_turns_up():
    def like_a_die(puzzle):
        sources = [case.source for case in puzzle.cases]
        return (
            puzzle.pieces.slots == 6
            and all(commute(source, [3, 4, 5, 0, 1, 2]) for source in sources)
            and not all(commute(source, sources[0]) for source in sources)
        )

    assert like_a_die(find(only("paired slots"), like_a_die, settings=FIRST))


def test_a_move_of_order_five_or_more_turns_up_with_its_powers():
    def has_both_squares(puzzle):
        return {"(M0)2", "(M0)2'"} <= {move.name for move in puzzle.moves}

    assert has_both_squares(find(only("long cycles"), has_both_squares, settings=FIRST))


def only(feature):
    return puzzles(without=set(FEATURES) - {feature})


@pytest.mark.parametrize("feature", SIGNS)
def test_every_feature_turns_up(feature):
    assert SIGNS[feature](find(puzzles(), SIGNS[feature], settings=FIRST))


@given(st.data(), st.sets(st.sampled_from(FEATURES)))
def test_puzzles_keep_within_their_bounds(data, without):
    puzzle = data.draw(puzzles(max_slots=5, max_states=100, without=without))
    assert puzzle.pieces.slots <= 5 and puzzle.ranker.size <= 100
    assert not any(SIGNS[feature](puzzle) for feature in without & SIGNS.keys())
    state = data.draw(states(puzzle))
    assert puzzle.state(state) == state


@given(puzzles())
def test_the_description_rebuilds_the_puzzle(puzzle):
    names = {"PermutationPuzzle": permsearch.PermutationPuzzle, "Orbit": permsearch.Orbit}
    again = eval(puzzle.description, names)
    assert (again.cases, again.goal_patterns, again.home) == (
        puzzle.cases,
        puzzle.goal_patterns,
        puzzle.home,
    )


def test_states_include_the_unsolvable():
    ring = permsearch.load("lrx:4", moves=["L"])
    assert find(states(ring), lambda state: ring.solvability(state).solvable is False)
    assert find(states(Ladder()), lambda state: state[0] == 19, settings=FIRST)


def test_a_puzzle_without_a_ranker_is_walked():
    assert find(states(Endless()), lambda state: state > 100, settings=FIRST)
    assert find(moves(Endless()), lambda move: move.apply(0)).name == "add"


def test_an_unknown_feature():
    with pytest.raises(InputError, match="unknown feature 'twist'"):
        puzzles(without=["twist"])
