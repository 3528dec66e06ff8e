"""The files of GAP and CayleyPy."""

import csv
import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from sympy.combinatorics import Permutation, PermutationGroup

import permsearch
from permsearch import InputError, Limits, load
from permsearch.formats.states.batch import read_queries

RINGS = "# two rings\nM_a:=(1,2,3);\nM_b:=(3,4,5);\nGen:=[\nM_a,M_b\n];\nip:=[[1],[2],[3],[4,5]];\n"
INFO = {
    "central_state": [0, 1, 2, 3],
    "generators": {"a": [1, 2, 3, 0], "-a": [3, 0, 1, 2], "b": [1, 0, 2, 3]},
}


def growth(start, moves):
    """As CayleyPy defines it: `new[i] = old[move[i]]`."""
    depths, queue = {tuple(start): 0}, [tuple(start)]
    for state in queue:
        for child in {tuple(state[i] for i in move) for move in moves} - depths.keys():
            depths[child] = depths[state] + 1
            queue.append(child)
    return list(Counter(depths.values()).values())


@pytest.mark.parametrize(
    "text",
    [
        RINGS,
        RINGS.replace("M_", "M_M_").replace("\n", "\r\n"),
        "a := ( 1, 2,\n 3 );; b:=(3,4,\\\n5); # c; d\nip := [ [ 5, 4 ] ]",
        RINGS + "M_spare:=(1,5);",
        RINGS + "G:=Group(Gen);\nSize(G);",
        "gap> a:=(1,2,3);;\ngap> G := Group(a,\n> (3,4,5));;\nip:=[[4,5]];",
        "gens := [(1,2,3), (3,4,5)]; Group(gens); ip:=[[4,5]];",
        "G := Group([ (1,2,3), (3,4,5) ]); Order( G ); ip:=[[4,5]];",
    ],
)
def test_a_gap_file(save, text):
    puzzle = load(save("rings.gap", text))
    moves = [[2, 0, 1, 3, 4], [1, 2, 0, 3, 4], [0, 1, 4, 2, 3], [0, 1, 3, 4, 2]]
    assert [move.name for move in puzzle.moves] == ["a", "a'", "b", "b'"]
    assert permsearch.census(puzzle, engine="python").counts == growth("12344", moves)
    assert puzzle.format(puzzle.play("a b")) == "3 1 4 2 4"


def test_a_cycle_goes_gap_s_way_and_not_cayleypy_s(save):
    """In GAP, 1^(1,2,3) is 2. CayleyPy makes [1, 2, 0] of that cycle, and gathers with it."""
    puzzle = load(save("a.gap", "a:=(1,2,3);"))
    assert puzzle.format(puzzle.play("a")) == "3 1 2"
    assert puzzle.format(puzzle.play("a'")) == "2 3 1"


@pytest.mark.parametrize("name", ["group.gap", "group.g", "actions.json", "unnamed.json"])
def test_a_group_needs_no_goal(save, name):
    actions = [[1, 2, 3, 0, 4, 5], [0, 1, 2, 4, 5, 3], [3, 0, 1, 2, 4, 5], [0, 1, 2, 5, 3, 4]]
    text = {
        "actions.json": json.dumps({"actions": actions, "names": ["p", "q", "p'", "q'"]}),
        "unnamed.json": json.dumps({"generators": actions}),
    }.get(name, "wheels := Group(\n( 1, 2, 3, 4),\n( 3, 5, 6) );\nSize( wheels );\n")
    counts = permsearch.census(load(save(name, text)), engine="python").counts
    assert counts == growth(range(6), actions) and (sum(counts), len(counts) - 1) == (720, 13)


def test_gap_moves_multiply_as_permutations_do(save):
    puzzle = load(save("a.gap", "a:=(1,2,3,4)(5,6); b:=(2,6,7);"))
    a, b = Permutation(6)(0, 1, 2, 3)(4, 5), Permutation(1, 5, 6)
    assert puzzle.play("a b b a'") == tuple((~(a * b * b * ~a)).array_form)
    assert puzzle.count() == PermutationGroup(a, b).order()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RINGS + '\nExec("ls");', "line 9: cannot read 'Exec"),
        ("a:=(1,2);\nb:=a*a;", "line 2: cannot read"),
        ("a:=(1,2)\nb:=(2,3);", "line 1: a semicolon is missing"),
        ("a:=(1,2);\na:=(2,3);", "line 2: a is given a value twice"),
        ("M_a:=(1,2);\nGen:=[M_aa];", "line 2: .*did you mean M_a"),
        ("a:=(0,1);", "count from 1"),
        ("a:=(1,2)(2,3);", "move a: slot 2 appears twice"),
        ("a:=(1,2); ip:=[[1,2],[2,3]];", "sticker 2 in two groups"),
        ("a:=(1,999999999);", "too many stickers"),
        ("# nothing", "no generators"),
        ("a:=(1,2); G:=Group([]);", "no generators"),
        ("G:=Group((1,2));\nH:=Group((2,3));", "line 2: H has other generators"),
        ("G:=Group((1,2),b);", "G lists 'b', which is no move"),
        ("a:=(1,2); b:=(2,3); G:=Group(a*b);", "cannot read"),
        ("a:=(1,2); G:=Group(a(2,3));", "cannot read"),
    ],
)
def test_what_is_no_gap_data_is_refused(save, text, cause):
    with pytest.raises(InputError, match=rf"a\.gap.*{cause}"):
        load(save("a.gap", text))


def test_cayleypy_s_moves_are_exactly_those_listed(save):
    moves = INFO["generators"]
    lists = {"generators": list(moves.values()), "generator_names": list(moves)}
    for info in [INFO, INFO | lists]:
        puzzle = load(save("puzzle_info.json", json.dumps(info)))
        assert [move.name for move in puzzle.moves] == ["a", "-a", "b"]
        assert permsearch.census(puzzle, engine="python").counts == growth(range(4), moves.values())
        assert puzzle.play("a.b.-a.-b") == puzzle.play(["a", "b", "a'", "b"]) == (2, 0, 1, 3)
    one_way = load(
        save("b.json", '{"central_state": ["x", "y", "y"], "generators": {"a": [1, 2, 0]}}')
    )
    assert permsearch.solve(one_way, "y;y;x").moves == ("a", "a")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"central_state": [0, 1, 2]}, "generator a must have 3 items"),
        ({"central_state": [0, 1, 2, [3]]}, "list of labels"),
        ({"generators": {"a": [1, 2, 3, 4]}}, "no slot 4"),
        ({"generators": {"a": [1, 1, 2, 3]}}, "used twice"),
        ({"generators": {}}, "no generators"),
        ({"generators": [[1, 0, 2, 3]] * 2, "generator_names": ["a", "a"]}, "two generators"),
    ],
)
def test_a_bad_cayleypy_file_is_refused(save, change, cause):
    with pytest.raises(InputError, match=rf"a\.json: .*{cause}"):
        load(save("a.json", json.dumps(INFO | change)))


@pytest.mark.filterwarnings("error")
def test_every_row_of_the_santa_competition_is_a_question(shared):
    rows = 0
    for path in (shared / "data" / "santa").glob("*.json"):
        puzzle = load(path)
        for _, query in read_queries(path.with_suffix(".csv"), puzzle):
            assert puzzle.variant(goals=[query.goal]).state(query.start)
            rows += 1
    assert rows == 82


@pytest.fixture
def cayleypy():
    """The package folder of a checkout of cayleypy/cayleypy."""
    if "CAYLEYPY" not in os.environ:
        pytest.skip("CAYLEYPY does not name a checkout of cayleypy/cayleypy")
    return Path(os.environ["CAYLEYPY"]) / "cayleypy"


@pytest.mark.filterwarnings("error")
def test_every_gap_file_of_cayleypy_has_the_moves_that_sympy_reads(cayleypy):
    paths = list((cayleypy / "puzzles" / "gap_files").rglob("*.gap"))
    assert len(paths) >= 92
    for path in paths:
        puzzle, moves = load(path), re.findall(r"(?m)^(?:M_)+(\w+):=(.*);", path.read_text())
        assert list(puzzle.generators) == [name for name, _ in moves]
        for name, text in moves:
            cycles = [[int(n) - 1 for n in c.split(",")] for c in re.findall(r"[\d,]+", text)]
            sources = (~Permutation(cycles, size=len(puzzle.home))).array_form
            assert puzzle.play([name]) == tuple(puzzle.home[source] for source in sources)


def test_cayleypy_s_growth_series(cayleypy):
    rows = csv.reader((cayleypy / "data" / "puzzles_growth.csv").read_text().splitlines())
    series = {name: json.loads(counts) for name, counts in rows}
    series |= {"2x2x2": series["cube_222_qtm"], "3x3x3": series["cube_333_qtm"]}
    folder = cayleypy / "puzzles" / "gap_files" / "defaults"
    paths = [path for path in folder.glob("*.gap") if path.stem in series]
    assert len(paths) >= 11
    for path in paths:
        wanted = series[path.stem]
        depth = max(d for d in range(len(wanted)) if sum(wanted[: d + 1]) < 5_000_000)
        found = permsearch.census(load(path), limits=Limits(depth=depth))
        assert found.counts == wanted[: depth + 1], path.name


def test_a_label_that_is_only_a_separator_is_refused(tmp_path):
    path = tmp_path / "info.json"
    path.write_text(json.dumps({"central_state": ["ab", "/"], "generators": {"x": [1, 0]}}))
    with pytest.raises(InputError, match="whole numbers or single words"):
        load(str(path))
