"""Whatever a file says is honoured, refused or reported."""

import csv
import json

import networkx
import pytest

import permsearch
from permsearch import PermutationPuzzle, load
from permsearch.formats.input import InputWarning
from permsearch.formats.states.batch import read_queries
from permsearch.formats.states.single import read_state
from permsearch.model.bounds import MAX_SEQUENCE

pytestmark = pytest.mark.filterwarnings("error::permsearch.formats.input.InputWarning")

RINGS = PermutationPuzzle.from_permutations(
    {"l": [1, 2, 0, 3, 4], "r": [3, 1, 2, 4, 0]}, "A B B C C", metric="quarter"
)
PAIR = "Set P 4 1\nSolved\nP\n1 2 3 4\nEnd\nMove a\nP\n2 3 4 1\nEnd\nMove b\nP\n2 1 3 4\nEnd\n"
PATTERN = {"P": {"pieces": [1, 0, 2], "orientation": [0, 0, 0]}}


def triangle(third="av", **more):
    moves = {"a": [1, 0, 2], "b": [0, 2, 1], third: [1, 2, 0]}
    return {
        "orbits": [{"orbitName": "P", "numPieces": 3, "numOrientations": 1}],
        "defaultPattern": {"P": {"pieces": [0, 1, 2]}},
        "moves": {name: {"P": {"permutation": order}} for name, order in moves.items()},
        **more,
    }


def solved(puzzle, path):
    queries = [query for _, query in read_queries(path, puzzle)]
    return list(permsearch.solve_many(puzzle, queries, engine="python"))


def lengths(puzzle, path):
    return [result.length for result in solved(puzzle, path)]


@pytest.mark.parametrize("goal", ["solution_state", "Solved state", "centralState"])
def test_the_goal_column_of_the_santa_competition(save, goal):
    rows = [[0, "C;B;B;C;A", "C;B;B;C;A"], [1, "B;A;C;B;C", "A;B;B;C;C"]]
    titles = ["id", goal, "initial_state"]
    table = "\n".join(",".join(map(str, row)) for row in [titles, *rows])
    objects = json.dumps([dict(zip(titles, row, strict=True)) for row in rows])
    assert lengths(RINGS, save("a.csv", table)) == lengths(RINGS, save("a.json", objects)) == [0, 3]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("start,wanted\nABBCC,\nABBCC,CBBCA\nABBCC,BBCCA", "wanted"),
        ("start,wanted\nABBCC,A ? ? ? ?", "wanted"),
        ("start,goal,other\nxxxyy,xxxyy,yxxxy", "other"),
        ("state,state\nABBCC,CBBCA", r"state \(2\)"),
        ("state,goal,target\nABBCC,ABBCC,CBBCA", "target"),
        ("state,v,w,x,y,z\nABBCC,C,B,B,C,A", "v"),
        ("state,scramble\nABBCC,l r", "scramble"),
        ("state,Max depth\nABBCC,3", "Max depth"),
        ('{"state": "ABBCC", "wanted": ["C", "B", "B", "C", "A"]}', "wanted"),
        ('{"state": "ABBCC", "wanted": {"PIECES": {"pieces": [2, 1, 1, 2, 0]}}}', "wanted"),
        ('{"state": "ABBCC", "metric": "powers"}', "metric"),
    ],
)
def test_an_unused_field_that_could_matter_gets_one_notice(save, text, title):
    with pytest.warns(InputWarning, match=f"'{title}' .*not used") as notices:
        assert set(lengths(RINGS, save("a.txt", text))) == {0}
    assert len(notices) == 1


def test_wildcards_are_slots_that_may_stay_wrong(save):
    rows = [f"A;B;B;C;C,C;B;B;C;A,{wildcards}" for wildcards in ("2", "2.0", "0", "", "two")]
    path = save("a.csv", "\n".join(["solution_state,initial_state,num_wildcards", *rows[:4]]))
    assert lengths(RINGS, path) == [0, 0, 1, 1]
    assert lengths(RINGS, save("a.json", '{"state": "CBBCA", "wildcards": 2}')) == [0]
    ((_, bad),) = read_queries(save("b.csv", f"goal,start,wildcards\n{rows[4]}"), RINGS)
    assert "whole number, not 'two'" in str(bad)


def test_an_open_place_in_a_goal_keeps_its_twist(save):
    text = "Set P 2 2\nSolved\nEnd\nMove a\nP\n2 1\nEnd\nMove f\nP\n1 2\n1 0\nEnd"
    puzzle = load(save("a.tws", text))
    for twists, length in [("0 0", 1), ("? ?", 0)]:
        goal = f"Scramble any\nP\n? ?\n{twists}\nEnd"
        assert permsearch.solve(puzzle, puzzle.play("f"), goal=goal).length == length


def test_notes_and_earlier_results_get_none(save):
    text = "id,state,note,solution,length,solved\n12345,CBBCA,hello,r,1,TRUE"
    assert lengths(RINGS, save("a.csv", text)) == [1]


@pytest.mark.parametrize(
    "first", ["a // the first half", "a// the end", "a # one", "a #REF!", "a // End"]
)
def test_a_comment_ends_with_its_line(save, first):
    puzzle, entry = load(save("a.tws", PAIR)), f"ScrambleAlg two_lines\n{first}\na\nEnd\n"
    assert [result.moves for result in solved(puzzle, save("a.scr", entry))] == [("a2",)]
    assert puzzle.parse(entry) == puzzle.play("a a")
    for other in [f'scramble\n"{first}\na"', json.dumps({"scramble": [first, "a"]})]:
        assert [result.moves for result in solved(puzzle, save("a.txt", other))] == [("a2",)]


@pytest.mark.parametrize(
    "entry", ["ScrambleAlg a\nEnd", "ScrambleAlg a b c\nEnd", "Scramble 2 1 3 4\nEnd"]
)
def test_a_scramble_that_was_taken_for_a_name_is_reported(save, entry):
    with pytest.warns(InputWarning, match="is empty, since .* is its name"):
        assert lengths(load(save("a.tws", PAIR)), save("a.scr", entry)) == [0]


@pytest.mark.parametrize("name", ["[a,b]", "a,b", "[[a,b],a]", "b;c"])
def test_a_name_keeps_its_commas(save, name):
    puzzle = load(save("a.tws", PAIR.replace("Move b", f"Move {name},,").replace("P", "P,Q")))
    assert permsearch.census(puzzle, engine="python").counts == [1, 4, 6, 10, 3]
    path = save("a.scr", f"ScrambleAlg s\na, {name}' a\nEnd\nScramble t\nP,Q\n2,1,3,4\nEnd")
    plain = load(save("b.tws", PAIR))
    starts = [puzzle.state(query) for _, query in read_queries(path, puzzle)]
    assert starts == [plain.play("a b a"), plain.play("b")]
    assert list(puzzle.variant(moves=f"{name},a").generators) == [name, "a"]


@pytest.mark.parametrize(("third", "length"), [("av", 2), ("Fv", 2), ("Fv2", 2), ("rev", 1)])
def test_rotations_are_named_as_in_cubing_js(save, third, length):
    puzzle = load(save("a.json", json.dumps(triangle(third))))
    assert permsearch.solve(puzzle, puzzle.play("a b")).length == length


def test_twsearch_has_no_rotations_in_lower_case(save):
    assert list(load(save("a.tws", PAIR.replace("Move b", "Move av"))).generators) == ["a", "av"]


def test_a_cell_holds_the_longest_sequence(save):
    puzzle = load(save("a.tws", PAIR))
    assert lengths(puzzle, save("a.csv", "id,scramble\n1," + "b " * (MAX_SEQUENCE - 1) + "a")) == [
        2
    ]


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (triangle(metric="quarter"), "'metric' is not used"),
        (triangle(derivedMoves={"a": "b"}), "also among the moves are not used: a"),
        (triangle(orbits=[triangle()["orbits"][0] | {"ignore": True}]), "'ignore' is not used"),
        (triangle(moves={"a": {"P": {"permutation": [1, 0, 2]}, "Q": {}}}), "not used: Q"),
        ({"central_state": [0, 1], "generators": {"a": [1, 0]}, "goal": [1, 0]}, "'goal' is not"),
    ],
)
def test_unused_parts_of_a_json_definition(save, definition, said):
    with pytest.warns(InputWarning, match=said):
        load(save("a.json", json.dumps(definition)))


def test_a_key_that_has_strayed_among_the_colours(save):
    text = (
        'goal = "ab"\nmoves.A = "(0 1)"\n[drawing]\ngrid = [1, 2]\n[drawing.colours]\nhome = "ba"'
    )
    with pytest.warns(InputWarning, match="not used for home"):
        load(save("a.toml", text))


@pytest.mark.parametrize("more", [{}, {"experimentalPuzzleName": "t"}, {"kpuzzle": triangle()}])
def test_a_pattern_as_cubing_js_saves_it(save, more):
    puzzle, text = (
        load(save("a.json", json.dumps(triangle()))),
        json.dumps({**more, "patternData": PATTERN}),
    )
    for given in [text, str(save("p.json", text))]:
        assert puzzle.state(read_state(puzzle, given)) == puzzle.play("a")
    assert lengths(puzzle, save("b.json", f'[{text}, {{"state": {text}}}]')) == [1, 1]


def test_a_comparison_s_csv_is_safe_in_a_spreadsheet_and_reads_back(save):
    puzzle = load("burnt-pancake:3")
    text = permsearch.compare(puzzle, ["-2 -1 3"], strategies=["bfs"], engine="python").csv()
    (row,) = csv.DictReader(text.splitlines())
    assert row["state"] == "'-2 -1 3"
    assert [result.start for result in solved(puzzle, save("a.csv", text))] == [
        puzzle.parse("-2 -1 3")
    ]


def test_an_edge_list_with_a_hash_reads_back(tmp_path):
    puzzle = PermutationPuzzle.from_cycles({"#1": "(0 1)", "B": "(1 2)"}, "# a b")
    notices = []
    assert permsearch.write_edges(puzzle, tmp_path / "edges", progress=notices.append) == 12
    graph = networkx.read_edgelist(
        tmp_path / "edges", delimiter="\t", data=[("move", str)], create_using=networkx.DiGraph
    )
    assert (len(graph), graph.size()) == (6, 12)
    for start, end, move in graph.edges(data="move"):
        assert puzzle.play(move, start) == puzzle.parse(end)
    assert any("full-width" in notice.message for notice in notices)


def test_a_state_file_needs_no_suffix(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mine", "ABBCC"):
        save(name, "C B B C A\n")
    assert RINGS.state(read_state(RINGS, "mine")) == RINGS.parse("CBBCA")
    assert RINGS.state(read_state(RINGS, "./ABBCC")) == RINGS.parse("CBBCA")
    assert RINGS.state(read_state(RINGS, "ABBCC")) == RINGS.home
    with pytest.raises(permsearch.InputError, match=r"there is no file \./yours"):
        read_state(RINGS, "./yours")
    assert read_state(load("peg-solitaire:3"), "./oo/ooo") == "./oo/ooo"


def test_a_generated_name_gives_way_to_the_file_s(save):
    assert load(save("pair.tws", "Name PuzzleGeometryPuzzle\n" + PAIR)).name == "pair"
    assert load(save("pair.tws", "Name Mine\n" + PAIR)).name == "Mine"
    assert load(save("t.kpuzzle.json", json.dumps(triangle(name="PG3D #0")))).name == "t"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"state": null, "wildcards": 1}', "no 'state' or 'scramble'"),
        ('{"PIECE": {"pieces": [0, 1, 1, 2, 2]}}', "did you mean PIECES"),
        ("id,initial_state,note\n1,,total", "'initial_state' is empty"),
    ],
)
def test_an_entry_without_a_start_says_so(save, text, cause):
    ((_, error),) = read_queries(save("a.txt", text), RINGS)
    assert cause in str(error)


def test_a_comparison_s_csv_keeps_each_query_s_goal_and_wildcards(save):
    queries = [permsearch.Query("CBBCA", wrong=2), "CBBCA", permsearch.Query("ABBCC", "BACBC")]
    text = permsearch.compare(RINGS, queries, strategies=["bfs"], engine="python").csv()
    assert lengths(RINGS, save("a.csv", text)) == [0, 1, 3]


def test_a_second_name_does_not_hide_the_first(save):
    puzzle = load(save("pair.tws", f"Name First\nName Second\n{PAIR}"))
    assert puzzle.name == "Second"
    assert "First" in puzzle.description
