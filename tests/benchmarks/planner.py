"""`auto` beside every named strategy that is optimal, each from an empty store.

    python tests/benchmarks/planner.py [NAME...]

Times are those of the whole process. `auto` runs first, and a named strategy is stopped once it has
taken longer than the best so far, since it can then no longer be the best.
"""

import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from timing import SHARED, agree, scratch

import permsearch
from permsearch.tables.store import cache

ROOT = Path(__file__).parents[2]
NAMED = ["bidirectional", "idastar", "table", "astar", "bfs", "dijkstra", "iddfs"]
LONGEST = 120  # seconds


def hanoi(discs, pegs):
    """A slot for each disc on each peg, which holds an x where the disc is."""
    moves = {}
    for start in range(pegs):
        for end in set(range(pegs)) - {start}:
            moves[f"{start}to{end}"] = [
                f"({disc * pegs + start} {disc * pegs + end}) if {disc * pegs + start}=x"
                + "".join(f" and {n * pegs + peg}=o" for n in range(disc) for peg in (start, end))
                for disc in range(discs)
            ]
    goal = ("o" * (pegs - 1) + "x") * discs
    puzzle = permsearch.PermutationPuzzle.from_cycles(moves, goal)
    return puzzle, ("x" + "o" * (pegs - 1)) * discs


def hanoi_by_hand(discs):
    sys.path.insert(0, str(ROOT / "examples" / "hanoi_plugin" / "src"))
    from permsearch_hanoi.puzzle import Hanoi

    return Hanoi(discs, 4), "A" * discs


def klotski():
    """A block is the label in its top left cell, and `o` in its others."""
    shapes = {"B": (2, 2), "V": (2, 1), "H": (1, 2), "s": (1, 1)}
    moves = {}
    for label, (height, width) in shapes.items():
        for row in range(6 - height):
            for column in range(5 - width):
                old = [(row + r, column + c) for r in range(height) for c in range(width)]
                for way, (down, right) in {"D": (1, 0), "R": (0, 1)}.items():
                    new = [(r + down, c + right) for r, c in old]
                    if all(r < 5 and c < 4 for r, c in new):
                        length = height if down else width
                        firsts = [cell for cell in old if cell not in new]
                        runs = [
                            [4 * (r + n * down) + c + n * right for n in range(length + 1)]
                            for r, c in firsts
                        ]
                        cycles = "".join(f"({' '.join(map(str, run))})" for run in runs)
                        empty = "".join(f" and {run[-1]}=_" for run in runs)
                        moves[f"{label}{row}{column}{way}"] = (
                            f"{cycles} if {4 * row + column}={label}{empty}"
                        )
    start = "V B o V o o o o V H o V o s s o s _ _ s"
    goal = "? " * 13 + "B o ? ? o o ?"
    make = permsearch.PermutationPuzzle.from_cycles
    return make(moves, goal, home=start, metric="quarter"), start


def shuffled(spec, seed=0):
    puzzle = permsearch.load(spec)
    return puzzle, next(permsearch.random_states(puzzle, 1, seed=seed))


def played(spec, moves):
    puzzle = permsearch.load(spec)
    return puzzle, puzzle.play(moves)


def given(spec, start):
    return permsearch.load(spec), start


def priced(job, cost):
    puzzle, start = job
    return puzzle.with_costs({move.name: cost(move.name) for move in puzzle.moves}), start


RINGS = SHARED / "cases" / "two_rings.toml"
JOBS = {
    "two-rings": lambda: given(RINGS, "bbbbrrbrbbrbbbbbrrrrrrbrbrbbbrrrbrrrrb"),
    "two-rings-random": lambda: shuffled(RINGS),
    "hanoi-as-data": lambda: hanoi(11, 4),
    "hanoi-by-hand": lambda: hanoi_by_hand(10),
    "klotski": klotski,
    "lrx:14": lambda: shuffled("lrx:14"),
    "sliding:4x4": lambda: shuffled("sliding:4x4"),
    "cube3": lambda: played("cube3", "D L' D' B2 U2 L F2 D2 R' U' B F' L2"),
    "pancake:12": lambda: shuffled("pancake:12"),
    "pancake:30": lambda: shuffled("pancake:30"),
    "burnt-pancake:14": lambda: shuffled("burnt-pancake:14"),
    "topspin:14": lambda: shuffled("topspin:14"),
    "corner-rotation:3x4": lambda: shuffled("corner-rotation:3x4"),
    "cube2": lambda: shuffled("cube2"),
    "pancake:50": lambda: shuffled("pancake:50"),
    "costly-tiles": lambda: priced(shuffled("sliding:3x4"), lambda name: 2 if name in "UD" else 1),
    "costly-cube2": lambda: priced(shuffled("cube2"), lambda name: 2 if "2" in name else 1),
    "costly-pancakes": lambda: priced(shuffled("pancake:10"), int),
    "diamond": lambda: given("diamond", "1324506"),
}


def run(job, strategy, patience):
    """The seconds and the cost, or None if it gave no answer in time."""
    cache.clear()
    began = perf_counter()
    try:
        command = [sys.executable, __file__, "--one", job, strategy]
        done = subprocess.run(command, capture_output=True, text=True, timeout=patience)
    except subprocess.TimeoutExpired:
        return None
    length, _, answered = done.stdout.strip().partition(" ")
    return (perf_counter() - began, int(length), answered) if length.isdigit() else None


def compare(job):
    seconds, length, answered = run(job, "auto", LONGEST) or sys.exit(f"{job}: auto gave no answer")
    best, winner = seconds, "no other"
    for strategy in sorted(NAMED, key=lambda name: name != answered):
        if found := run(job, strategy, best * 1.2 if winner == "no other" else best):
            agree(f"{job}, {strategy}", found[1], length)
            best, winner = found[0], strategy
    print(f"{job:20} cost {length:4}  auto {seconds:5.1f} s by {answered:13}", end=" ")
    print(f"best {best:5.1f} s by {winner:13}  ratio {seconds / max(best, 1):.1f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        result = permsearch.solve(*JOBS[sys.argv[2]](), strategy=sys.argv[3])
        print(result.cost, result.strategy)
    else:
        with scratch():
            for name in sys.argv[1:] or JOBS:
                compare(name)
