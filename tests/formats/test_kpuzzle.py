import json

import pytest

from permsearch import InputError
from tests.formats.oracle import layers, read, rules


def definition(pieces=(0, 1, 2), moduli=(0, 0, 0), **more):
    pattern = {"pieces": pieces, "orientation": [0, 0, 0], "orientationMod": moduli}
    return json.dumps(
        {
            "orbits": [{"orbitName": "A", "numPieces": 3, "numOrientations": 4}],
            "defaultPattern": {"A": pattern},
            "moves": {"F": {"A": {"permutation": [1, 2, 0], "orientationDelta": [1, 0, 0]}}},
            **more,
        }
    )


def test_the_example_is_its_twsearch_twin(examples):
    ours, twin = read(examples / "wheels.kpuzzle.json"), read(examples / "wheels.tws")
    assert ours.generators == twin.generators and ours.home == twin.home


@pytest.mark.parametrize(
    ("modulus", "goal", "labels"),
    [
        ("orientations", "startPieces", "permutation"),
        ("numOrientations", "startStateData", "pieces"),
    ],
)
def test_older_spellings(save, modulus, goal, labels):
    old = {
        "orbits": {"A": {"numPieces": 3, modulus: 4}},
        goal: {"A": {labels: [0, 1, 2], "orientation": [0, 0, 0]}},
        "moves": {"F": {"A": {"permutation": [1, 2, 0], "orientation": [1, 0, 0]}}},
        "experimentalDerivedMoves": {"G": "F2"},
    }
    new = read(save("new.json", definition([0.0, 1, 2], name=None, derivedMoves={"G": "F F"})))
    assert rules(read(save("old.json", "// saved\r\n" + json.dumps(old), "utf-16"))) == rules(new)


@pytest.mark.parametrize(("modulus", "states"), [(0, 12), (1, 3), (2, 6), (4, 12)])
def test_orientation_mod(save, modulus, states):
    assert sum(layers(read(save("a.json", definition(moduli=[modulus] * 3))))) == states


def test_a_modulus_tells_identical_pieces_apart(save):
    puzzle = read(save("a.json", definition([0, 0, 0], [0, 1, 1])))
    assert sum(layers(puzzle)) == 12
    pattern = {"A": {"pieces": [0, 0, 0], "orientation": [0, 0, 0], "orientationMod": [1, 1, 0]}}
    assert puzzle.parse(json.dumps(pattern)) == puzzle.play("F")


def test_a_negative_twist_counts_modulo_the_orbit_s_modulus(save):
    puzzle = read(save("a.json", definition()))
    pattern = {"A": {"pieces": [0, 1, 2], "orientation": [-1, -6, 0]}}
    assert puzzle.format(puzzle.parse(json.dumps(pattern))) == "0:3 1:2 2"


def test_a_goal_cannot_track_a_twist_that_the_puzzle_ignores(save):
    puzzle = read(save("a.json", definition(moduli=[1, 1, 1])))
    with pytest.raises(InputError, match="modulo 1"):
        puzzle.variant(goals=['{"A": {"pieces": [0, 1, 2], "orientation": [0, 0, 0]}}'])


def test_a_trailing_digit_is_an_amount_and_it_is_said(save):
    puzzle = read(save("a.json", definition(derivedMoves={"F2": "F5", "F3": "F F F", "G": "F2"})))
    assert puzzle.play("F2") == puzzle.play("G") == puzzle.play("F F")
    assert puzzle.play("F2_2") == puzzle.play("F5")
    assert "F2_2" in puzzle.description and "F3_2" not in puzzle.description


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"name": }', "not valid JSON.*line 2"),
        ("[" * 100_000, "nested too deeply"),
        ('{"moves": 1, "moves": 2}', "'moves' appears twice"),
        ('{"A": {"pieces": [0]}}', "A pattern goes after"),
        (definition().replace("[1, 2, 0]", "[1, 2, 3]"), "move F: A: .*lacks 0"),
        (definition().replace("[1, 2, 0]", "[true, 2, 0]"), "whole numbers"),
        (definition().replace("Delta", "Dleta"), "did you mean orientationDelta"),
        (definition().replace('"F": {"A"', '"F": {"a"'), "unknown orbit 'a'"),
        (definition().replace(": 3", ": 30000000"), "too many slots"),
        (definition(moduli=[3, 0, 0]), "does not divide 4"),
        (definition(derivedmoves={}), "did you mean derivedMoves"),
        (definition(derivedMoves={"G": "[F: G]"}), "defined by itself"),
    ],
    ids=lambda value: value[:20],
)
def test_faults(save, text, cause):
    with pytest.raises(InputError, match=rf"a\.json.*{cause}"):
        read(save("a.json", text))
