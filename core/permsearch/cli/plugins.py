"""The commands about plugins: `list` what they offer, `check` a puzzle, and start a `new` one."""

import inspect
import os
import re
import shlex
import unicodedata
import warnings
from collections import Counter
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from random import randrange
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

import click

from permsearch.cli.options import json_option, puzzle_argument
from permsearch.cli.output import Exit, emit, emit_json, flush
from permsearch.model.errors import InputError, PermsearchError
from permsearch.model.puzzle import Puzzle
from permsearch.registry.hooks import KINDS
from permsearch.registry.loader import PluginWarning, Registry, current, heuristic_parameters
from permsearch.registry.parameters import usage

_MARKS = {"passed": "pass", "failed": "FAIL", "skipped": "skip"}
_LONGEST_NAME = 60  # of a new puzzle, which goes into the names of its files and folders
_WIDEST_COLUMN = 42  # in `list`, so that one long usage does not push every summary to the right
#: Where each template goes in a new package.
_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "puzzle.py.in": "src/$module/__init__.py",
    "test_laws.py.in": "tests/test_$module.py",
}


@click.command("list")
@json_option
def list_all(as_json: bool) -> None:
    """List puzzles, strategies, heuristics, formats, judges and broken plugins."""
    with warnings.catch_warnings(action="ignore", category=PluginWarning):
        registry = current()
    failures = list(registry.failures)
    sections = {kind: _section(registry, kind, failures) for kind in KINDS}
    if as_json:
        emit_json({**sections, "failures": failures})
        return
    for kind, entries in sections.items():
        emit(f"{kind}:")
        width = min(max((len(entry["usage"]) for entry in entries), default=0), _WIDEST_COLUMN)
        for entry in entries:
            emit(f"  {entry['usage']:<{width}}  {entry['summary']}".rstrip())
    if failures:
        emit("failures:")
    for failure in failures:
        emit(f"  {failure}")


def _section(registry: Registry, kind: str, failures: list[str]) -> list[dict[str, str]]:
    """The entries of one kind that load. The others join `failures`."""
    entries = []
    for name in registry.names(kind):
        try:
            thing = registry.find(kind, name)
            takes = heuristic_parameters(name, thing) if kind == "heuristics" else thing
            typed = name if kind in ("formats", "judges") else usage(name, takes)
        except PermsearchError as error:
            failures.append(str(error))
        else:
            text = inspect.cleandoc(getattr(thing, "func", thing).__doc__ or "")
            summary = " ".join(text.partition("\n\n")[0].split())
            if plugin := registry.replaced.get((kind, name)):
                summary = f"{summary} (from the plugin {plugin}, in place of ours)".lstrip()
            entries.append({"name": name, "usage": typed, "summary": summary})
    return entries


@click.command()
@partial(puzzle_argument, required=False)
@click.option("--ranker", metavar="FILE.py:NAME", help="Check this ranker or family, not a puzzle.")
@click.option("--valid", metavar="FILE.py:NAME", help="A test that every unranked state must pass.")
@click.option("--reference", metavar="FILE.py:NAME", help="A ranker, or all the states in order.")
@click.option("--sizes", metavar="n=1..30,k=0..5", help="A family's parameters. Default: 1..24.")
@click.option("--seed", type=int, help="Repeat an earlier run. Default: a new seed.")
@click.option(
    "--examples",
    type=click.IntRange(min=1),
    default=100,
    metavar="N",
    help="Random cases for each law. Default: 100.",
)
@click.option(
    "--max-states",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most states or ranks to try. Default: 50000 states, and ranks while time lasts.",
)
@click.option(
    "--timeout",
    "seconds",
    type=float,
    default=5.0,
    metavar="SECONDS",
    help="The time for each law. Default: 5.",
)
@json_option
def check(
    puzzle: Puzzle[Any] | None, ranker: str | None, seed: int | None, as_json: bool, **options: Any
) -> None:
    """Try the laws that every puzzle and ranker must obey. The exit status is 1 if one fails."""
    from unittest.mock import patch

    if (puzzle is None) == (ranker is None):
        raise click.UsageError("give either a PUZZLE or --ranker FILE.py:NAME")
    options = {name: value for name, value in options.items() if value is not None}
    if "sizes" in options:
        options["sizes"] = _sizes(options["sizes"])
    seed = randrange(1_000_000) if seed is None else seed
    tally: Counter[str] = Counter()
    # Hypothesis would leave a folder of its own in the current one.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        patch.dict(os.environ, HYPOTHESIS_STORAGE_DIRECTORY=scratch),
    ):
        from permsearch.testing import LAWS, findings
        from permsearch.testing.subjects import ranker_named

        subject = ranker_named(ranker, "sizes" in options) if puzzle is None else puzzle
        for found in findings(subject, seed=seed, **options):
            tally[found.status] += 1
            if as_json:
                record = {"law": found.law, "status": found.status, "detail": found.detail}
                emit_json({**record, "seed": seed})
            else:
                emit(f"{_MARKS[found.status]}  {found.law:{max(map(len, LAWS))}}  {found.detail}")
            flush()
    if not as_json:
        counts = ", ".join(f"{tally[status]} {status}" for status in _MARKS)
        emit(f"{puzzle.name if puzzle else ranker}: {counts} (--seed {seed})")
    if tally["failed"]:
        click.get_current_context().exit(Exit.FAILED)


def _sizes(text: str) -> range | dict[str, range]:
    """`1..30` for every parameter of a family, or `n=1..30,k=5` for each."""
    sizes: dict[str, range] = {}
    for part in text.replace(" ", "").split(","):
        match = re.fullmatch(r"(?:(\w+)=)?(\d{1,18})(?:\.\.(\d{1,18}))?", part)
        if not match or match[1] in sizes or (not match[1] and "," in text):
            raise InputError(f"--sizes {text}: write it like 1..30, or n=1..30,k=5")
        sizes[match[1] or ""] = range(int(match[2]), int(match[3] or match[2]) + 1)
    return sizes.get("", sizes)


@click.command()
@click.argument("folder", metavar="NAME")
def new(folder: str) -> None:
    """Write a working plugin package into the folder NAME, which must be new or empty."""
    if not folder.strip():
        raise InputError("give the new puzzle a name, such as my-puzzle")
    root = Path(os.path.abspath(folder))
    name = _puzzle_name(root.name)
    words = {"name": name, "module": f"permsearch_{name.replace('-', '_')}"}
    if os.path.lexists(root) and (not root.is_dir() or any(root.iterdir())):
        raise InputError(
            f"{folder} already exists, and nothing is overwritten: choose another name"
        )
    # Installing the new package under a name that is taken would break the old one.
    if name in current().names("puzzles"):
        raise InputError(f"there is already a puzzle called {name}: try my-{name}")
    if (spec := find_spec(words["module"])) and spec.origin:
        raise InputError(f"the module {words['module']} is already installed: try my-{name}")
    for template, target in _FILES.items():
        text = files("permsearch.cli").joinpath("templates", template).read_text("utf-8")
        path = root / Template(target).substitute(words)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(Template(text).substitute(words))
    source = Path(folder, "src", words["module"], "__init__.py")
    emit(f"Wrote the puzzle {name}. Its rules are in {source}. Next:")
    emit(f"  python -m pip install -e {shlex.quote(os.path.join(os.curdir, folder))}")
    emit(f"  permsearch check {name}")
    emit(f"  permsearch solve {name} 321654")


def _puzzle_name(folder: str) -> str:
    """A name that suits a puzzle, a distribution and a module alike."""
    letters = unicodedata.normalize("NFKD", folder).casefold()
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    name = "-".join(words[1:] if words[:1] == ["permsearch"] else words)
    if not name or not name.isascii() or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{folder!r} cannot name a puzzle: use up to {_LONGEST_NAME} ASCII letters, digits and "
            "hyphens, such as my-puzzle"
        )
    return name
