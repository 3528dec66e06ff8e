"""Plain `solve` of puzzles written as functions, beside the textbook's loop on the same functions.

python tests/benchmarks/functions.py [RUNS] [NAME...]    CPU time, in large searches and tiny ones
python tests/benchmarks/functions.py levels              every listed Rush Hour and Microban length
"""

import gc
import math
import re
import sys
from collections import deque
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from timing import SHARED, agree

import permsearch
from permsearch import Puzzle

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
import rush_hour
import sokoban
import water_sort


def path_to(parents, key):
    names = []
    while parents[key]:
        key, name = parents[key]
        names.append(name)
    return names[::-1]


def bfs(start, successors, is_goal):
    parents, queue = {start: None}, deque([start])
    while queue:
        state = queue.popleft()
        for name, child in successors(state):
            if child not in parents:
                parents[child] = state, name
                if is_goal(child):
                    return len(path_to(parents, child))
                queue.append(child)
    return None


def keyed_bfs(start, successors, is_goal, key):
    parents, queue = {key(start): None}, deque([(start, key(start))])
    while queue:
        state, own = queue.popleft()
        for name, child in successors(state):
            if (other := key(child)) not in parents:
                parents[other] = own, name
                if is_goal(child):
                    return len(path_to(parents, other))
                queue.append((child, other))
    return None


def dijkstra(start, successors, is_goal):
    parents, costs, order, queue = {start: None}, {start: 0}, count(1), [(0, 0, start)]
    while queue:
        spent, _, state = heappop(queue)
        if spent > costs[state]:
            continue
        if is_goal(state):
            path_to(parents, state)
            return spent
        for name, child, cost in successors(state):
            if (g := spent + cost) < costs.get(child, math.inf):
                costs[child], parents[child] = g, (state, name)
                heappush(queue, (g, next(order), child))
    return None


def astar(start, successors, is_goal, heuristic):
    """With a closed set, which a consistent heuristic allows, and ties to the deepest state."""
    parents, costs, order, closed = {start: None}, {start: 0}, count(1), set()
    queue = [(heuristic(start), 0, 0, start)]
    while queue:
        state = heappop(queue)[3]
        if state in closed:
            continue
        spent = costs[state]
        if is_goal(state):
            path_to(parents, state)
            return spent
        closed.add(state)
        for name, child, cost in successors(state):
            if (g := spent + cost) < costs.get(child, math.inf):
                costs[child], parents[child] = g, (state, name)
                heappush(queue, (g + heuristic(child), -g, next(order), child))
    return None


def grid(size):
    """Corner to corner, among random walls on 35% of the cells. A diagonal step costs root 2."""
    random, last, root = Random(1), size - 1, math.sqrt(2)
    cells = [(x, y) for x in range(size) for y in range(size)]
    free = {(x, y) for x, y in cells if random.random() > 0.35 or abs(x + y - last) > last - 4}
    ways = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    ways = [(f"{x:+}{y:+}", x, y, root if x and y else 1.0) for x, y in ways]

    def steps(cell):
        x, y = cell
        for name, right, down, cost in ways:
            if (to := (x + right, y + down)) in free:
                yield name, to, cost

    def octile(cell):
        across, down = last - cell[0], last - cell[1]
        return max(across, down) + (root - 1) * min(across, down)

    return (0, 0), steps, lambda cell: cell == (last, last), {"heuristic": octile}


def pancakes(stack):
    """A flip costs as much as it has pancakes."""
    goal, flips = tuple(sorted(stack)), [(str(n), n) for n in range(2, len(stack) + 1)]

    def steps(state):
        for name, n in flips:
            yield name, state[n - 1 :: -1] + state[n:], n

    return stack, steps, lambda state: state == goal, {}


def example(puzzle, start=None):
    start = puzzle.start if start is None else puzzle.parse(start)
    options = {"key": puzzle.key} if puzzle.has_key else {}
    return start, puzzle._as_written("successors"), puzzle.is_goal, options


def tubes(colours):
    measures = list("abcdefghijklmnopqrstuvwxyz"[:colours] * 4)
    Random(1).shuffle(measures)
    return " ".join(re.findall("....", "".join(measures))) + " - - -"


ROOM = ["########", "#.    .#", "# $  $ #", "#  @   #", "# $  $ #", "#.    .#", "########"]
JAM = "BBoCCoooDDoEAAFoxEGoFHHoGIIoJoooKKJo"  # a wall bars the exit, so every state is searched
#: For each, the textbook's loop, a large search and a tiny one.
JOBS = {
    "rush_hour": (
        bfs,
        lambda: example(rush_hour.puzzle, JAM),
        lambda: example(rush_hour.puzzle, "ooBoCCooBoooAABoooDDDooEoooooEoooooE"),
    ),
    "sokoban": (bfs, lambda: example(sokoban.from_rows(ROOM)), lambda: example(sokoban.puzzle())),
    "water_sort": (
        keyed_bfs,
        lambda: example(water_sort.puzzle, tubes(7)),
        lambda: example(water_sort.puzzle, "abab baba -"),
    ),
    "grid": (astar, lambda: grid(800), lambda: grid(10)),
    "pancakes": (
        dijkstra,
        lambda: pancakes((2, 4, 6, 1, 7, 3, 0, 5, 8)),
        lambda: pancakes((1, 3, 0, 2)),
    ),
}


def side_by_side(loop, job, runs, collect):
    """The median CPU seconds of the loop and of `solve`, each time with a new puzzle."""
    start, successors, is_goal, options = job

    def ours():
        puzzle = Puzzle.from_successors(successors, is_goal=is_goal, **options)
        return permsearch.solve(puzzle, start).cost

    searches, times = (lambda: loop(start, successors, is_goal, **options), ours), ([], [])
    for _ in range(runs):
        costs = []
        for search, taken in zip(searches, times, strict=True):
            if collect:
                gc.collect()
            began = process_time()
            costs.append(round(search() or 0, 6))
            taken.append(process_time() - began)
        agree("the cost", *costs)
    return map(median, times)


def levels():
    if not SHARED.is_dir():
        sys.exit(f"skipped: this needs {SHARED}")
    boards = re.findall(r"(?m)^(\d+) (\w+)", (SHARED / "data" / "rush_hour.txt").read_text())
    for length, board in boards:
        agree(board, permsearch.solve(rush_hour.puzzle, board).length, int(length))
    print(f"{len(boards)} Rush Hour boards at their listed lengths, {process_time():.0f} s")
    text = (SHARED / "data" / "microban.txt").read_text()
    listed = re.findall(r"; level (\d+) ; moves (\d+)", text)
    for (number, length), rows in zip(listed, sokoban.read_levels(text), strict=True):
        puzzle = sokoban.from_rows(rows)
        agree(f"level {number}", permsearch.solve(puzzle, puzzle.start).length, int(length))
    print(f"{len(listed)} Microban levels at their listed lengths, {process_time():.0f} s")


def main(runs="3", *names):
    print("puzzle       loop s  solve s  ratio    tiny: loop ms  solve ms")
    for name in names or JOBS:
        loop, large, tiny = JOBS[name]
        least, our_least = side_by_side(loop, tiny(), 101, collect=False)
        theirs, ours = side_by_side(loop, large(), int(runs), collect=True)
        print(
            f"{name:12}{theirs:7.2f}{ours:9.2f}{ours / theirs:7.2f}"
            f"{least * 1e3:17.2f}{our_least * 1e3:10.2f}",
            flush=True,
        )


if __name__ == "__main__":
    levels() if sys.argv[1:] == ["levels"] else main(*sys.argv[1:])
