import sys

import pytest

import permsearch
from permsearch.cli import main

FIELDS = {
    *("status", "length", "moves", "optimal", "lower_bound", "reason", "strategy"),
    *("expanded", "generated", "seconds"),
}


@pytest.mark.parametrize("strategy", ["auto", "bfs", "bidirectional", "table"])
def test_a_solution_replays(cli, strategy):
    done = cli("solve", "diamond", "1324506", "--strategy", strategy, "--json")
    (record,) = done.records
    assert (done.status, record["length"], record["optimal"]) == (0, 10, True)
    assert record.keys() >= FIELDS
    played = cli("apply", "diamond", " ".join(record["moves"]), "--from", "1324506", "--json")
    assert played.records == [{"state": "0 1 2 3 4 5 6", "solved": True}]


@pytest.mark.parametrize(
    ("arguments", "length"),
    [
        (["diamond", "0123456"], 0),
        (["diamond", *"1324506"], 10),
        (["diamond", "--scramble", ""], 0),
        (["diamond", "0123456", "--goal", "1324506"], 10),
        (["diamond", "0123456", "--goal", "1324506", "--goal", "2103456"], 1),
        (["corner-rotation:clockwise=true", "152463789", "--goal", "123456789"], 3),
        (["corner-rotation:2x2", "--scramble", "A2", "--metric", "powers"], 1),
        (["corner-rotation:2x3", "--scramble", "A B", "--move", "C=A B"], 1),
        (["corner-rotation:2x3", "--scramble", "B B", "--moves", "B"], 2),
        (["burnt-pancake:3", "-2 -1 3"], 1),
        (["burnt-pancake:3", "-2,-1,3"], 1),
        (["burnt-pancake:3", "-2", "-1", "3"], 1),
        (["burnt-pancake:3", "--", "-2 -1 3"], 1),
        (["burnt-pancake:3", "1 2 3", "--goal", "-1 2 3"], 1),
    ],
)
def test_ways_to_ask(cli, arguments, length):
    done = cli("solve", "--print", "length", *arguments)
    assert (done.status, done.out) == (0, f"{length}\n")


@pytest.mark.parametrize(
    ("arguments", "status", "word"),
    [
        (["2410653"], 3, "unsolvable"),
        (["2410653", "--all"], 3, "unsolvable"),
        (["1324506", "--max-depth", "9"], 4, "limit"),
        (["1324506", "--max-depth", "9", "--all"], 4, "limit"),
    ],
)
def test_no_solution(cli, arguments, status, word):
    done = cli("solve", "diamond", *arguments)
    assert done.status == status
    assert done.out.startswith(f"{word}: ")
    bare = cli("solve", "diamond", *arguments, "--print", "moves")
    assert (bare.status, bare.lines) == (status, [word])
    assert done.out in bare.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1124506"], "label 1 is repeated"),
        (["1324509"], "unknown label '9'"),
        ([], "give a START"),
        (["0123456", "--scramble", "2"], "START cannot be combined with --scramble"),
        (["0123456", "--json", "--print", "moves"], "--print cannot be combined with --json"),
        (["0123456", "--first", "--all"], "--first cannot be combined"),
        (["0123456", "--scheduler", "local"], "needs --file"),
        (["0123456", "--strategy", "bsf"], "did you mean bfs"),
        (["0123456", "--jsno"], "--json"),
        (["0123456", "--memory", "lots"], "not a size"),
        (["0123456", "--max-depth", "-1"], "at least 0"),
        (["0123456", "--timeout", "nan"], "at least 0"),
        (["0123456", "--move", "X"], "NAME=SEQUENCE"),
        (["0123456", "--moves", ","], "names no move"),
        (["0123456", "--html", "no/such/page.html"], "no folder"),
        (["--scramble", "1"], "not legal"),
        (["--file", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input(cli, arguments, message):
    done = cli("solve", "diamond", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_listing_solutions(cli):
    def listed(*options):
        command = ["solve", "corner-rotation:2x2", "--scramble", "A2", "--print", "moves"]
        return cli(*command, *options).lines

    assert listed("--all") == listed("--count", 10**30) == ["A A", "A' A'"]
    assert listed("--first") == listed("--count", 1) == ["A A"]
    longer = cli("solve", "corner-rotation:2x2", "3142", "--slack", 2, "--print", "moves")
    assert longer.lines == ["A'", "A A A"]


def test_show_draws_each_step(cli):
    done = cli("solve", "corner-rotation:2x2", "4321", "--first", "--show")
    _, *steps = done.out.strip().split("\n\n")
    boards = ["".join(filter(str.isdigit, step.partition("\n")[2])) for step in steps]
    assert boards == ["4321", "2413", "1234"]


def test_html(cli, tmp_path):
    pytest.importorskip("jinja2")
    assert cli("solve", "diamond", "1324506", "--html", tmp_path / "page.html").status == 0
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_batch_keeps_its_order_and_goes_past_bad_lines(cli):
    text = "9324506\n1324506\n\n# note\n2410653\n1124506\n0123456 -> 1324506\n0123456 -> 12\n"
    done = cli("solve", "diamond", "--file", "-", "--json", stdin=text)
    assert done.status == 2
    assert [(each["line"], each["status"], each["length"]) for each in done.records] == [
        (1, "invalid", None),
        (2, "solved", 10),
        (5, "unsolvable", None),
        (6, "invalid", None),
        (7, "solved", 10),
        (8, "invalid", None),
    ]
    assert "standard input, line 6: label 1 is repeated" in done.err


@pytest.mark.parametrize(
    ("text", "status"), [("", 0), ("0123456", 0), ("2410653", 3), ("2410653\n1324506", 4)]
)
def test_the_status_of_a_batch(cli, text, status):
    assert cli("solve", "diamond", "--file", "-", "--max-depth", 3, stdin=text).status == status


def test_an_empty_batch_says_so(cli):
    assert cli("solve", "diamond", "--file", "-", stdin="# none\n") == (
        0,
        "",
        "standard input holds no state\n",
    )


@pytest.mark.parametrize("command", [["solve"], ["compare", "--strategy", "bfs"]])
def test_a_bad_line_is_located_whatever_the_file_is_called(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "label").write_text("1124506\n")
    assert "label, line 1: label 1 is repeated" in cli(*command, "diamond", "--file", "label").err


def test_show_draws_a_query_whose_own_goal_merges_labels(cli):
    done = cli("solve", "corner-rotation:2x2", "--file", "-", "--show", stdin="3142 -> aabb")
    _, *steps = done.out.strip().split("\n\n")
    boards = ["".join(filter(str.isalpha, step.partition("\n")[2])) for step in steps]
    assert (done.status, boards) == (0, ["baba", "aabb"])


def test_a_batch_can_list_solutions(cli):
    done = cli("solve", "corner-rotation:2x2", "--file", "-", "--all", "--json", stdin="4321\n1234")
    assert [(each["line"], each["length"]) for each in done.records] == [(1, 2), (1, 2), (2, 0)]


def test_the_command_and_the_library_agree(cli):
    expected = permsearch.solve(permsearch.load("magic-sheet"), "26845731", first=True)
    done = cli("solve", "magic-sheet", "26845731", "--first", "--print", "moves")
    assert tuple(done.out.split()) == expected.moves


def test_each_line_is_answered_before_the_next_is_read(capsys, monkeypatch):
    def lines():
        for line in range(1, 50):
            yield "0123456\n" if line % 7 != 1 else "1123456\n"
            assert capsys.readouterr().out == ("0\n" if line % 7 != 1 else "invalid\n")

    monkeypatch.setattr(sys, "stdin", lines())
    assert main(["solve", "diamond", "--file", "-", "--print", "length"]) == 2


def test_a_batch_on_a_local_cluster_keeps_its_order(cli):
    pytest.importorskip("distributed")
    text = "1324506\n1124506\n0123456 ->\n2410653\n0123456\n"
    arguments = ["--file", "-", "--print", "length", "--scheduler", "local"]
    done = cli("solve", "diamond", *arguments, stdin=text)
    assert (done.status, done.lines) == (2, ["10", "invalid", "invalid", "unsolvable", "0"])
