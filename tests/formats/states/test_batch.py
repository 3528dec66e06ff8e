import json

import pytest

from permsearch import InputError, PermutationPuzzle, Query, load
from permsearch.formats.states.batch import read_queries
from permsearch.formats.states.single import read_state
from tests.formats.oracle import read
from tests.fuzz.targets import ByHand

GRID = PermutationPuzzle.from_cycles({"A": "(0 1)"}, "123456780")
ONE, TWO = "213456780", "087654321"
COLUMNS = ",".join(f"cell{number}" for number in range(9))


def answers(path, puzzle=GRID):
    """Each entry as compact text, or the line number of a bad one."""

    def compact(state):
        return puzzle.format(puzzle.state(state)).replace(" ", "")

    found = []
    for line, query in read_queries(path, puzzle):
        try:
            if isinstance(query, InputError):
                raise query
            pair = isinstance(query, Query)
            found.append((compact(query.start), compact(query.goal)) if pair else compact(query))
        except InputError:
            found.append(line)
    return found


@pytest.mark.parametrize(
    "text",
    [
        f"# two\r\n{ONE}  # first\r\n\r\n,,,\r\n{' '.join(TWO)}",
        "213\n456\n780\n087\n654\n321\n",
        "2 1 3\n# between\n4 5 6\n7 8 0\n\n0\t8\t7\n6;5;4\n3,2,1",
        "[[2, 1, 3],\n [4, 5, 6],\n [7, 8, 0]]\n(0, 8, 7, 6, 5, 4, 3, 2, 1)",
        json.dumps([list(map(int, ONE)), list(map(int, TWO))]),
        json.dumps([list(map(int, ONE)), list(map(int, TWO))], indent=1),
        json.dumps([ONE, TWO]),
        json.dumps([ONE, TWO], indent=1),
        json.dumps([{"id": 1, "state": ONE}, {"start": list(TWO)}], indent=1),
        f"State\n{ONE}\n{','.join(TWO)}",
        f'sep=;\nid;Start state;note\n1;{ONE};"a; # b"\n;;\n2;"087\n654\n321";\n',
        f"id;start;note, if any\n1;{ONE};a, b\n2;{TWO};",
        f'"a, b, c";state\n1;{ONE}\n2;{TWO}',
        f"id\tboard\n\t{ONE}\nid\tboard\n2\t{TWO}",
        f"{COLUMNS}\n{','.join(ONE)}\n{','.join(TWO)}",
        f"a,b,c,d,e,f,g,h,i\n{','.join(ONE)}\n{','.join(TWO)}",
        f"name,{COLUMNS},moves\nx,{','.join(ONE)},1\ny,{','.join(TWO)},30",
        f",0,1,2,3,4,5,6,7,8\n0,{','.join(ONE)}\n1,{','.join(TWO)}",
        f"{','.join(COLUMNS.split(',')[::-1])}\n{','.join(ONE[::-1])}\n{','.join(TWO[::-1])}",
        f"{COLUMNS}\n{'.0,'.join(ONE)}\n{'E+00,'.join(TWO)}",
        f"#,state\n#1,{ONE}\n# a, b\n#2,{TWO}",
        f"```text\n{ONE}\n{TWO}\n```",
        json.dumps([list(map(float, ONE)), list(map(float, TWO))]),
        f"scramble\nA\n{TWO}",
        f"A'\n{TWO}",
        f"note,state\n# first,{ONE}\n# only, words\n// second,{TWO}",
        f"state,note\n2.13456780E+08,a\n{TWO},b",
        f"n,stack\n9,{ONE}\n9,{TWO}",
        f'note,stack\n"a\nb",{ONE}\nc,{TWO}',
        f"note\uff0cstate\na\uff0c{ONE}\nb\uff0c{TWO}",
        f'{{"n": 9, "stack": "{ONE}"}}\n{{\u201cstate\u201d:\xa0\u201c{TWO}\u201d}}',
        f'1. {ONE}\n2,"{",".join(TWO)}"',
        "2\n\n213\n456\n780\n\n087\n654\n321",
        "3 3\n2 1 3\n4 5 6\n7 8 0\n3\n0 8 7\n6 5 4\n3 2 1",
        "ScrambleAlg a\nA\nScrambleState b\nPIECES\n0 8 7 6 5 4 3 2 1",
    ],
)
def test_forms_of_one_batch(save, text):
    assert answers(save("in.txt", text)) == [ONE, TWO]


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE} -> {TWO}\n{ONE}",
        f"{ONE}\u2192{TWO}\n{ONE}",
        f"goal,start\n{TWO},{ONE}\n,{ONE}",
        json.dumps({"start": ONE, "goal": TWO}) + json.dumps({"start": ONE}),
    ],
)
def test_goals_of_their_own(save, text):
    assert answers(save("in.txt", text)) == [(ONE, TWO), ONE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"nonsense\n{ONE}\n12345678\n1234567\n{TWO}\n123", [1, ONE, 3, 4, TWO, 6]),
        (f"My states, by me\n{ONE}\n{','.join(TWO)}", [1, ONE, TWO]),
        (f"My states, by me\nid,state\n1,{ONE}", [1, ONE]),
        (f"note,state\n# a,{'1' * 9}\nb,2.1345678E+08\nc,{ONE}", [2, 3, ONE]),
        (f"easy,{ONE}\nhard,{TWO}", [1, 2]),
        (f"9 {' '.join(ONE)}\n{TWO}", [1, TWO]),
        ("5\n213\n456\n780", [ONE, 1]),
        (f"n,a,b,c,d,e,f,g,h\n2,{','.join(ONE[1:])}", [2]),
        (f"#N/A\n{ONE}\n#DIV/0!", [1, ONE, 3]),
        (f"state\n#REF!\n{ONE}", [2, ONE]),
        (f"{ONE}\nstate\n{TWO}", [ONE, 2, TWO]),
        (f"{ONE} ->\n{ONE} -> {ONE} -> {ONE}\n{TWO}", [1, 2, TWO]),
        ("213\n45\n780\n087\n654\n321", [1, TWO]),
        ("213\n4566\n780\n087\n654\n321", [1, TWO]),
        ("213\n456\n\n087\n654\n321", [1, TWO]),
        (f"My states\nid,state\n1,{ONE}\n2,\n3,{','.join(TWO)}\n4,{TWO}", [1, ONE, 4, 5, TWO]),
        (f'id,state\n1,"{ONE}"x\n2,{TWO}\n3,"{ONE}', [2, TWO, 4]),
        (json.dumps([ONE, "12", TWO]), [ONE, 1, TWO]),
        (f'{{"state": "{ONE}"}}\nx\n{{"state": }}\n{{', [ONE, 2, 3, 4]),
        ("Scramble a\nPIECES\n1 2\nEnd\nstray\nScrambleAlg b\nA\nEnd", [3, 5, ONE]),
    ],
)
def test_a_bad_entry_is_reported_and_spoils_no_other(save, text, expected):
    assert answers(save("in.txt", text)) == expected


def test_a_scramble_that_looks_like_a_state_is_played(save):
    assert answers(save("in.csv", "scramble\n1 2 3"), load("burnt-pancake:3")) == ["-3-12"]


def test_a_hash_is_no_comment_where_it_is_a_label(save):
    puzzle = PermutationPuzzle.from_cycles({"A": "(0 1)"}, "a#b")
    assert answers(save("in.txt", "# a b\nb # a"), puzzle) == ["#ab", "b#a"]


def test_a_puzzle_written_by_hand(save):
    text = "# c\n1 0\n0\n1\nx\n\n0 1 -> 1 0"
    assert answers(save("in.txt", text), ByHand()) == ["10", "01", 5, ("01", "10")]


@pytest.mark.parametrize("command", ["QTM", "MaxDepth 3", "Slack 1", "MoveLimits"])
def test_a_setting_that_is_not_met_stops_a_scramble_file(save, examples, command):
    path = save("in.scr", f"HTM\n{command}\nScrambleAlg s\nA\nEnd")
    with pytest.raises(InputError, match=rf"in\.scr, line 2: .*{command.split()[0]}"):
        answers(path, read(examples / "wheels.tws"))


def test_entries_stream(save, monkeypatch):
    def lines():
        yield f"{ONE}\n"
        raise AssertionError("read too far")

    monkeypatch.setattr("sys.stdin", lines())
    assert next(read_queries("-", GRID)) == (1, ONE)


def test_a_state_in_an_argument_or_a_file(save):
    block = "Scramble s\nPIECES\n3 2 4 5 6 7 8 9 1\nEnd"
    for given in [block, save("s.scr", block), save("s.txt", "213\n456\n780"), "# c\n" + ONE]:
        assert GRID.state(read_state(GRID, str(given))) == GRID.parse(ONE)
    for name, text, cause in [("a.txt", "", "no state"), ("b.txt", f"{ONE}\n{TWO}", "only one")]:
        with pytest.raises(InputError, match=cause):
            read_state(GRID, str(save(name, text)))
    with pytest.raises(InputError, match=r"cannot read none\.scr"):
        read_state(GRID, "none.scr")


def test_a_code_page_is_refused_only_in_a_cell_that_is_used(save):
    assert answers(save("in.csv", f"Gr\xf6\xdfe;state\ncaf\xe9 \u201c;{ONE}", "cp1252")) == [ONE]
    puzzle = PermutationPuzzle.from_cycles({"\u0436": "(0 1)"}, "\u0430 \u0431")
    for text in ["\u0431 \u0430", "state\n\u0431\u0430", "scramble\n\u0436"]:
        ((_, query),) = read_queries(save("in.csv", text, "cp1251"), puzzle)
        with pytest.raises(InputError, match="not UTF-8"):
            raise query if isinstance(query, InputError) else puzzle.state(query)


@pytest.mark.parametrize(("off", "on"), [("0", "1"), ("off", "on")])
def test_variables_are_read_as_labels_are(save, off, on):
    puzzle = PermutationPuzzle.from_rules({"a": "(0:1)(1:1)(2:1)"}, [off] * 4, values=[off, on])
    row = ",".join([on, on, on, off])
    for text in [f"{on} {on}\n{on} {off}", row, f"c1,c2,c3,c4\n{row}", "ScrambleAlg s\na\nEnd"]:
        starts = [puzzle.state(query) for _, query in read_queries(save("in.txt", text), puzzle)]
        assert starts == [puzzle.play("a")]
    for text in ["Scramble s\nV0\n1\n1\nEnd", '{"V0": {"pieces": [0], "orientation": [1]}}']:
        ((_, error),) = read_queries(save("in.txt", text), puzzle)
        assert "has variables" in str(error)
