"""Single positions in spaces too large for a table.

    TWSEARCH=... python tests/benchmarks/informed.py [PART...]

The parts are korf, korf24, cube, samples, cold and engines.

Tables are built beforehand and timed apart. Search times are those that each program reports.
"""

import re
import statistics
import sys
from random import Random

from timing import PERMSEARCH, SHARED, agree, measure, median, scratch, twsearch

import permsearch
from permsearch.tables.store import cache as store

KORF_GOAL = "--goal", " ".join(map(str, range(16)))
KORF_RUNS = 21  # one is too short to outlast a neighbour's load
# The length of the scrambles, and the depth to which twsearch fills its table beforehand.
SAMPLES = {"kilominx.tws": (11, 6), "FTO.tws": (14, 8), "lo55.tws": (12, 6)}


def instances(name):
    lines = (SHARED / "data" / name).read_text().splitlines()
    pairs = [line.split(";") for line in lines if not line.startswith("#")]
    return [(text.strip(), *map(int, numbers)) for text, *numbers in pairs]


def build(*arguments):
    store.clear()
    run = measure(PERMSEARCH, "table", *arguments, "--memory", "4G")
    size = sum(stored.size for stored in store.listing()) / 2**20
    print(f"  built {size:.0f} MiB of tables in {run.seconds:.0f} s, peak {run.megabytes:.0f} MB")


def solve(spec, states, *options):
    return measure(
        PERMSEARCH, "solve", spec, "--file", "-", "--json", *options, given="\n".join(states)
    )


def total(records, field):
    return sum(record[field] for record in records)


def korf():
    states, lengths = zip(*instances("korf100.txt"), strict=True)
    build("sliding:4x4", *KORF_GOAL, "--patterns", "700M")
    runs, rates = [], []
    for _ in range(KORF_RUNS):
        run = solve("sliding:4x4", states, *KORF_GOAL, "--memory", "1G", "--threads", 1)
        agree("korf100", [record["length"] for record in run.records], list(lengths))
        later = run.records[1:]  # the first one's time includes loading the tables
        runs.append(run)
        rates.append(total(later, "generated") / total(later, "seconds") / 1e6)
    run = median(runs)
    print(f"  all 100 in {run.seconds:.2f} s and {run.megabytes:.0f} MB", end=", ")
    print(f"mean {total(run.records, 'generated') / 100:,.0f} nodes", end=", ")
    print(f"{statistics.median(rates):.1f} M nodes/s on one thread", end=" ")
    print(f"({min(rates):.1f} to {max(rates):.1f})")
    for views in ("true", "false"):
        split = f"patterns:pieces=1+2+3+4+5+6+7/8+9+10+11+12+13+14+15,views={views}"
        options = "--strategy", "idastar", "--heuristic", split, "--threads", 1
        records = solve("sliding:4x4", states, *KORF_GOAL, *options).records
        agree(split, [record["length"] for record in records], list(lengths))
        print(f"  the 7-8 split, views={views}: {total(records, 'generated') / 100:,.0f} nodes")


def korf24():
    states, lengths, published = zip(*instances("korf24.txt"), strict=True)
    goal = "--goal", " ".join(map(str, range(25)))
    build("sliding:5x5", *goal, "--patterns", "1G")
    run = solve("sliding:5x5", states, *goal, "--memory", "4G", "--threads", 2)
    agree("korf24", [record["length"] for record in run.records], list(lengths))
    print(f"  all ten in {run.seconds:.0f} s and {total(run.records, 'generated'):,} nodes", end="")
    print(f", beside Korf and Felner's {sum(published):,}")


def ours_on(spec, scrambles):
    """An easy first position takes the cost of loading the tables."""
    puzzle = permsearch.load(spec)
    states = [
        puzzle.format(puzzle.play(moves))
        for moves in [" ".join(scrambles[0].split()[:8]), *scrambles]
    ]
    run = solve(spec, states, "--threads", 2, "--strategy", "idastar", "--engine", "compiled")
    records = run.records[1:]
    rate = total(records, "generated") / total(records, "seconds") / 1e6
    print(
        f"  permsearch, {len(records)} positions: {total(records, 'seconds'):.2f} s of search",
        end=", ",
    )
    print(f"{rate:.0f} M nodes/s, {run.seconds:.1f} s in all", flush=True)
    return [record["length"] for record in records], total(records, "seconds")


def theirs_on(definition, scrambles, *options):
    command = twsearch(), "-M", 1024, "-t", 2, "--nowrite", *options, "-s", definition
    run = measure(*command, given="\n".join(scrambles) + "\n")
    filling = seconds = 0
    lengths, solving = [], False
    for line in run.output.splitlines():
        solving = solving or line.startswith("Solving")
        if found := re.match(r"Found 1 solution max depth (\d+) .* in (\S+) rate", line):
            lengths.append(int(found[1]))
            seconds += float(found[2])
        elif found := re.match(r"Filling .* in (\S+) rate", line):
            filling += float(found[1])
            seconds -= float(found[1]) * solving
    print(f"  twsearch: {seconds:.2f} s of search, {filling:.0f} s filling its table", flush=True)
    return lengths, seconds


def cube():
    every = [each for each in instances("cube3.txt") if each[1] <= 17]
    sixteen = [moves for moves, length in every if length == 16]
    definition = SHARED / "definitions" / "cube3_rot.tws"
    lengths, peer = theirs_on(definition, sixteen, "--startprunedepth", 9, "--fillpref", 0)
    agree("twsearch", lengths, [16] * len(sixteen))
    for spec in (definition, "cube3"):
        build(spec, "--patterns", "1G")
        found, seconds = ours_on(spec, sixteen)
        agree(spec, found, lengths)
        print(f"  {getattr(spec, 'name', spec)}: {peer / seconds:.1f} times as fast")
    others, lengths = zip(*(each for each in every if each[1] != 16), strict=True)
    agree("cube3", ours_on("cube3", others)[0], list(lengths))


def samples():
    for name, (length, depth) in SAMPLES.items():
        path = SHARED / "samples" / "twsearch" / "main" / name
        print(f" {name}")
        scrambles = [scramble(permsearch.load(path), length, Random(seed)) for seed in range(5)]
        lengths, peer = theirs_on(path, scrambles, "--startprunedepth", depth, "--fillpref", 0)
        build(path, "--patterns", "1G")
        found, seconds = ours_on(path, scrambles)
        agree(name, found, lengths)
        print(f"  lengths {lengths}: {peer / seconds:.2f} times as fast")


def scramble(puzzle, length, random):
    """No move is followed by one that touches the same slots."""
    moves = [random.choice(puzzle.moves)]
    while len(moves) < length:
        move = random.choice(puzzle.moves)
        if move.cases[0].moved != moves[-1].cases[0].moved:
            moves.append(move)
    return " ".join(move.name for move in moves)


def ten_moves():
    return "cube3", "--scramble", " ".join(instances("cube3.txt")[0][0].split()[:10])


def cold():
    sliding = permsearch.load("sliding:4x4")
    forty = sliding.format(next(permsearch.random_states(sliding, 1, seed=0, distance=40)))
    for job in (ten_moves(), ("sliding:4x4", forty)):
        store.clear()
        run = measure(PERMSEARCH, "solve", *job, "--json")
        print(f"  {job[0]}, {run.records[0]['length']} moves, no stored table: {run.seconds:.2f} s")


def engines():
    puzzle, seconds = permsearch.load("cube3"), {}
    state = puzzle.format(puzzle.play(ten_moves()[2]))
    for engine in ("python", "compiled"):
        run = solve("cube3", [state] * 2, "--strategy", "bidirectional", "--engine", engine)
        first, second = seconds[engine] = [record["seconds"] for record in run.records]
        agree(engine, run.records[1]["length"], 10)
        print(f"  bidirectional, {engine}: {second:.3f} s, or {first:.2f} s as a first query")
    print(f"  {seconds['python'][1] / seconds['compiled'][1]:.0f} times as fast")


if __name__ == "__main__":
    with scratch():
        for part in (korf, korf24, cube, samples, cold, engines):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                print(part.__name__, flush=True)
                part()
