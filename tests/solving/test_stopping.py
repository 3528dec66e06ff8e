"""Ctrl-C and the limits stop every search, on a position that none can finish."""

import signal
import threading
from unittest.mock import patch

import pytest

import permsearch
from permsearch import Context, LimitError, Limits
from permsearch.registry.loader import current
from tests.solving.test_sampling import mirrored_rings

CUBE = permsearch.load("cube3")
SUPERFLIP = CUBE.play("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2")
# The table is refused before it starts, and `quick` has tests of its own.
STRATEGIES = sorted(set(current().names("strategies")) - {"table", "quick"})
every_search = pytest.mark.parametrize("strategy", STRATEGIES)
both_engines = pytest.mark.parametrize("engine", ["python", "compiled"])


def press_ctrl_c(progress):
    if not progress.notice:
        signal.raise_signal(signal.SIGINT)


def solve(strategy, engine, **options):
    return permsearch.solve(
        CUBE, SUPERFLIP, strategy=strategy, heuristic="misplaced", engine=engine, **options
    )


@every_search
@both_engines
def test_ctrl_c_leaves_no_thread_running(strategy, engine):
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        solve(strategy, engine, progress=press_ctrl_c)
    assert set(threading.enumerate()) <= before


@every_search
@both_engines
def test_the_time_limit(strategy, engine):
    result = solve(strategy, engine, limits=Limits(time=0.1))
    assert (result.status, "time limit" in result.reason) == ("limit", True)
    assert result.lower_bound <= 20


@pytest.mark.parametrize("strategy", ["astar:weight=2", "beam", "dijkstra", "greedy"])
@both_engines
def test_the_memory_limit(strategy, engine):
    result = solve(strategy, engine, limits=Limits(memory="1M"))
    assert (result.status, "memory limit" in result.reason) == ("limit", True)


@both_engines
def test_a_listing_stops(engine):
    with pytest.raises(KeyboardInterrupt):
        next(permsearch.solutions(CUBE, SUPERFLIP, engine=engine, progress=press_ctrl_c))
    with pytest.raises(LimitError, match="time limit"):
        next(permsearch.solutions(CUBE, SUPERFLIP, engine=engine, limits=Limits(time=0.1)))


def test_the_search_for_algorithms_stops():
    with pytest.raises(KeyboardInterrupt):
        permsearch.algorithms(CUBE, limits=Limits(time=600), progress=press_ctrl_c)


def test_the_time_limit_stops_the_work_on_the_group():
    puzzle = mirrored_rings(300)
    with patch.object(Context, "report", autospec=True, side_effect=Context.report) as report:
        result = permsearch.solve(puzzle, puzzle.play("L X"), limits=Limits(time=1e-6))
    seen = {call.args[1] for call in report.call_args_list}
    assert (result.status, seen) == ("limit", {"finding the group's order"})
