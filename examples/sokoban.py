"""Sokoban: push every box onto a target, in the fewest steps. Capitals are pushes.

It reads the usual level files (.sok, .xsb, .txt): # is a wall, @ the player, $ a box and . a
target, with * for a box and + for the player on a target.

    permsearch solve examples/sokoban.py
    permsearch solve examples/sokoban.py:puzzle:file=levels.txt,level=3
"""

import re
from itertools import groupby
from pathlib import Path

from permsearch import InputError, Puzzle, solve

SAMPLE = """
 ######
##  . #
# $ # #
# @$ .#
#######
"""


def read_levels(text):
    """Each run of lines that draw a board. Titles and comments lie between them."""
    runs = groupby(text.splitlines(), lambda line: bool(re.fullmatch(r"[-_ ]*#[-_ #@+$*.]*", line)))
    return [list(rows) for is_board, rows in runs if is_board]


def from_rows(rows):
    """One level. A state is the player's cell and the set of the boxes' cells."""
    width = max(map(len, rows)) + 1  # the spare column keeps a step from wrapping round
    marks = {y * width + x: mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    players, boxes, targets, floor = (
        frozenset(cell for cell, mark in marks.items() if mark in kinds)
        for kinds in ("@+", "$*", ".*+", "-_ @+$*.")
    )
    if len(players) != 1 or len(boxes) != len(targets):
        raise InputError("a level needs one player, and as many boxes as targets")
    directions = {"l": -1, "u": -width, "r": 1, "d": width}

    live = list(targets)  # the cells from which a lone box can be pushed to a target
    for cell in live:
        for step in directions.values():
            if {cell + step, cell + 2 * step} <= floor and cell + step not in live:
                live.append(cell + step)
    live = frozenset(live)

    def steps(state):
        player, boxes = state
        for name, step in directions.items():
            to = player + step
            if to not in boxes:
                if to in floor:
                    yield name, (to, boxes)
            elif to + step in live and to + step not in boxes:
                yield name.upper(), (to, boxes - {to} | {to + step})

    def draw(state):
        def mark(cell):
            kinds = "@+" if cell == state[0] else "$*" if cell in state[1] else " ."
            return kinds[cell in targets] if cell in floor else "#"

        return "\n".join(
            "".join(mark(y * width + x) for x in range(len(row))) for y, row in enumerate(rows)
        )

    def read(text):
        """A board of this level, with its rows on lines of their own or between bars."""
        player, boxes = from_rows(re.split(r"[|\n]", text)).start
        if draw((player, boxes)) != re.sub("[-_]", " ", text).replace("|", "\n"):
            raise ValueError("draw this level's walls and targets, with | between the rows")
        return player, boxes

    return Puzzle.from_successors(
        steps,
        is_goal=lambda state: state[1] == targets,
        start=(*players, boxes),
        parse=read,
        format=draw,
        name="sokoban",
    )


def level_rows(file, level):
    """The rows of one level of a file, or of the sample if no file is named."""
    levels = read_levels(Path(file).read_text("utf-8-sig", "replace") if file else SAMPLE)
    if not 1 <= level <= len(levels):
        raise InputError(f"there is no level {level}: {file or 'the sample'} has {len(levels)}")
    return levels[level - 1]


def puzzle(file: str = "", level: int = 1):
    """The level with that number, counting from 1, in a level file."""
    return from_rows(level_rows(file, level))


if __name__ == "__main__":
    print(*solve(puzzle()).moves)
