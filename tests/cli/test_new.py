import json
import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from permsearch.cli import main
from tests.installing import register

HANOI = Path(__file__).parents[2] / "examples" / "hanoi_plugin"
PYTEST = ("pytest", "-p", "no:cacheprovider", "--assert=plain")


def lay_out(package, site):
    """What an editable install would leave in `site`. Returns a way to run Python with it."""
    register(package, site)
    path = os.pathsep.join([str(site), str(package / "src"), *sys.path])
    environment = {**os.environ, "PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # the laws need none, and they load slowly

    def run(*arguments):
        command = [sys.executable, "-m", *arguments]
        done = subprocess.run(command, env=environment, cwd=site, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_new_package_lists_solves_and_passes_its_tests(tmp_path, capsys):
    assert main(["new", "my-puzzle"]) == 0
    *_, suggested = capsys.readouterr().out.splitlines()
    run = lay_out(tmp_path / "my-puzzle", tmp_path / "site")
    assert "my-puzzle" in run("permsearch", "list")
    moves = run(*suggested.split(), "--print", "moves").strip()
    assert len(moves.split()) == 6
    assert "123456" in run("permsearch", "apply", "my-puzzle", moves, "--from", "321654")
    assert " passed" in run(*PYTEST, str(tmp_path / "my-puzzle"))


@pytest.mark.slow
def test_the_hanoi_example(tmp_path):
    run = lay_out(HANOI, tmp_path / "site")
    assert " passed" in run(*PYTEST, str(HANOI))
    counts = json.loads(run("permsearch", "table", "hanoi:9", "--json"))["counts"]
    assert counts == [2 ** depth.bit_count() for depth in range(512)]  # OEIS A001316
    deep = ["hanoi:9", "A" * 9, "--strategy", "table", "--print", "length"]
    assert run("permsearch", "solve", *deep) == "511\n"


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("My Puzzle!", "my-puzzle"),
        ("15", "15"),
        ("class", "class"),
        ("json", "json"),
        ("Würfel_2.toml", "wurfel-2-toml"),
        ("permsearch-ring", "ring"),
        ("some/where/deep/", "deep"),
        ("$name", "name"),
    ],
)
def test_odd_names(folder, name):
    assert main(["new", folder]) == 0
    project = tomllib.loads(Path(folder, "pyproject.toml").read_text())["project"]
    module = project["entry-points"]["permsearch"][name]
    source = runpy.run_path(str(Path(folder, "src", module, "__init__.py")))
    assert module.isidentifier()
    assert source["permsearch_puzzles"]()[name]().name == name


@pytest.mark.parametrize(
    "folder", ["", "!!!", "魔方", "x" * 300, "permsearch", "Diamond", "puzzles"]
)
def test_a_refused_name_writes_nothing(folder, tmp_path, capsys):
    assert main(["new", folder]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "empty").mkdir()
    for file in ("full/README.md", "file"):
        (tmp_path / file).write_text("mine")
        assert main(["new", file.partition("/")[0]]) == 2
        assert (tmp_path / file).read_text() == "mine"
    assert main(["new", "empty"]) == 0


def test_pip_is_never_sent_to_an_index_for_permsearch():
    main(["new", "ring"])
    for package in (Path("ring"), HANOI):
        data = tomllib.loads((package / "pyproject.toml").read_text())
        project = data["project"]
        wanted = [data["build-system"], project["dependencies"], project["optional-dependencies"]]
        assert "permsearch" not in str(wanted)
