"""The lengths and times of `solve --quick`, on two threads, with every solution replayed.

    python tests/benchmarks/quick.py [lengths | first | samples | large | peer] [NAME...]

`lengths` takes a quarter of an hour, `samples` half an hour. STATES=N draws N states for each row
of `lengths` in place of 20. `peer` runs beside rob-twophase, whose program is `TWOPHASE`. That
keeps a table of 676 MB in its own folder.
"""

import json
import os
import sys
from contextlib import chdir
from pathlib import Path
from random import Random
from statistics import mean

from timing import PERMSEARCH, SHARED, measure, scratch

import permsearch
from permsearch.tables.store import cache

SAMPLES = SHARED / "samples"
#: Each puzzle, its time limit, and the mean length to reach.
ROWS = [
    ("cube3", 1, 20),
    ("3x3x3", 1, 20),
    ("cube3", None, 22),
    ("kilominx", 5, 25),
    ("FTO", 5, 40),
    ("4x4x4", 5, 68),
    ("megaminx", 5, 82),
    ("5x5x5", 5, 135),
    ("7x7x7", 5, 450),
    ("gigaminx", 5, 580),
]
LARGE = ["sliding:10x10", "pancake:200", "lrx:40", "topspin:40", "20x20x20"]


def spec_of(name):
    path = SAMPLES / "twsearch" / "main" / f"{name}.tws"
    return path if path.exists() else name


def random_states(puzzle, count):
    if puzzle.count_is_quick and not puzzle.count():  # no uniform draw is known: walk at random
        return [walked(puzzle, seed) for seed in range(count)]
    return list(permsearch.random_states(puzzle, count, seed=14))


def solve(spec, count, *options):
    """One process for `count` uniformly random states. Each answer is replayed here."""
    puzzle = permsearch.load(spec)
    states = random_states(puzzle, count)
    command = PERMSEARCH, "solve", spec, "--quick", "--threads", 2, "--json", "--file", "-"
    run = measure(*command, *options, given="\n".join(map(puzzle.format, states)))
    for state, answer in zip(states, run.records, strict=True):
        if not puzzle.is_goal(puzzle.play(answer["moves"], state)):
            sys.exit(f"{spec}: a wrong solution for {puzzle.format(state)}")
    return run, mean(answer["length"] for answer in run.records)


def walked(puzzle, seed):
    random, state = Random(seed), puzzle.home
    for _ in range(2_000 + seed):
        _, state = random.choice(puzzle.successors(state))
    return state


def lengths(names):
    print("| puzzle | --timeout | mean length | target | a position | building | its memory |")
    for name, timeout, target in ROWS:
        if names and name not in names:
            continue
        cache.clear()
        built = measure(PERMSEARCH, "table", spec_of(name), "--quick", "--threads", 2)
        count = int(os.environ.get("STATES", 20)) if timeout else 100
        run, length = solve(spec_of(name), count, *(["--timeout", timeout] if timeout else []))
        print(
            f"| {name} | {timeout or 'none'} | {length:.1f} | {target} | "
            f"{run.seconds / count:.3f} s | {built.seconds:.1f} s | {built.megabytes:.0f} MB |",
            flush=True,
        )


def rob_twophase(program, count, milliseconds):
    """Its run on the same cubes, the mean length, and the milliseconds that each took."""
    cube = permsearch.load("cube3")
    states = random_states(cube, count)
    # It hangs on exit, so it is killed at its answer to an unknown command.
    given = "".join(f"solve {cube.format(state)}\n" for state in states) + "stop\n"
    with chdir(program.parent):
        run = measure(program, "-t", 2, "-m", milliseconds, "-w", 10, given=given, until="Error")
    lines = run.output.splitlines()
    solutions = [line.split()[:-1] for line in lines if line.endswith(")")]
    for state, moves in zip(states, solutions, strict=True):
        if not cube.is_goal(cube.play(moves, state)):
            sys.exit(f"rob-twophase: a wrong solution for {cube.format(state)}")
    times = [float(line.removesuffix("ms")) for line in lines if line.endswith("ms")]
    return run, mean(map(len, solutions)), times[-count:]


def beside_the_peer(count=100):
    program = os.environ.get("TWOPHASE") or sys.exit("skipped: set TWOPHASE to rob-twophase")
    measure(PERMSEARCH, "table", "cube3", "--quick", "--threads", 2)
    print("| limit | solver | mean length | mean time | longest | whole process | memory |")
    for limit in (10, 100):
        run, length = solve("cube3", count, "--timeout", limit / 1000)
        ours = run, length, [1000 * answer["seconds"] for answer in run.records]
        theirs = rob_twophase(Path(program).resolve(), count, limit)
        for name, (run, length, times) in {"permsearch": ours, "rob-twophase": theirs}.items():
            print(
                f"| {limit} ms | {name} | {length:.2f} | {mean(times):.1f} ms | "
                f"{max(times):.1f} ms | {run.seconds:.1f} s | {run.megabytes:.0f} MB |",
                flush=True,
            )


def from_an_empty_store(specs):
    print("| puzzle | length | first answer | CPU | memory |")
    for spec in specs:
        cache.clear()
        run, length = solve(spec, 1)
        print(
            f"| {os.path.basename(spec)} | {length} | {run.seconds:.1f} s | {run.cpu:.1f} s | "
            f"{run.megabytes:.0f} MB |",
            flush=True,
        )


def definitions(names):
    """Every sample without `Illegal`, but for the one among the large puzzles."""
    for name in json.loads((SAMPLES / "expected.json").read_text()):
        path = SAMPLES / name
        chosen = path.stem in names if names else path.stem not in LARGE
        if chosen and "\nIllegal" not in path.read_text():
            yield path


def main(part=None, *names):
    with scratch():
        if part in (None, "lengths"):
            lengths(names)
        if part == "peer":
            beside_the_peer()
        if part in (None, "first"):
            from_an_empty_store(map(spec_of, names or ["cube3", "megaminx"]))
        if part in (None, "large"):
            from_an_empty_store(map(spec_of, names or LARGE))
        if part in (None, "samples"):
            from_an_empty_store(definitions(names))


if __name__ == "__main__":
    main(*sys.argv[1:])
