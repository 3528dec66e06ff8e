import pytest
from sympy.combinatorics import Permutation, PermutationGroup

import permsearch
from permsearch import InputError, PermutationPuzzle

A, B = Permutation(0, 1, 2), Permutation(2, 3, 4)  # of different sizes


def test_sympy_s_permutations_act_as_they_do_there():
    listed = PermutationPuzzle.from_permutations([A, B], range(5), metric="quarter")
    cycled = PermutationPuzzle.from_cycles([A, B], range(5), metric="quarter")
    assert list(listed.play("a b")) == B(Permutation(A, size=5)([0, 1, 2, 3, 4]))
    assert list(cycled.play("a b")) == (~(Permutation(A, size=5) * B)).array_form
    assert listed.count() == cycled.count() == PermutationGroup(A, B).order()


@pytest.mark.parametrize(
    "make", [PermutationPuzzle.from_cycles, PermutationPuzzle.from_permutations]
)
def test_they_may_be_named_and_count_from_one(make):
    puzzle = make({"X": Permutation(1, 2), "I": Permutation(2)}, "xyz", base=1)
    assert puzzle.format(puzzle.play("X I")) == "y x z"
    for stray in (Permutation(0, 1), Permutation(1, 4)):
        with pytest.raises(InputError, match="move X: there is no slot"):
            make({"X": stray}, "xyz", base=1)


@pytest.mark.parametrize("labels", ["a b b", "red red blue", "10 11 12", "ab ba cd"])
def test_a_list_of_text_labels_is_one_state(labels):
    labels = labels.split()
    puzzle = PermutationPuzzle.from_cycles({"A": "(0 1 2)"}, labels, metric="one-way")
    assert puzzle.format(puzzle.home).split() == labels
    assert permsearch.solve(puzzle, labels[1:] + labels[:1]).moves == ("A",)
    assert permsearch.solve(puzzle, labels, goal=[labels[2], *labels[:2]]).moves == ("A",)


@pytest.mark.parametrize("goals", [["abc", "cab"], ["a b c", "c a b"], ["abc", "c??"]])
def test_a_list_of_states_is_still_several_goals(goals):
    puzzle = PermutationPuzzle.from_cycles({"A": "(0 1 2)"}, goals, metric="one-way")
    assert puzzle.is_goal(puzzle.parse("abc")) and puzzle.is_goal(puzzle.parse("cab"))
