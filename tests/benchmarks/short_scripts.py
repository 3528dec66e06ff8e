"""Jobs that a short script does well, each beside that script.

    python tests/benchmarks/short_scripts.py [--runs 3] [census] [thin] [oracle] [jobs]

`census` and `thin` time whole processes. The others time calls in this process, once tables are
stored and modules loaded. The two sides run in turn, and their answers are compared.
"""

import argparse
import statistics
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from timing import PERMSEARCH, SHARED, agree, measure, median, scratch

import permsearch
from permsearch import Limits

NUMPY_CENSUS = Path(__file__).with_name("numpy_census.py")
RANDOM = np.random.default_rng(0)


def show(job, ours, theirs):
    print(f"{job:<50}{ours:8.3f} s{theirs:8.3f} s{theirs / ours:7.2f} times as fast", flush=True)


def census(runs):
    for name, pieces in ("lrx", 30), ("pancake", 28), ("topspin", 28):
        goal = "0" * (pieces // 2) + "1" * (pieces // 2)
        command = PERMSEARCH, "census", f"{name}:{pieces}", "--goal", goal, "--json", "--threads", 2
        script = sys.executable, NUMPY_CENSUS, name, pieces
        pairs = [(measure(*command), measure(*script)) for _ in range(runs)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        agree(name, ours.records[0]["counts"], theirs.records[0]["counts"])
        show(f"census {name}:{pieces}", ours.seconds, theirs.seconds)


def thin(runs):
    """The planner and `--quick`, beside the best of the named strategies that end at all."""
    command = PERMSEARCH, "solve", SHARED / "cases" / "cyclic.toml", "--scramble", "A99999"

    def seconds(*options):
        run = median([measure(*command, "--json", *options) for _ in range(runs)])
        agree("cyclic", run.records[0]["length"], 99_999)
        return run.seconds

    best = min(seconds("--strategy", name) for name in ("bfs", "bidirectional"))
    show("cyclic.toml", seconds(), best)
    show("cyclic.toml --quick", seconds("--quick"), best)


def timed(runs, *calls):
    """The median seconds of each call, and its result. A first round warms them up."""
    results, times = [call() for call in calls], []
    for call in calls * runs:
        began = perf_counter()
        call()
        times.append(perf_counter() - began)
    return [statistics.median(times[n :: len(calls)]) for n in range(len(calls))], results


def oracle(runs):
    puzzle = permsearch.load("lrx:11")
    permsearch.table(puzzle)
    states = RANDOM.permuted(np.tile(np.arange(11), (1_000_000, 1)), axis=1)
    (seconds,), _ = timed(runs, lambda: permsearch.table(puzzle).distances(states))
    print(f"lrx:11, distances of a million states: {seconds:.3f} microseconds each")
    for distance in 10, 25, 40, 52:

        def draw(array, distance=distance):
            return permsearch.random_states(puzzle, 100_000, distance=distance, array=array)

        seconds, results = timed(runs, lambda: list(draw(False)), lambda: draw(True))
        for drawn in results:
            agree("draws", set(permsearch.table(puzzle).distances(np.array(drawn))), {distance})
        tuples, rows = (10 * each for each in seconds)
        print(f"  100,000 at distance {distance}: {tuples:.2f} as tuples, {rows:.2f} as an array")


def sources(puzzle):
    return np.array([case.source for case in puzzle.cases])


def walked(puzzle, moves):
    states, table = np.tile(np.array(puzzle.home, np.uint8), (len(moves), 1)), sources(puzzle)
    for column in moves.T:
        states = np.take_along_axis(states, table[column], axis=1)
    return states


def packed(states):
    return states.astype(np.uint64) @ (16 ** np.arange(states.shape[-1], dtype=np.uint64))


def random_boards():
    """a million solvable 15-puzzles"""
    puzzle, count = permsearch.load("sliding:4x4"), 1_000_000

    def script():
        boards = RANDOM.permuted(np.tile(np.arange(16, dtype=np.uint8), (count, 1)), axis=1)
        columns, blank = boards.T.copy(), boards.argmin(axis=1)
        odd = (blank // 4 + blank % 4) % 2 == puzzle.solvability(tuple(range(16))).solvable
        for slot in range(15):
            odd ^= np.logical_xor.reduce(columns[slot] > columns[slot + 1 :])
        swapped = np.array([0, 2, 1, *range(3, 16)], np.uint8)
        boards[odd] = swapped[boards[odd]]
        return boards

    def check(boards):
        return len(boards), all(puzzle.solvability(row).solvable for row in boards[:200].tolist())

    return lambda: permsearch.random_states(puzzle, count, array=True), script, check


def random_walks():
    """200,000 walks of 30 moves on topspin:20"""
    puzzle = permsearch.load("topspin:20")
    moves = RANDOM.integers(len(puzzle.moves), size=(200_000, 30))
    return lambda: puzzle.play_many(moves), lambda: walked(puzzle, moves), np.ndarray.tobytes


def best_moves():
    """the best move in 200,000 states of pancake:10"""
    puzzle = permsearch.load("pancake:10")
    table, states = permsearch.table(puzzle), permsearch.random_states(puzzle, 200_000, array=True)

    def ranks(rows):
        columns, total = rows.T.copy(), 0
        for slot in range(9):
            smaller = (columns[slot] > columns[slot + 1 :]).sum(axis=0, dtype=np.uint8)
            total = total * (10 - slot) + smaller.astype(np.int32)
        return total

    depths = np.zeros(table.total, np.uint8)
    for depth in range(len(table.counts)):
        depths[ranks(table.states(depth, array=True))] = depth

    def ours():
        children, _ = puzzle.successors_many(states)
        return table.distances(children.reshape(-1, 10)).reshape(len(states), -1).argmin(axis=1)

    def script():
        return np.argmin([depths[ranks(states[:, move])] for move in sources(puzzle)], axis=0)

    return ours, script, np.ndarray.tolist


def near_states():
    """distances of 200,000 states of pancake:16, to depth 5"""
    puzzle = permsearch.load("pancake:16")
    table = permsearch.table(puzzle, limits=Limits(depth=5))
    states = walked(puzzle, RANDOM.integers(15, size=(200_000, 5)))
    keys = np.concatenate([packed(table.states(depth, array=True)) for depth in range(6)])
    depths, keys = np.repeat(range(6), table.counts)[np.argsort(keys)], np.sort(keys)

    def script():
        return depths[keys.searchsorted(packed(states))]

    return lambda: table.distances(states), script, np.ndarray.tolist


def three_colours():
    """the census of lrx:16 with three labels"""
    goal = "0" * 5 + "1" * 5 + "2" * 6

    def script():
        seen, top, counts = np.zeros(3**16, bool), 3**15, []
        frontier = np.array([int(goal[::-1], 3)])
        seen[frontier] = True
        while len(frontier):
            counts.append(len(frontier))
            x, found = frontier, []
            for child in x // 3 + x % 3 * top, x % top * 3 + x // top, x + 2 * (x % 3 - x // 3 % 3):
                found.append(child[~seen[child]])
                seen[found[-1]] = True
            frontier = np.concatenate(found)
        return counts

    return lambda: permsearch.census(permsearch.load("lrx:16", goals=[goal])).counts, script, list


def jobs(runs):
    for job in random_boards, random_walks, best_moves, near_states, three_colours:
        ours, script, summary = job()
        seconds, results = timed(runs, ours, script)
        agree(job.__name__, *map(summary, results))
        show(job.__doc__, *seconds)


def main():
    parts = {part.__name__: part for part in (census, thin, oracle, jobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with scratch():
        print(f"{'':<50}{'ours':>10}{'theirs':>10}")
        for name in options.parts or parts:
            parts[name](options.runs)


if __name__ == "__main__":
    main()
