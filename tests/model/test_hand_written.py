import pickle
from random import Random

import pytest

from permsearch import InputError, State
from tests.testing.brute import shortest
from tests.testing.toys import Endless, Ladder


def test_any_hashable_value_is_a_state():
    assert isinstance((1, 2), State) and not isinstance([1, 2], State)


def test_a_state_from_text_or_a_value():
    assert Ladder().state("4") == Ladder().state([4]) == Ladder().state((4,)) == (4,)
    with pytest.raises(InputError, match="'99' is not a state of ladder: the rungs run"):
        Ladder().state("99")


def test_playing_moves():
    assert Ladder().play("up3 down") == Ladder().play(["up", "down'"]) == (4,)
    with pytest.raises(InputError, match="move 2, down, is not legal in 1"):
        Ladder().play("down down", "3")
    with pytest.raises(InputError, match="add cannot be undone"):
        Endless().play("add'", "3")
    with pytest.raises(InputError, match="no goal and no home state"):
        Endless().play("add")


def test_what_a_puzzle_offers_is_noticed():
    assert (Ladder().has_heuristic, Ladder().why_not_backward) == (True, None)
    assert not Endless().has_heuristic and "predecessors" in Endless().why_not_backward


def test_random_states_are_the_solvable_ones():
    random = Random(0)
    assert {Ladder().random_state(random) for _ in range(200)} == {(n,) for n in range(0, 20, 2)}
    assert Endless().random_state(random) is None


def test_other_goals_drop_what_was_true_of_the_old_ones():
    puzzle = Ladder().variant(goals=["7", (9,)])
    assert shortest(puzzle, (1,)) == 3 and not puzzle.is_goal((0,))
    assert (puzzle.has_heuristic, puzzle.solvability((1,)).solvable) == (False, None)
    assert (puzzle.count(), puzzle.home) == (None, (0,))


def test_one_goal_or_one_move_need_not_be_in_a_list():
    puzzle = Ladder().variant(goals="12", moves="up")
    assert (puzzle.goals, [move.name for move in puzzle.moves]) == ([(12,)], ["up"])


def test_fewer_moves_keep_only_the_proofs_of_impossibility():
    puzzle = Ladder().variant(moves=["up"])
    assert [puzzle.solvability((n,)).solvable for n in (2, 3)] == [None, False]
    assert puzzle.heuristic((8,)) == 4
    assert puzzle.play("down", "2") == (0,)


def test_a_defined_move_runs_both_ways_and_drops_the_heuristic():
    puzzle = pickle.loads(pickle.dumps(Ladder().variant(define={"drop": "down3"})))
    assert shortest(puzzle, (14,)) == 3
    assert ("drop", (6,)) in puzzle.predecessors((0,))
    assert puzzle.heuristic((14,)) == 0


def test_a_definition_may_use_an_earlier_one():
    puzzle = Ladder().variant(define={"drop": "down2", "fall": "drop2"})
    assert puzzle.play("fall", "10") == (2,)


def test_a_defined_move_does_not_hide_missing_predecessors():
    puzzle = Endless().variant(goals=["9"], moves=[], define={"both": "double add"})
    assert puzzle.play("both2", "1") == 7
    assert "predecessors" in puzzle.why_not_backward
    with pytest.raises(InputError, match="cannot be undone"):
        puzzle.play("both'", "7")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"metric": "quarter"}, "only metric is one-way"),
        ({"moves": ["sideways"]}, "unknown move 'sideways'"),
        ({"define": {"up": "down"}}, "already a move called up"),
        ({"define": {"back": "up'"}}, "cannot be inverted"),
        ({"define": {"two words": "up"}}, "cannot name a move"),
        ({"goals": ["99"]}, "not a state"),
        ({"goals": []}, "at least one goal"),
    ],
)
def test_a_bad_variant(change, message):
    with pytest.raises(InputError, match=message):
        Ladder().variant(**change)
