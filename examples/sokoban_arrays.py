"""Sokoban as a rule over an array, which is compiled. It reads the level files of sokoban.py.

permsearch solve examples/sokoban_arrays.py
permsearch solve examples/sokoban_arrays.py:puzzle:file=levels.txt,level=3
"""

from sokoban import level_rows

from permsearch import InputError, Puzzle, solve


def walk(state, way, steps, floor, live, targets):
    """`state` holds the player's cell, and then those of the boxes in order."""
    state[0] += steps[way]
    for box in range(1, len(state)):
        if state[box] == state[0]:
            return push(state, box, state[0] + steps[way], live)
    return floor[state[0]]


def push(state, box, to, live):
    """Boxes are alike, so keeping them in order makes equal positions one state."""
    while box > 1 and state[box - 1] > to:
        state[box], box = state[box - 1], box - 1
    while box + 1 < len(state) and state[box + 1] <= to:
        state[box], box = state[box + 1], box + 1
    state[box] = to
    return live[to] and state[box - 1] != to


def is_solved(state, steps, floor, live, targets):
    for box in range(1, len(state)):  # noqa: SIM110 (Numba cannot compile `all` of a generator)
        if not targets[state[box]]:
            return False
    return True


def from_rows(rows):
    """One level. All that is particular to it goes into `args`, so no level is compiled anew."""
    width = max(map(len, rows)) + 1
    marks = "".join(row.ljust(width, "#") for row in ["", *rows, ""])
    players, boxes, targets, floor = (
        [cell for cell, mark in enumerate(marks) if mark in kinds]
        for kinds in ("@+", "$*", ".*+", "-_ @+$*.")
    )
    if len(players) != 1 or len(boxes) != len(targets):
        raise InputError("a level needs one player, and as many boxes as targets")
    steps = [-1, -width, 1, width]
    live = list(targets)  # the cells from which a lone box can be pushed to a target
    for cell in live:
        for step in steps:
            if cell + step in floor and cell + 2 * step in floor and cell + step not in live:
                live.append(cell + step)
    flags = [[cell in some for cell in range(len(marks))] for some in (floor, live, targets)]
    start = players + boxes
    return Puzzle.from_arrays(
        walk,
        moves="lurd",
        values=[len(marks)] * len(start),
        is_goal=is_solved,
        args=(steps, *flags),
        start=start,
        name="sokoban",
    )


def puzzle(file: str = "", level: int = 1):
    """The level with that number, counting from 1, in a level file."""
    return from_rows(level_rows(file, level))


if __name__ == "__main__":
    print(*solve(puzzle()).moves)
