import sys
from math import factorial
from pathlib import Path

import pytest

from permsearch.cli.app import app
from permsearch.permutation.solvability.analysis import Analysis

# Diamond Puzzle, POJ 3221: computed with two independent programs.
DIAMOND = [1, 3, 6, 6, 12, 18, 33, 36, 72, 90, 168, 186, 329, 321, 452, 297, 293, 108, 69, 15, 5]


@pytest.mark.parametrize("command", app.list_commands(None))
def test_every_command_has_help(cli, command):
    done = cli(command, "--help")
    assert done.status == 0
    assert done.out.startswith(f"Usage: permsearch {command}")


def test_a_misspelt_command(cli):
    done = cli("slove")
    assert done.status == 2
    assert "did you mean solve?" in done.err


def test_list(cli):
    (listing,) = cli("list", "--json").records
    assert listing.pop("failures") == []
    assert {"diamond", "bfs", ".toml"} <= {e["name"] for kind in listing.values() for e in kind}
    assert all(entry["summary"] for kind in listing.values() for entry in kind)
    assert "corner-rotation:size=3x3,clockwise=false" in cli("list").out


def test_info(cli):
    (facts,) = cli("info", "corner-rotation", "--json").records
    assert (facts["states"], len(facts["goals"]), len(facts["moves"])) == ("362880", 8, 8)
    assert "43252003274489856000" in cli("info", "cube3").out
    assert "0 ? ? ? ? ? ?" in cli("info", "diamond", "--goal", "0??????").out


def test_info_counts_a_large_group_only_when_asked(cli, monkeypatch):
    monkeypatch.setattr(Analysis, "quick", False, raising=False)
    assert cli("info", "diamond", "--json").records[0]["states"] is None
    assert "--count" in cli("info", "diamond").out
    assert cli("info", "diamond", "--json", "--count").records[0]["states"] == "2520"


def test_info_leaves_out_the_order_of_a_huge_group_behind_a_guard(cli, tmp_path):
    ring = " ".join(map(str, range(3001)))
    path = tmp_path / "ring.toml"
    path.write_text(f'goal = "{ring}"\nmetric = "one-way"\n[moves]\nR = "({ring}) if 0=0"\n')
    done = cli("info", path, "--json")
    assert (done.status, done.records[0]["group_order"]) == (0, None)
    assert cli("info", "diamond", "--json").records[0]["group_order"] == "5040"


def test_info_stops_counting_at_the_time_limit(cli, tmp_path):
    """The group of two rings that always turn alike takes long to work out."""
    first, second = (" ".join(map(str, range(start, start + 300))) for start in (0, 300))
    moves = f'L = "({first})({second})"\nX = "(0 1)(300 301)"'
    path = tmp_path / "rings.toml"
    path.write_text(f'goal = "{first} {second}"\nmetric = "quarter"\n[moves]\n{moves}\n')
    done = cli("info", path, "--count", "--timeout", "0.01")
    assert done.status == 4 and "time limit of 0.01 s" in done.err


def test_info_falls_back_on_a_census(cli, monkeypatch):
    monkeypatch.setattr(Analysis, "count", lambda _: None)
    assert cli("info", "diamond", "--json").records[0]["states"] is None
    assert cli("info", "diamond", "--json", "--count").records[0]["states"] == "2520"


def test_census_stores_nothing(cli, cache):
    (found,) = cli("census", "diamond", "--json").records
    assert (found["counts"], found["total"], found["complete"]) == (DIAMOND, 2520, True)
    assert list(cache.glob("*.table")) == []
    assert cli("solve", "diamond", found["farthest"][0], "--print", "length").lines == ["20"]


def test_census_to_a_depth(cli):
    done = cli("census", "diamond", "--max-depth", 3, "--json")
    assert done.status == 0
    assert (done.records[0]["counts"], done.records[0]["complete"]) == (DIAMOND[:4], False)


def test_a_census_that_runs_out_of_time_keeps_its_levels(cli):
    done = cli("census", "pancake:10", "--engine", "python", "--timeout", 0.2, "--json")
    assert (done.status, done.records[0]["complete"]) == (4, False)
    assert done.records[0]["counts"][:3] == [1, 9, 72]
    assert "time limit" in done.err


def test_a_census_with_no_finished_level_prints_and_plots_nothing(cli, tmp_path):
    done = cli("census", "pancake:10", "--timeout", 0, "--plot", tmp_path / "none.svg")
    assert (done.status, done.out) == (4, "")
    assert "time limit" in done.err
    assert not (tmp_path / "none.svg").exists()


def test_a_job_over_the_budget_is_refused_with_its_size(cli):
    done = cli("table", "pancake:13", "--memory", "10M")
    assert (done.status, done.out) == (4, "")
    assert "GiB" in done.err


def test_census_writes_a_plot_and_edges(cli, tmp_path):
    pytest.importorskip("matplotlib")
    networkx = pytest.importorskip("networkx")
    done = cli("census", "diamond", "--plot", tmp_path / "a.svg", "--edges", tmp_path / "a.edges")
    assert done.status == 0
    assert "<svg" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert len(networkx.read_edgelist(tmp_path / "a.edges", delimiter="\t", data=False)) == 2520
    assert cli("census", "diamond", "--plot", tmp_path / "a.gif").status == 2


@pytest.mark.parametrize("command", [["census", "--plot"], ["solve", "1324506", "--html"]])
def test_a_missing_extra_is_reported_before_the_work(cli, tmp_path, monkeypatch, command):
    for module in ("jinja2", "matplotlib"):
        monkeypatch.setitem(sys.modules, module, None)
    done = cli(command[0], "diamond", *command[1:], tmp_path / "a.svg")
    assert (done.status, done.out) == (1, "")
    assert "report extra" in done.err


def test_census_in_a_work_folder(cli, tmp_path):
    done = cli("census", "diamond", "--workdir", tmp_path / "work", "--json")
    assert done.records[0]["counts"] == DIAMOND


def test_patterns_fit_their_size(cli):
    done = cli("table", "pancake:9", "--patterns", "100K", "--json")
    assert 0 < sum(each["size"] for each in done.records) <= 100 << 10
    assert cli("table", "pancake:9", "--patterns", "1M", "--workdir", "w").status == 2


def test_the_life_of_a_stored_table(cli, cache):
    (built,) = cli("table", "diamond", "--json").records
    path = Path(built["path"])
    assert (built["counts"], path.parent) == (DIAMOND, cache)
    assert [each["name"] for each in cli("cache", "list", "--json").records] == ["diamond"]
    assert cli("cache", "verify").status == 0

    data = bytearray(path.read_bytes())
    data[-20] ^= 1
    path.write_bytes(data)
    verified = cli("cache", "verify")
    assert verified.status == 1
    assert "damaged" in verified.out

    (cache / "notes.txt").write_text("mine")
    assert cli("cache", "clear").out.startswith("removed 1 table ")
    assert not path.exists()
    assert (cache / "notes.txt").exists()


def test_rank_and_unrank(cli):
    backwards = " ".join(map(str, range(20, -1, -1)))
    assert cli("rank", "pancake:21", backwards).lines == [str(factorial(21) - 1)]
    assert cli("unrank", "pancake:21", factorial(21) - 1).lines == [backwards]
    for index in (-1, 5040):
        done = cli("unrank", "diamond", index)
        assert done.status == 2
        assert "0 to 5039" in done.err


def test_random(cli):
    states = cli("random", "diamond", "-n", 20, "--seed", 1).out
    assert states == cli("random", "diamond", "-n", 20, "--seed", 1).out
    assert states != cli("random", "diamond", "-n", 20, "--seed", 2).out
    solved = cli("solve", "diamond", "--file", "-", stdin=states)
    assert (solved.status, len(solved.lines)) == (0, 20)
    (far,) = cli("random", "diamond", "--distance", 17, "--seed", 1).lines
    assert cli("solve", "diamond", far, "--print", "length").lines == ["17"]


def test_names_from_a_file_cannot_drive_the_terminal(cli, tmp_path):
    path = tmp_path / "odd.toml"
    path.write_text(
        'name = "\\u001b[2J"\ngoal = "a \\u001bb"\n[moves]\n"\\u001bX" = "(0 1)"\n',
        encoding="utf-8",
    )
    for arguments in (
        ["info"],
        ["census"],
        ["table"],
        ["solve", "\x1bb a", "--show"],
        ["rank", "a"],
    ):
        done = cli(arguments[0], path, *arguments[1:])
        assert "\x1b" not in done.out + done.err
        assert arguments == ["table"] or "\\x1b" in done.out + done.err
    assert "\x1b" not in cli("cache", "list").out
