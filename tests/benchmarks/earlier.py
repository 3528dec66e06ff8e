"""This checkout beside an earlier commit, on the same jobs and in turn.

    python tests/benchmarks/earlier.py COMMIT [JOB...]

Times are the least of several runs of the whole process. Each side has a table store of its own.
"""

import os
import subprocess
import sys
from itertools import permutations
from pathlib import Path

from timing import SHARED, agree, measure, scratch

ROOT = Path(__file__).parents[2]
RUNS = 5
KORF = ["sliding:4x4", "--goal", " ".join(map(str, range(16)))]
BATCH = ["--file", "-", "--print", "length"]


def positions(name):
    lines = (SHARED / "data" / name).read_text().splitlines()
    return [line.split(";")[0] for line in lines if not line.startswith("#")]


def every_state(labels):
    return ["".join(state) for state in permutations(labels)]


def jobs():
    """The arguments of a job, its input, and any arguments that build its tables beforehand."""
    cube = ["solve", "cube3", "--print", "length", "--scramble"]
    counted = ["pancake:11", "pancake:12", "corner-rotation:3x4", "cube2", "cube3:pieces=corners"]
    return {
        **{name: (["census", name], [], []) for name in [*counted, "sliding:3x4", "lrx:12"]},
        "burnt-pancake:9": (["census", "burnt-pancake:9"], [], []),
        "cube3-depth-6": (["census", "cube3", "--max-depth", 6], [], []),
        "judge-sample": (["judge", "corner-rotation"], ["135876492", "129764583", "END"], []),
        "judge-all": (["judge", "corner-rotation"], [*every_state("123456789"), "END"], []),
        "korf": (
            ["solve", *KORF, *BATCH, "--threads", 1],
            positions("korf100.txt"),
            ["table", *KORF, "--patterns", "100M"],
        ),
        "cube3-10": ([*cube, "D L' D' B2 U2 L F2 D2 R' U'"], [], []),
        "cube3-15": (
            [*cube, "D L' D' B2 U2 L F2 D2 R' U' B F' L2 U R'", "--strategy", "idastar"],
            [],
            ["table", "cube3", "--patterns", "128M"],
        ),
        "look-ups": (
            ["solve", "sliding:2x4", *BATCH],
            [state + "0" for state in every_state("1234567")] * 8,
            ["table", "sliding:2x4"],
        ),
    }


def run(tree, store, arguments, lines=()):
    os.environ["PYTHONPATH"] = os.pathsep.join([str(tree / "core"), str(tree / "plugins")])
    os.environ["PERMSEARCH_CACHE"] = str(store)
    command = sys.executable, "-m", "permsearch", *arguments
    return measure(*command, given="\n".join(lines), statuses=(0, 3))


def compare(name, trees, folder):
    arguments, lines, build = jobs()[name]
    times, answers = [[], []], []
    for turn in range(RUNS + 1):  # the first compiles, and builds any tables
        for side, tree in enumerate(trees):
            kept = build or arguments[0] == "judge"
            store = folder / f"{name}-{side}-{0 if kept else turn}".replace(":", "")
            if build and not turn:
                run(tree, store, build)
            done = run(tree, store, arguments, lines)
            times[side].append(done.seconds)
            answers.append([each for each in done.output.splitlines() if "farthest" not in each])
    agree(name, *answers[-2:])
    before, now = (min(each[1:]) for each in times)
    print(f"{name:22}{before:8.2f} s{now:8.2f} s{now / before:8.2f}", flush=True)


with scratch() as folder:
    archive = subprocess.check_output(["git", "archive", sys.argv[1], "core", "plugins"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    print(f"{'':22}{sys.argv[1]:>10}{'now':>10}{'ratio':>8}")
    for name in sys.argv[2:] or jobs():
        compare(name, [folder, ROOT], folder)
