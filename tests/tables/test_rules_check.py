"""A hand-written puzzle's stored table, after its rules have changed and its version has not."""

import functools
import sys
from types import ModuleType

import pytest

import permsearch
from permsearch import LimitError, Limits

#: A path of 2,000 states. The one shortcut lies far beyond the edges that every load checks.
PROGRAM = """
import permsearch

class Step(permsearch.Move):
    def __init__(self, name, step):
        self.name, self.step = name, step
    def apply(self, state):
        return state - 1 if state else None
    def predecessors(self, state):
        count(state)
        return [state + 1] * (state < 1999)

class Jump(Step):
    def apply(self, state):
        return 1000 if state == START else None
    def predecessors(self, state):
        return [START] * (state == 1000)

class Identity(permsearch.Ranker):
    size = 2000
    rank = unrank = staticmethod(lambda number: number)

class Path(permsearch.Puzzle):
    goals, ranker, version = (0,), Identity(), "1"
    parse, format = staticmethod(int), staticmethod(str)
    moves = Step("step", None), Jump("jump", VALUE)

GLOBAL, LOCAL = VALUE_G, VALUE_L
closed = (lambda start: lambda: start)(LOCAL)
"""
#: Where a rule may come from: the expression for the shortcut's start, and where its value goes.
SOURCES = {
    "code": ("{}", {}),
    "attribute": ("self.step", "VALUE"),
    "global": ("GLOBAL", "VALUE_G"),
    "closure": ("closed()", "VALUE_L"),
    "another module": ("settings.start", None),
    "a cached file": ("read()", None),
    "arguments": ("int(sys.argv[1])", None),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Define the puzzle afresh, as a new process would. Gives it, and the states it expands."""

    def define(start, source="code"):
        expression, place = SOURCES[source]
        (file := tmp_path / "start").write_text(str(start))
        monkeypatch.setattr(sys, "argv", ["", str(start) if source == "arguments" else ""])
        settings, expanded = ModuleType("settings"), set()
        settings.start = start
        names = dict.fromkeys(["VALUE", "VALUE_G", "VALUE_L"]) | ({place: start} if place else {})
        names |= {"settings": settings, "sys": sys, "__name__": "path", "count": Tally(expanded)}
        names["read"] = functools.cache(lambda: int(file.read_text()))
        exec(PROGRAM.replace("START", expression.format(start)), names)
        return names["Path"](), expanded

    return define


class Tally:
    """Counts calls where the digest does not see it."""

    __slots__ = ("states",)

    def __init__(self, states):
        self.states = states

    def __call__(self, state):
        self.states.add(state)

    def __reduce__(self):
        return Tally, ()


@pytest.mark.parametrize("source", SOURCES)
def test_a_change_far_from_the_goal_is_noticed(run, source):
    paths = set()
    for start, distance in ((1500, 1500), (1999, 1001), (1001, 1999)):
        puzzle, _ = run(start, source)
        table = permsearch.table(puzzle)
        assert table.distance(1999) == permsearch.solve(puzzle, "1999").length == distance
        paths.add(table.path)
    assert len(paths) == 1 and None not in paths


def test_solving_alone_notices_it_too(run):
    permsearch.table(run(1001)[0])
    assert permsearch.solve(run(1999)[0], "1999").length == 1001


def test_a_large_table_is_checked_in_full_only_once_and_within_the_limits(run, cache):
    written = permsearch.table(run(1500)[0]).path.stat().st_mtime_ns
    for note in cache.glob("checked/*"):
        note.unlink()  # an earlier release left none
    with pytest.raises(LimitError):
        permsearch.table(run(1500)[0], limits=Limits(time=1e-9))
    for whole in (True, False):
        puzzle, expanded = run(1500)
        assert permsearch.table(puzzle).path.stat().st_mtime_ns == written
        assert (len(expanded) == 2000) == whole
