from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import assume, given, settings

import permsearch
from permsearch import InputError, Orbit, PermutationPuzzle
from permsearch.cli.export import export as command
from permsearch.formats.definitions import toml, tws
from permsearch.formats.export import export
from permsearch.testing import puzzles
from tests.formats.oracle import layers, read, rules
from tests.fuzz.targets import ByHand

NOT_IN_TWS = ["guards", "sliding", "several blanks", "several goals", "open goals"]
cycles = PermutationPuzzle.from_cycles


@settings(max_examples=100)
@given(puzzles())
def test_toml_gives_the_same_puzzle_back(puzzle):
    copy = toml.parse(export(puzzle, "toml"), Path("a.toml"))
    assert rules(copy) == rules(puzzle)
    assert (copy.name, copy.description) == (puzzle.name, puzzle.description)


@settings(max_examples=60)
@given(puzzles(without=NOT_IN_TWS))
def test_tws_gives_the_same_puzzle_back(puzzle):
    puzzle = puzzle.variant(metric="powers")
    pieces = puzzle.pieces
    assume(puzzle.generators)
    if any(set(own) - {1, o.modulus} for o, own in zip(pieces.orbits, pieces.moduli, strict=True)):
        with pytest.raises(InputError, match="partly known"):
            export(puzzle, "tws")
        return
    copy = tws.parse(export(puzzle, "tws"), Path("a.tws"))
    assert set(copy.cases) == set(puzzle.cases) and layers(copy) == layers(puzzle)


@pytest.mark.parametrize(
    "spec",
    [
        "diamond",
        "corner-rotation",
        "sliding:3x4",
        "magic-sheet",
        "burnt-pancake:4",
        "topspin:6,shifts=free",
        "hungarian-rings",
        "skewb",
        "hanoi:3,pegs=4",
        "lights-out:2x3",
        "peg-solitaire:4",
        "cube2",
        "cube3",
    ],
)
def test_the_catalogue_survives_toml(spec):
    puzzle = permsearch.load(spec)
    copy = toml.parse(export(puzzle, "toml"), Path("a.toml"))
    assert rules(copy) == rules(puzzle)
    assert (copy.drawing, copy.symmetries) == (puzzle.drawing, puzzle.symmetries)
    assert [*map(copy.tokens, copy.abstractions)] == [*map(puzzle.tokens, puzzle.abstractions)]
    assert [*map(copy.parse, copy.examples)] == [*map(puzzle.parse, puzzle.examples)]


def test_a_variant_with_merged_labels_survives_toml(examples):
    puzzle = read(examples / "theta.toml").variant(goals=["0 a a a ? ? ?"], moves=["0", "1", "2"])
    assert rules(toml.parse(export(puzzle, "toml"), Path("a.toml"))) == rules(puzzle)


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (ByHand(), "written by hand"),
        (PermutationPuzzle.from_edges([(0, 1)], "01"), "no guards"),
        (cycles({"A": "(0 1)"}, ["ab", "ba"]), "one goal"),
        (cycles({"A": "(0 1)"}, "a??", home="abc"), r"no \? slots"),
        (cycles({"A": "(0 1 2 3)"}, "abcd", metric="quarter"), "--metric powers.*-q"),
        (cycles({"A": "(0 1 2)"}, "abc", metric="one-way"), "every power"),
        (cycles({}, "ab"), "at least one move"),
        (cycles({"x": "(0 1)"}, "ab"), "rotation"),
        (cycles({"\xe9": "(0 1)"}, "ab"), "ASCII"),
        (cycles({"A": "(0 1)"}, range(256)), "255 slots"),
        (cycles({"A": "(0 1)"}, "a:0%2 b", orbits=[Orbit("P", 2, 4)]), "partly known"),
        (cycles({"F": "(0 1 2 3)", "F2": "(0 1)"}, "abcd", metric="powers"), "another move"),
    ],
)
def test_what_tws_cannot_express_is_refused(puzzle, cause):
    with pytest.raises(InputError, match=f"cannot express.*{cause}"):
        export(puzzle, "tws")


def test_the_command(save):
    result = CliRunner().invoke(command, ["pancake:5", "--to", "tws"])
    assert layers(read(save("a.tws", result.stdout))) == layers(permsearch.load("pancake:5"))


def test_costs_survive_toml_and_are_refused_by_tws():
    text = 'goal = "abcd"\nmetric = "powers"\nmoves.A = "(0 1 2 3)"\n[costs]\nA = 3\nA2 = 1'
    puzzle = toml.parse(text, Path("a.toml"))
    for each in (puzzle, toml.parse(export(puzzle, "toml"), Path("b.toml"))):
        assert {move.name: move.cost for move in each.moves} == {"A": 3, "A2": 1, "A'": 3}
    with pytest.raises(InputError, match="have costs"):
        export(puzzle, "tws")
    with pytest.raises(InputError, match=r"a\.toml: move A2 costs 0"):
        toml.parse(text.replace("= 1", "= 0"), Path("a.toml"))


def test_wrong_slots_and_named_goals_survive_toml():
    text = 'goal = ["red", "red", "blue"]\nwrong = 2\nmoves.A = "(1 2)"\n'
    text += '[named_goals]\nends = ["blue ? ?", "? ? blue"]\nmiddle = ["red", "blue", "red"]'
    puzzle = toml.parse(text, Path("a.toml"))
    for each in (puzzle, toml.parse(export(puzzle, "toml"), Path("b.toml"))):
        assert each.is_goal(each.play("A"))
        assert len(each.variant(goals=["ends"], wrong=0).goals) == 2
        assert [*each.variant(goals=["middle"], wrong=0).goals] == [each.play("A")]
    with pytest.raises(InputError, match="--wrong"):
        export(puzzle, "tws")
    with pytest.raises(InputError, match=r"named goal ends: .*expected 3 labels"):
        toml.parse(text.replace("blue ? ?", "blue ?"), Path("a.toml"))


HANOI = """
values = "A B C"
goal = "CC"
home = "AA"
[moves]
AB = ["0:=B if 0=A", "1:=B if 1=A and 0!=A,B"]
AC = ["0:=C if 0=A", "1:=C if 1=A and 0!=A,C"]
BC = ["0:=C if 0=B", "1:=C if 1=B and 0!=B,C"]
"""
JUGS = """
values = [[0, 1], ["dry", "wet", "full"]]
goal = ["1", "?"]
moves = { fill = "1:=full", pour = "0:=1 1:=wet if 0=0 and 1=full" }
"""
LATCH = """
goal = "?:1 y:1 / on"
home = "x y / off"
orbits = { P = { size = 2, modulus = 2 }, S = { values = ["off", "on"] } }
moves = { A = "2:=on P (0 1) 0:=1 if P 0!=y:0", B = "P (0 1) if 0=?:1" }
"""
DIAL = 'values = [["a", "b", "c"]]\ngoal = ["b", "c"]\nhome = "a"\nmoves.A = "(0:2)"'


@pytest.mark.parametrize(
    ("text", "moves"),
    [(HANOI, "AB AC BC"), (JUGS, "fill pour"), (LATCH, "A A"), (DIAL, "A")],
    ids=["hanoi", "jugs", "latch", "dial"],
)
def test_variables_settings_and_guards_on_twists_survive_toml(text, moves):
    puzzle = toml.parse('metric = "one-way"\n' + text, Path("a.toml"))
    copy = toml.parse(export(puzzle, "toml"), Path("b.toml"))
    assert rules(copy) == rules(puzzle)
    assert permsearch.solve(copy, copy.home, engine="python").moves == tuple(moves.split())
    with pytest.raises(InputError, match=r"no guards|one goal"):
        export(puzzle, "tws")


def test_variables_that_only_toggle_become_twisted_sets():
    moves = {"a": "(0:1)(1:1)", "b": "(1:1)(2:1)"}
    puzzle = PermutationPuzzle.from_rules(moves, ["off"] * 3, values="off on")
    text = export(puzzle, "tws")
    assert "# The values of V0, by twist: off on" in text
    assert layers(tws.parse(text, Path("a.tws"))) == [1, 2, 1]
