"""Tables that are reduced by symmetry, beside vcube and beside an earlier commit.

    VCUBE=... python tests/benchmarks/symmetry.py [vcube] [release] [samples] [edges]

VCUBE is vcube's `vc-optimal`. It keeps its table in `tables/` beside that program, and takes a
quarter of an hour to build it the first time. This needs 12 GB of memory.

Search times are those that each program reports, so they leave out start-up and loading. Both run
on two threads, and our whole process's processor time is set against that of vcube's search alone.
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

from informed import SAMPLES, instances, scramble
from timing import SHARED, agree, measure, scratch

import permsearch
from permsearch.tables.store import cache as store

ROOT, RELEASE = Path(__file__).parents[2], "df2f9ab"
TWSEARCH_SAMPLES = SHARED / "samples" / "twsearch" / "main"
# The first levels, and 12! * 2 ** 11.
EDGES, ALL_EDGES = [1, 18, 243, 3240, 42807, 555866, 7070103, 87801812], 980_995_276_800


def cubes(length):
    return [moves for moves, shortest in instances("cube3.txt") if shortest == length]


def all_seventeens():
    """The shared cubes of 17 moves, and twenty more."""
    lines = Path(__file__).with_name("cubes17.txt").read_text().splitlines()
    return cubes(17) + [line for line in lines if not line.startswith("#")]


def run(tree, *arguments, given=""):
    os.environ["PYTHONPATH"] = os.pathsep.join([str(tree / "core"), str(tree / "plugins")])
    return measure(sys.executable, "-m", "permsearch", *arguments, "--memory", "11G", given=given)


def build(tree, spec, size):
    store.clear()
    built = run(tree, "table", spec, "--patterns", size)
    stored = sum(each.size for each in store.listing()) / 2**20
    print(f"  {stored:.0f} MiB built in {built.seconds:.0f} s", end=", ")
    print(f"{built.cpu:.0f} s of CPU, peak {built.megabytes:.0f} MB", flush=True)


def solve(tree, spec, scrambles, threads):
    """The lengths, the seconds of search, and of CPU. An easy first position pays for loading."""
    puzzle = permsearch.load(spec)
    easy = " ".join(scrambles[0].split()[:8])
    states = [puzzle.format(puzzle.play(moves)) for moves in [easy, *scrambles]]
    options = "--json", "--strategy", "idastar", "--engine", "compiled", "--threads", threads
    whole = run(tree, "solve", spec, "--file", "-", *options, given="\n".join(states))
    records = whole.records[1:]
    print(f"  {sum(record['generated'] for record in records) / 1e6:.0f} M nodes", end=", ")
    seconds = shown([each["seconds"] for each in records], whole)
    return [each["length"] for each in records], seconds, whole.cpu


def shown(times, whole):
    each = ", ".join(f"{seconds:.2f}" for seconds in times)
    print(f"{sum(times):.2f} s of search ({each}); {whole.cpu:.1f} s of CPU in all", flush=True)
    return sum(times)


def vcube_on(scrambles):
    program = os.environ.get("VCUBE") or sys.exit("skipped: set VCUBE to vcube's program")
    measure(program, "--coord=112", "--no-input")
    whole = measure(program, "--coord=112", "-O", "-w", 2, given="\n".join(scrambles) + "\n")
    rows = [line.split() for line in whole.output.splitlines()]
    print("  vcube", end=", ")
    return [int(row[2]) for row in rows], shown([float(row[1]) for row in rows], whole)


def vcube(_):
    ours = {}
    for spec, lengths in ("cube3", (17, 18)), (TWSEARCH_SAMPLES / "3x3x3.tws", (17,)):
        print(f" {getattr(spec, 'name', spec)}")
        build(ROOT, spec, "2500M")
        for length in lengths:
            scrambles = all_seventeens() if length == 17 else cubes(length)
            found, seconds, cpu = solve(ROOT, spec, scrambles, threads=2)
            agree(spec, found, [length] * len(found))
            if spec == "cube3":
                theirs, peer = vcube_on(scrambles)
                agree("vcube", theirs, found)
                print(f"  {length} moves: {cpu / peer:.2f} of the CPU time of vcube's search")
            else:
                print(f"  {length} moves: {seconds / ours[length]:.2f} of the time for cube3")
            ours[length] = seconds


def beside_release(released, spec, scrambles):
    print(f" {getattr(spec, 'name', spec)}: {RELEASE}, and then this checkout")
    results = []
    for tree in (released, ROOT):
        build(tree, spec, "1G")
        results.append(solve(tree, spec, scrambles, threads=2))
    (old, before, _), (new, now, _) = results
    agree(spec, new, old)
    print(f"  lengths {new}: {before / now:.1f} times as fast")


def release(released):
    beside_release(released, "cube3", cubes(17))


def samples(released):
    for name in ("kilominx.tws", "FTO.tws"):
        path, length = TWSEARCH_SAMPLES / name, SAMPLES[name][0]
        scrambles = [scramble(permsearch.load(path), length, Random(seed)) for seed in range(5)]
        beside_release(released, path, scrambles)


def edges(_):
    counted = run(ROOT, "census", "cube3:pieces=edges", "--json")
    counts = counted.records[0]["counts"]
    agree("the edges", (counts[: len(EDGES)], sum(counts)), (EDGES, ALL_EDGES))
    print(f"  {counts}\n  {counted.seconds:.0f} s, {counted.cpu:.0f} s of CPU", end=", ")
    print(f"peak {counted.megabytes:.0f} MB")


if __name__ == "__main__":
    with scratch() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "core", "plugins"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for part in (vcube, release, samples, edges):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                print(part.__name__, flush=True)
                part(folder)
