import contextlib
import csv
import io
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import permsearch
from permsearch import InputError, Limits, Query, Strategy, compare
from permsearch.comparing import isolation, meter
from permsearch.comparing.tabular import as_csv
from tests.installing import register

INEXACT = ["beam", "dfs", "greedy"]
BEAM = Path(__file__).parents[2] / "examples" / "beam"


def strategy(search, prepare=lambda context: None):
    """A strategy that no other process could import."""

    class Local(Strategy):
        def prepare(self, puzzle, context):
            prepare(context)

        def search(self, puzzle, start, context):
            return search(start, context)

    return Local()


def honest(first=lambda start: None, **options):
    def search(start, context):
        first(start)
        return context.solved(["+1"] * (20 - start), optimal=False)

    return strategy(search, **options)


HOUR = 3600
PATIENT = Limits(time=100 * HOUR)


def spend(seconds):
    """Move on the clock of a strategy's process, by far more than any test really takes."""
    earlier = meter.perf_counter
    meter.perf_counter = lambda: earlier() + seconds


def command(*arguments, **options):
    line = [sys.executable, "-m", "permsearch", "compare", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=120, **options)


@pytest.mark.slow
def test_every_strategy_gives_the_judges_answers(cache):
    found = compare("diamond", ["1324506", "2410653", "0123456"], engine="python")
    assert {"bfs", "bidirectional", "table", "astar", "idastar"} <= set(found.summaries)
    for name, summary in found.summaries.items():
        rows = [row for row in found.rows if row.strategy == name]
        assert [(row.status, row.length, row.verified) for row in rows] == [
            ("solved", max(rows[0].length, 10) if name in INEXACT else 10, True),
            ("unsolvable", None, None),
            ("solved", 0, True),
        ]
        assert summary.answered == 3
    assert found.summaries["bfs"].engine == "python"
    assert found.flagged == []
    assert list(cache.iterdir()) == []

    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(found.records())
    assert set(permsearch.solve(permsearch.load("diamond"), "0123456").as_dict()) <= set(frame)
    assert set(frame.groupby("strategy").length.sum().drop(INEXACT)) == {10}


def test_break_even_is_where_the_totals_cross(doubling):
    table = honest(prepare=lambda context: spend(7.5 * HOUR))
    slow = honest(lambda start: spend(HOUR))
    found = compare(doubling, ["5", "9"], strategies={"table": table, "slow": slow}, limits=PATIENT)
    table, slow, queries = *found.summaries.values(), found.break_even["slow"]
    assert (table.build_seconds // HOUR, table.seconds // HOUR, queries) == (7, 0, 8)
    assert f"pays for itself after {queries} queries against slow" in " ".join(str(found).split())
    assert "leaves out memory and the time to load code" in " ".join(str(found).split())


def test_a_strategy_that_does_not_suit_says_why(doubling):
    notices = []
    found = compare(doubling, strategies=["bfs", "table"], progress=notices.append)
    assert [row.length for row in found.rows][:2] == [2, 2]
    assert "predecessors" in found.skipped["table"]
    assert "skipped: table: needs" in str(found)
    assert any("only the examples" in each.message for each in notices)


def test_false_claims_are_flagged(doubling):
    claims = {
        "bfs": "bfs",
        "boasts": strategy(lambda _, context: context.solved(["+1"] * 15)),
        "despairs": strategy(lambda _, context: context.unsolvable()),
        "falls short": strategy(lambda _, context: context.solved(["x2"])),
        "cheats": strategy(lambda _, context: context.solved(["x2", "x2", "x2"])),
        "modest": honest(),
    }
    found = compare(doubling, ["5"], strategies=claims)
    assert {row.strategy: row.flag for row in found.flagged} == {
        "boasts": "calls 15 moves optimal, but bfs solves it in 2 moves",
        "despairs": "calls it unsolvable, but bfs solves it in 2 moves",
        "falls short": "its solution fails on replay: it ends at 10, which is no goal",
        "cheats": "its solution fails on replay: move 3, x2, is not legal in 20",
    }
    assert "WRONG: 4 answers" in str(found)
    assert "15.0*" in str(found)


def test_a_crash_a_hang_and_a_hog_each_cost_one_row(doubling, monkeypatch, capfd):
    def misbehave(start):
        print("noise")
        if start == 1:
            raise KeyError("oops")
        if start == 2:
            os._exit(7)
        if start == 3:
            time.sleep(60)
        hoard = []
        while start == 4 and len(hoard) < 60:
            hoard.append(b"x" * (10 << 20))
            time.sleep(0.005)

    monkeypatch.setattr(isolation, "_GRACE", 0.0)
    before = psutil.Process().children()
    limits = Limits(time=1.5, memory="20M")
    rows = compare(doubling, range(1, 6), strategies=honest(misbehave), limits=limits).rows
    assert [row.status for row in rows] == ["error", "error", "limit", "limit", "solved"]
    for row, words in zip(rows, ["KeyError: 'oops'", "status 7", "time", "memory"], strict=False):
        assert words in row.reason
    assert rows[3].peak_memory > rows[4].peak_memory + (50 << 20)
    assert psutil.Process().children() == before
    assert capfd.readouterr() == ("", "")


def test_peak_memory_is_the_strategys_and_not_the_callers(doubling):
    ballast = b"x" * (200 << 20)
    greedy = honest(lambda start: start == 6 and b"x" * (start * 10 << 20))
    lean, full = compare(doubling, ["5", "6"], strategies=greedy).rows
    assert 55 << 20 < full.peak_memory - lean.peak_memory < 70 << 20
    assert full.peak_memory < len(ballast)


def test_loading_code_is_timed_apart_and_is_outside_the_limit(doubling, tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text(
        "from permsearch.comparing import meter\n"
        "meter.perf_counter = lambda earlier=meter.perf_counter: earlier() + 3600\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    def search(start, context):
        import slow_to_load  # noqa: F401

        context.check()
        return context.solved(["+1"])

    (row,) = compare(doubling, ["19"], strategies=strategy(search), limits=Limits(time=600)).rows
    assert row.status == "solved"
    assert row.compile_seconds >= HOUR > row.seconds


def test_a_table_built_in_mid_query_counts_as_building(doubling):
    def search(start, context):
        with context.building():
            spend(HOUR)
        return context.solved(["+1"])

    (row,) = compare(doubling, ["19"], strategies=strategy(search), limits=PATIENT).rows
    assert row.build_seconds >= HOUR > row.seconds


def test_numbas_compiler_is_timed_apart(doubling):
    def search(start, context):
        from numba.core.compiler_lock import global_compiler_lock

        with global_compiler_lock:  # which Numba holds while it compiles or loads anything
            spend(HOUR)
        return context.solved(["+1"])

    (row,) = compare(doubling, ["19"], strategies=strategy(search)).rows
    assert row.verified and row.compile_seconds >= HOUR > row.seconds


def test_only_default_limits_give_up(doubling):
    quitter = strategy(lambda _, context: context.stopped("too hard"))
    states = ["1", "2", "3"]
    assert "not tried" in compare(doubling, states, strategies=quitter).rows[2].reason
    patient = compare(doubling, states, strategies=quitter, limits=Limits(time=9))
    assert patient.rows[2].reason == "too hard"
    shallow = compare(doubling, [*states, "10"], strategies="bfs", limits=Limits(depth=1))
    assert [row.length for row in shallow.rows] == [None, None, None, 1]


def test_a_failed_build_and_an_unpicklable_strategy_are_rows(doubling):
    locked = honest()
    locked.lock = threading.Lock()
    large = honest(prepare=lambda context: context.require(1 << 40, "its table"))
    rows = compare(doubling, ["5"], strategies={"locked": locked, "large": large}).rows
    assert [row.status for row in rows] == ["error", "limit"]
    assert "cannot be sent" in rows[0].reason
    assert "while building: its table needs 1.0 TiB" in rows[1].reason


def test_random_states_follow_the_seed_and_distance_from_any_thread(cache):
    def states(seed):
        found = compare("diamond", strategies="bfs", random=2, seed=seed, distance=[3, 12])
        assert [row.length for row in found.rows] == [3, 3, 12, 12]
        return [row.state for row in found.rows]

    with ThreadPoolExecutor(3) as pool:
        one, same, other = pool.map(states, [1, 1, 2])
    assert one == same != other
    assert list(cache.iterdir()) == []


def test_a_query_may_have_its_own_goal_and_a_bad_one_is_a_row():
    given = [Query("12345678", "26845731"), "12345677"]
    good, bad = compare("magic-sheet", given, strategies="bidirectional").rows
    assert (good.length, good.verified) == (7, True)
    assert bad.status == "invalid"
    assert "7 is repeated" in bad.reason


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"strategies": ["bsf"]}, "unknown strategy"),
        ({"strategies": []}, "no strategy"),
        ({"strategies": [Strategy]}, "not a strategy"),
        ({"strategies": [strategy(None), strategy(None)]}, "two strategies are called local"),
        ({"heuristics": ["manhatan"]}, "unknown heuristic"),
        ({"heuristics": "none", "strategies": "bfs"}, "none of bfs takes a heuristic"),
        ({"states": []}, "no states"),
        ({"states": ["12"]}, "expected 7 labels"),
        ({"random": 0}, "at least 1"),
        ({"distance": 21}, "20"),
        ({"limits": 5}, "must be a Limits"),
        ({"progress": 3}, "progress must be a function"),
        ({"distance": "3"}, "whole number"),
        ({"states": 5}, "5"),
        ({"engine": "gpu"}, "unknown engine"),
        ({"build_time": -1}, "at least 0"),
    ],
)
def test_bad_input(options, fault):
    with pytest.raises(InputError, match=fault):
        compare("diamond", **options)


def test_a_puzzle_that_no_strategy_could_run_is_refused(doubling):
    with pytest.raises(InputError, match="compiled"):
        compare(doubling, engine="compiled")
    doubling.lock = threading.Lock()
    with pytest.raises(InputError, match="Doubling cannot be sent"):
        compare(doubling)


def test_formulas_stay_text():
    texts = ["=1+1", "+x", "-3 1", "@SUM(A1)", " =1", "\t=1", 'a,"b']
    rows = csv.reader(io.StringIO(as_csv([{"text": text, "n": -1} for text in texts])))
    assert [text for text, _ in rows][1:] == [*(f"'{t}" for t in texts[:5]), "\\t=1", 'a,"b']


def test_a_script_without_a_main_guard_or_the_extra_runs_once(tmp_path):
    script = """
import sys
sys.modules["matplotlib"] = sys.modules["jinja2"] = None
import permsearch
print("once")
class Mine(permsearch.Strategy):
    def search(self, puzzle, start, context):
        return context.solved([])
found = permsearch.compare("diamond", "0123456", strategies=Mine())
print(found.rows[0].verified, found._repr_html_(), "mine" in found.csv(), "mine" in str(found))
found.html()
"""
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.stdout == "once\nTrue None True True\n"
    assert "needs the report extra" in done.stderr


def test_a_killed_caller_leaves_no_process_or_folder(tmp_path):
    script = f"""
import os, pathlib, time, permsearch
class Hangs(permsearch.Strategy):
    def search(self, puzzle, start, context):
        pathlib.Path({str(tmp_path / "started")!r}).touch()
        time.sleep(60)
permsearch.compare("diamond", "1324506", strategies=Hangs())
"""
    caller = psutil.Popen(
        [sys.executable, "-c", script], env={**os.environ, "TMPDIR": str(tmp_path)}
    )
    while not (tmp_path / "started").exists():
        assert caller.poll() is None
        time.sleep(0.02)
    (worker,) = caller.children()
    caller.kill()
    caller.wait()
    deadline = time.monotonic() + 20
    with contextlib.suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert [path.name for path in tmp_path.iterdir()] == ["started"]


def test_the_command_answers_a_file_despite_a_bad_line(tmp_path):
    arguments = ["--strategy", "bfs", "--json", "--csv", tmp_path / "rows.csv", "--file", "-"]
    done = command("diamond", *arguments, input="1324506\n\n1324507\n0123456 -> 1324506\n")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["length"] for row in rows] == [10, None, 10]
    assert "line 3" in rows[1]["reason"]
    assert done.returncode == 2
    saved = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert saved[0]["moves"].split() == rows[0]["moves"]
    assert list(saved[0]) == list(rows[0])


def test_the_example_plugin_takes_part_through_its_entry_point(tmp_path):
    register(BEAM, tmp_path)
    env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), str(BEAM), *sys.path])}
    done = command(
        "diamond", "1324506", "--json", "--strategy", "beam", "--strategy", "bfs", env=env
    )
    rows = {row["strategy"]: row for row in map(json.loads, done.stdout.splitlines())}
    assert rows["beam"]["verified"]
    assert not rows["beam"]["optimal"]
    assert rows["beam"]["length"] >= rows["bfs"]["length"] == 10
    assert done.returncode == 0


def test_a_cluster_gives_the_same_rows(doubling):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(processes=False, n_workers=2, **loopback) as client:
        entrants = {"bfs": "bfs", "plain": honest()}
        found = compare(doubling, ["5", "9"], strategies=entrants, cluster=client)
    assert [row.length for row in found.rows] == [2, 2, 15, 11]


def to_twenty(puzzle, context):
    return lambda number: int(number != 20)


def wild(puzzle, context):
    return lambda number: 50 * (number == 10)


def test_heuristics_are_crossed_with_the_strategies_that_take_one(doubling):
    found = compare(
        doubling, ["5", "20"], strategies=["astar", "bfs"], heuristics=["none", to_twenty, wild]
    )
    assert {
        label: (each.estimate, each.length, each.excess) for label, each in found.summaries.items()
    } == {
        "astar + none": (0, 1, 0),
        "astar + to_twenty": (0.5, 1, 0),
        "astar + wild": (0, 3.5, 2.5),  # it shuns 10, and so takes 7 moves by way of 9 and 18
        "bfs": (None, 1, 0),
    }
    row = found.records()[2]
    assert (row["strategy"], row["heuristic"], row["estimate"]) == ("astar", "to_twenty", 1)
    assert str(found).splitlines()[2].split()[:7] == [
        *("strategy", "heuristic", "engine", "answered", "length", "excess", "estimate")
    ]
    assert found.flagged == []


def test_under_costs_the_cheapest_is_best_and_not_the_shortest():
    moves = {"step": "(0 1 2 3)", "jump": "(0 2)(1 3)"}
    puzzle = permsearch.PermutationPuzzle.from_cycles(
        moves, "a b c d", metric="quarter", costs={"jump": 5}
    )
    hasty = strategy(lambda _, context: context.solved(["jump"]))
    type(hasty).honours_costs = True
    found = compare(puzzle, "c d a b", strategies={"auto": "auto", "hasty": hasty, "bfs": "bfs"})
    assert [(row.length, row.cost, row.excess) for row in found.rows] == [(2, 2, 0), (1, 5, 3)]
    assert [row.flag for row in found.flagged] == [
        "calls 1 move costing 5 optimal, but auto solves it in 2 moves costing 2"
    ]
    assert "counts only moves" in found.skipped["bfs"]


def test_a_goal_that_is_no_text_is_written_as_it_was_given():
    queries = [Query("210", (1, 0, 2), wrong=2), Query("210", ["?", "?", "0"])]
    rows = permsearch.compare("pancake:3", queries, strategies="bfs").rows
    assert [row.state for row in rows] == ["2 1 0 -> 1 0 2", "2 1 0 -> ? ? 0"]


def test_a_solution_in_the_puzzles_own_notation_passes_the_replay():
    cube = permsearch.load("cube3:slices=true")
    start = cube.play("M U M' U2")
    (row,) = compare(cube, [start], strategies="bidirectional", engine="python").rows
    assert (row.flag, row.length) == ("", 4)
    assert cube.is_goal(cube.play(row.moves, start))


def test_one_query_needs_no_list_and_a_count_must_be_a_number():
    assert compare("pancake:3", Query("210", "120"), strategies="bfs").rows[0].length == 1
    with pytest.raises(InputError, match="at least 1, not '3'"):
        compare("pancake:3", random="3")


def test_each_distance_has_its_rows_with_the_effective_branching_factor(tmp_path):
    found = compare("pancake:5", strategies=["bfs", "iddfs"], random=2, distance=[2, 4])
    for row in found.rows:
        tree = sum(row.branching**depth for depth in range(1, row.distance + 1))
        assert tree == pytest.approx(row.generated, rel=1e-3)
    head, *lines = (line.split() for line in str(found).splitlines()[2:7])
    assert [line[:2] for line in lines] == [[s, d] for d in "24" for s in ("bfs", "iddfs")]
    assert lines[3][head.index("branching")] == f"{found.by_distance['iddfs', 4].branching:.2f}"
    found.plot(tmp_path / "charts.svg")
    assert "iddfs" in (tmp_path / "charts.svg").read_text()


def test_cpu_time_leaves_out_waiting_and_building(doubling):
    def work(seconds):
        earlier = meter.process_time
        meter.process_time = lambda: earlier() + seconds

    def search(start, context):
        with context.building():
            work(5 * HOUR)
        spend(9 * HOUR)
        work(HOUR)
        return context.solved(["+1"])

    (row,) = compare(doubling, ["19"], strategies=strategy(search), limits=PATIENT).rows
    assert (row.cpu_seconds // HOUR, row.seconds // HOUR) == (1, 9)


def test_a_limit_on_nodes_holds_for_each_query_and_none_is_given_up(doubling):
    found = compare(doubling, ["1", "1", "1", "19"], strategies="bfs", limits=Limits(nodes=4))
    assert [row.reason for row in found.rows] == [*["stopped at the limit of 4 nodes"] * 3, ""]
