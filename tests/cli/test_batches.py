"""Batches as people have them, rows that choose their puzzle, and answers that keep their rows."""

import csv
import json
import random
from pathlib import Path

import pytest

import permsearch
from permsearch import solve_file

CASES = Path(__file__).parent / "cases"
TURNS = {"a": [1, 2, 3, 0], "-a": [3, 0, 1, 2], "b": [1, 0, 2, 3]}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def rows_of(path):
    with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("puzzle", "file", "lengths"),
    [
        ("lrx:6", "sizes.csv", "invalid 10"),
        ("lrx:{n}", "sizes.csv", "5 10"),
        ("pancake:6", "stacks.csv", "5 4 6"),
        ("sliding:3x3", "sized-board.txt", "17"),
        ("sliding:3x3", "numbered.txt", "9 14 19"),
        ("cube3", "bare-scrambles.txt", "4 5"),
        ("cube3", "headed.scr", "2"),
    ],
)
def test_files_as_people_have_them(cli, puzzle, file, lengths):
    done = cli("solve", puzzle, "--file", CASES / file, "--print", "length", "--engine", "python")
    assert (done.status, done.lines) == (2 * ("invalid" in lengths), lengths.split())
    assert "expected 6 labels" in done.err or not done.status


@pytest.mark.parametrize(
    ("file", "states"),
    [
        ("curly-quotes.csv", "1324506 2134506 1234560 2134506"),
        ("wide-comma.csv", "1324506 2134506"),
        ("curly-quotes.jsonl", "1324506"),
        ("shift-jis.csv", "1324506 2134506 1234560"),
    ],
)
def test_notes_change_no_answer(cli, file, states):
    plain = cli("solve", "diamond", "--file", "-", stdin=states.replace(" ", "\n"))
    assert cli("solve", "diamond", "--file", CASES / file) == plain
    assert len(plain.lines) == len(states.split())


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_mistyped_stickers_are_not_taken_for_moves(cli, gap):
    faces = [face * 9 for face in "UUFDLB"]
    for text in ("".join(faces), gap.join(" ".join(face) for face in faces)):
        done = cli("solve", "cube3", "--file", "-", "--print", "length", stdin=text)
        assert set(done.lines) == {"invalid"}


@pytest.mark.parametrize("form", [",", ";", "\t", "jsonl", "json"])
def test_any_text_in_unused_columns(form):
    """Each state is a rotation, so its distance is known without a search."""
    draw, ring = random.Random(form), "ABCDEFG"
    puzzle = permsearch.PermutationPuzzle.from_cycles(
        {"r": "(0 1 2 3 4 5 6)"}, ring, metric="quarter"
    )
    awkward = [*",;\t\n\"'#{}[]\\ \0\x1a\u201c\u201d\uff0c\uff02\u2028\ufeff", "# ", "//", "->"]
    awkward += ["```", "\r\n", "\n\n", "start", "sep=;", "Scramble a"]

    def note():
        anything = chr(draw.choice([draw.randrange(32, 0xD800), draw.randrange(0xE000, 0x110000)]))
        return "".join(draw.choices([*awkward, anything, anything], k=draw.randrange(5)))

    for _ in range(60):
        start = draw.choice(["start", "initial_state", "stack"])
        titles = draw.sample(["id", start, "note", "remark"], 4)
        turns = draw.choices(range(7), k=draw.randrange(1, 6))
        rows = [
            {title: note() for title in titles} | {"id": f"r{n}", start: ring[t:] + ring[:t]}
            for n, t in enumerate(turns)
        ]
        with open("batch", "w", encoding="utf-8", newline="") as file:
            if form == "json":
                json.dump(rows, file, indent=draw.choice([None, 1]), ensure_ascii=False)
            elif form == "jsonl":
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            else:
                quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
                writer = csv.DictWriter(file, titles, delimiter=form, quoting=quoting)
                writer.writeheader()
                writer.writerows(rows)
        found = solve_file(puzzle, "batch", csv="out.csv", strategy="bfs", engine="python")
        expected = [(f"r{n}", min(t, 7 - t)) for n, t in enumerate(turns)]
        assert [(each.id, each.result.length) for each in found] == expected, rows
        assert [(row["id"], int(row["length"])) for row in rows_of("out.csv")] == expected


def test_several_columns_of_states_need_a_choice(cli):
    def solve(*options):
        text = "before,after,alg\n1324506,0123456,\n"
        return cli("solve", "diamond", "--file", "-", "--print", "length", *options, stdin=text)

    assert solve().status == 2 and "'before' and 'after' each hold a state" in solve().err
    assert "no header that names 'later'" in solve("--column", "later").err
    with pytest.warns(UserWarning, match="holds a state, but is not used"):
        Path("in.csv").write_text("before,after\n1324506,0123456\n")
        for column, length in [("before", 10), ("After", 0)]:
            (answer,) = solve_file("diamond", "in.csv", column=column)
            assert answer.result.length == length
    text = "case,alg\nsexy,R U R' U'"
    done = cli("solve", "cube2", "--file", "-", "--column", "alg", stdin=text)
    assert done.out.startswith("sexy: 4 moves")


def test_an_answer_keeps_its_id_and_name(cli):
    def solve(*options, text="id,name,state\n7,half,4321\n8,,1134\n"):
        return cli("solve", "corner-rotation:2x2", "--file", "-", *options, stdin=text)

    assert [line.partition(":")[0] for line in solve("--all").lines] == ["7 half", "7 half", "8"]
    named = [(each["id"], each.get("name")) for each in solve("--json").records]
    assert named == [("7", "half"), ("8", None)]
    assert solve("--print", "length").lines == ["2", "invalid"]
    assert solve("--json", text='{"id": 0, "state": "1234"}').records[0]["id"] == 0
    assert solve(text="ScrambleAlg my case\nA\nEnd").out.startswith("my case: 1 move")


def test_csv_keeps_every_cell_as_text(cli):
    text = b"id,start,moves,note\n-1,1324506,old,=1+1\n2,2410653,,\x93\xfa\n3,12,,@x\n"
    assert cli("solve", "diamond", "--file", "-", "--csv", "out.csv", stdin=text).status == 2
    first, second, third = rows_of("out.csv")
    assert list(first)[:5] == ["id", "start", "input_moves", "note", "status"]
    assert (first["id"], first["input_moves"], first["note"]) == ("-1", "old", "'=1+1")
    diamond = permsearch.load("diamond")
    assert diamond.is_goal(diamond.play(first["moves"], first["start"]))
    assert [(row["status"], row["moves"]) for row in (second, third)] == [
        ("unsolvable", ""),
        ("invalid", ""),
    ]
    assert b"\x93\xfa" in Path("out.csv").read_bytes()


def test_csv_gains_the_keys_of_later_objects_and_never_replaces_the_batch(cli):
    Path("in.json").write_text(text := '{"state": "0123456"} {"state": "0123456", "tags": [1]}')
    cli("solve", "diamond", "--file", "in.json", "--csv", "out.csv")
    assert [(row["tags"], row["length"]) for row in rows_of("out.csv")] == [("", "0"), ("[1]", "0")]
    assert cli("solve", "diamond", "--file", "in.json", "--csv", "./in.json").status == 2
    assert cli("solve", "diamond", "--file", "absent", "--csv", "in.json").status == 2
    assert Path("in.json").read_text() == text


def test_a_submission_in_one_command(cli):
    Path("santa").mkdir()
    Path("santa/four.json").write_text(
        json.dumps({"central_state": [*"ABCD"], "generators": TURNS})
    )
    Path("santa/five.toml").write_text('goal = "ABCDE"\nmetric = "powers"\nmoves.a = "(0 1 2 3 4)"')
    text = "id,type,initial_state\n0,four.json,C;D;B;A\n1,five.toml,D;E;A;B;C\n2,four.json,B;C;D;A"
    text += "\n3,five.toml,B;A;C;D;E"
    done = cli("solve", "santa/{type}", "--file", "-", "--submission", "out.csv", stdin=text)
    header, first, *rest = Path("out.csv").read_text().splitlines()
    assert (done.status, header, rest) == (3, "id,moves", ["1,-a.-a", "2,-a", "3,"])
    state = "CDBA"
    for move in first.removeprefix("0,").split("."):
        state = "".join(state[source] for source in TURNS[move])
    assert state == "ABCD"


@pytest.mark.parametrize(
    ("spec", "cell"),
    [
        ("in/{p}", "../out.toml"),
        ("in/{p}.toml", "sub/../../out"),
        ("{p}", "FOLDER/out.toml"),
        ("in/{p}", "code.py"),
        ("in/{p}", "code.py:f.toml"),
        ("in/{p}.py", "code"),
        ("in/code.py:{p}", "f"),
        ("{p}", "lrx"),
        ("{p}:3", "lrx"),
        ("lrx:{p}", "3,first=0"),
        ("lrx:{p}", "n=3"),
        ("lrx:{p}", ""),
    ],
)
def test_a_cell_chooses_no_code_and_stays_in_its_folder(cli, tmp_path, spec, cell):
    Path("in/sub").mkdir(parents=True)
    Path("out.toml").write_text('goal = "012"\nmoves.a = "(0 1)"')
    Path("in/code.py").write_text("open('ran', 'w').close()")
    text = json.dumps({"p": cell.replace("FOLDER", str(tmp_path)), "state": "0 1 2"})
    done = cli("solve", spec, "--file", "-", stdin=text)
    assert done.status == 2 and ("must hold" in done.err or "a cell" in done.err)
    assert not Path("ran").exists()


def test_a_row_that_chooses_badly_spoils_no_other(cli):
    text = "N,stack\n3,0 1 2\nthree,0 1 2\n4.0,1 0 2 3\n3,1 0 2\n"
    done = cli("solve", "pancake:{n}", "--file", "-", "--print", "length", stdin=text)
    assert done.lines == ["0", "invalid", "1", "1"] and "line 3" in done.err
