"""`Puzzle.from_arrays` beside a plain Python search and a C++ program with the same rules.

python tests/benchmarks/arrays.py [speed] [plain] [compiling] [levels] [beam]
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path
from time import perf_counter

import numpy as np
from timing import SHARED, agree, measure

import permsearch
from permsearch import Limits, Puzzle

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "examples"))
import rush_hour_arrays  # noqa: E402
import sokoban  # noqa: E402
import sokoban_arrays  # noqa: E402

LEVEL = """
##########
#.      .#
#  $ $   #
#   #  # #
#  $ $   #
#    @   #
#.  #   .#
##########
"""
BOARD = "xooOOoIoKoEoBIoKDEMBoAADoMCoLooNNCHLPooFGHoPJJFGH"
DISCS = 10


def move_disc(state):
    """Hanoi with four pegs: `state[disc]` is a peg, and disc 0 is the smallest."""
    covered = 0  # the pegs that hold a smaller disc, as bits
    for disc in range(len(state)):
        peg = state[disc]
        if not covered >> peg & 1:
            covered |= 1 << peg
            for to in range(4):
                if not covered >> to & 1:
                    state[disc] = to
                    yield 4 * peg + to
            if covered == 15:
                return


def hanoi(discs=DISCS):
    names = [f"{one}{other}" for one in "ABCD" for other in "ABCD"]
    return Puzzle.from_arrays(move_disc, names, [4] * discs, [[3] * discs], start=[0] * discs)


def puzzles():
    return {
        "sokoban": sokoban_arrays.from_rows(LEVEL.strip().splitlines()),
        "rush_hour": rush_hour_arrays.puzzle(BOARD),
        "hanoi": hanoi(),
    }


def plain_sokoban(start, steps, floor, live, targets):
    goal = frozenset(cell for cell, is_target in enumerate(targets) if is_target)

    def children(state):
        player, boxes = state
        for step in steps:
            to = player + step
            if to not in boxes:
                if floor[to]:
                    yield to, boxes
            elif live[to + step] and to + step not in boxes:
                yield to, boxes - {to} | {to + step}

    return (start[0], frozenset(start[1:])), children, lambda state: state[1] == goal


def plain_rush_hour(start, covers, walls):
    def children(state):
        occupied = walls
        for cover, at in zip(covers, state, strict=False):
            occupied |= cover[at]
        for car, at in enumerate(state):
            cover = covers[car]
            others = occupied ^ cover[at]
            for way in (1, -1):
                to = at + way
                while cover[to] and not cover[to] & others:  # each row ends with a 0
                    yield (*state[:car], to, *state[car + 1 :])
                    to += way

    return start, children, lambda state: not covers[0][state[0] + 1]


def plain_hanoi(start):
    def children(state):
        free = [0, 1, 2, 3]
        for disc, peg in enumerate(state):
            if peg in free:
                free.remove(peg)
                if not free:
                    return
                for to in free:
                    yield (*state[:disc], to, *state[disc + 1 :])

    return start, children, ((3,) * len(start)).__eq__


def textbook(start, children, is_goal):
    """The length of a shortest solution, or None."""
    parents, queue = {start: None}, deque([start])
    while queue:
        for child in children(state := queue.popleft()):
            if child not in parents:
                parents[child] = state
                if is_goal(child):
                    length = 0
                    while (child := parents[child]) is not None:
                        length += 1
                    return length
                queue.append(child)
    return None


def timed(work, runs=3):
    """The outcome, and the median of the seconds."""
    seconds = []
    for _ in range(runs):
        began = perf_counter()
        outcome = work()
        seconds.append(perf_counter() - began)
    return outcome, statistics.median(seconds)


def searcher(puzzle, threads, **options):
    options = {"strategy": "bfs", "engine": "compiled"} | options
    return lambda: permsearch.solve(puzzle, None, limits=Limits(threads=threads), **options).length


def speed():
    """Breadth-first search, once Numba and the rule are loaded."""
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/arrays"
        subprocess.run(
            ["c++", "-O3", "-march=native", HERE / "arrays.cpp", "-o", program], check=True
        )
        for name, puzzle in puzzles().items():
            lists = [
                np.ravel(each).astype(int) for each in (puzzle.start, *puzzle.array_rules.args)
            ]
            given = " ".join([name, *(str(n) for each in lists for n in (len(each), *each))])
            runs = [measure(program, given=given).output.split() for _ in range(3)]
            by_hand = statistics.median(float(run[2]) for run in runs)
            searcher(puzzle, 2)()
            (length, one), (_, two) = timed(searcher(puzzle, 1)), timed(searcher(puzzle, 2))
            agree(name, length or -1, int(runs[0][0]))
            print(
                f"{name}: {int(runs[0][1]):,} states, {length} moves; C++ {by_hand:.3f} s; "
                f"one thread {one:.3f} s, {one / by_hand:.2f} times that; two {two:.3f} s, "
                f"{one / two:.2f} times as fast"
            )


def plain():
    for name, puzzle in puzzles().items():
        args = [np.asarray(each).tolist() for each in puzzle.array_rules.args]
        rules = globals()[f"plain_{name}"](puzzle.start, *args)
        theirs, python = timed(lambda rules=rules: textbook(*rules), runs=1)
        searcher(puzzle, 1)()
        ours, one = timed(searcher(puzzle, 1), runs=1)
        agree(name, ours, theirs)
        print(f"{name}: Python {python:.2f} s; ours {one:.3f} s, {python / one:.1f} times")


COMPILING = """
import sys, time
sys.path.insert(0, {here!r})
from arrays import *
from permsearch import jit
jit.load()
def first(puzzle):
    began = perf_counter()
    permsearch.solve(puzzle, None, strategy="bfs", engine="compiled")
    return perf_counter() - began
print(*(f"{{first(each):.2f}}" for each in {puzzles}))
"""
SMALL = {
    "sokoban": "[sokoban_arrays.puzzle(), sokoban_arrays.from_rows(['#@$ .#'])]",
    "rush_hour": "[rush_hour_arrays.puzzle(), rush_hour_arrays.puzzle('oooAAoooo')]",
    "hanoi": "[hanoi(3), hanoi(4)]",
}


def compiling():
    """The first compiled search of a process, after importing Numba, and then another level."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        for name, small in [("our own kernels", SMALL["hanoi"]), *SMALL.items()]:
            for rule in Path(folder).rglob("entry-*"):
                rule.unlink()
            program = COMPILING.format(here=str(HERE), puzzles=small)
            first, second = (measure(sys.executable, "-c", program).output.split() for _ in "12")
            print(
                f"{name}: {first[0]} s; another level {first[1]} s; the next process {second[0]} s"
            )


def levels():
    """Every listed board and level, at its listed length."""
    lines = (SHARED / "data/rush_hour.txt").read_text().splitlines()
    boards = [line.split() for line in lines if line and not line.startswith("#")]
    found = [searcher(rush_hour_arrays.puzzle(board[1]), None)() for board in boards]
    agree("Rush Hour", found, [int(board[0]) for board in boards])
    text = (SHARED / "data/microban.txt").read_text()
    found = [searcher(sokoban_arrays.from_rows(rows), None)() for rows in sokoban.read_levels(text)]
    agree("Microban", found, list(map(int, re.findall(r"; moves (\d+)", text))))
    print(f"{len(boards)} boards and {len(found)} levels have their listed lengths")


def beam(size=24, width=1000):
    """A two-layer network, whose weights are set by hand so that it counts the gaps."""
    puzzle, pairs = permsearch.load(f"pancake:{size}"), np.eye(size, k=-1) - np.eye(size)
    first = np.tile(np.hstack([pairs, -pairs]), 2).astype(np.float32)
    plate = np.eye(size)[-1] * size
    bias = np.concatenate([sign * plate - least for least in (1, 2) for sign in (1, -1)])
    bias, second = bias.astype(np.float32), np.repeat([1, -1], 2 * size).astype(np.float32)

    def network(states):
        return np.maximum(states.astype(np.float32) @ first + bias, 0) @ second

    network.batched = True
    flips = np.array([[*reversed(range(n)), *range(n, size)] for n in range(2, size + 1)])

    def in_numpy(start):
        level, length = np.array([start], np.uint8), 0
        while not (level == np.arange(size)).all(axis=1).any():
            children = np.unique(level[:, flips].reshape(-1, size).copy().view(f"V{size}"))
            children = children.view(np.uint8).reshape(-1, size)
            level, length = children[np.argsort(network(children))[:width]], length + 1
        return length

    def ours(start):
        options = {"strategy": f"beam:width={width}", "heuristic": lambda *_: network}
        return permsearch.solve(puzzle, start, **options).length

    starts = list(permsearch.random_states(puzzle, 5, seed=1))
    ours(starts[0])
    for search in (in_numpy, ours):
        lengths, seconds = timed(lambda search=search: list(map(search, starts)))
        print(f"{search.__name__}: {seconds:.2f} s for the lengths {lengths}")


if __name__ == "__main__":
    for job in sys.argv[1:] or ["speed", "plain", "compiling", "levels", "beam"]:
        globals()[job]()
