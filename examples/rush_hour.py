"""Rush Hour: slide cars along their lanes until car A reaches the right edge.

A board is its 36 cells row by row: a letter for each car, o for an empty cell and x for a wall.

    permsearch solve examples/rush_hour.py
    permsearch solve examples/rush_hour.py ooBoCCooBoooAABoooDDDooEoooooEoooooE
"""

from itertools import pairwise

from permsearch import Puzzle, solve

SIZE, EXIT = 6, 17


def slides(board):
    """A slide of any distance is one move. `B+2` takes B two cells right or down."""
    for car in sorted(set(board) - {"o", "x"}):
        first, last = board.index(car), board.rindex(car)
        step = 1 if last - first < SIZE else SIZE
        for sign, front, back in (1, last, first), (-1, first, last):
            cells, distance = None, 0
            while can_enter(board, front, front + sign * step):
                cells = cells or list(board)
                cells[front + sign * step], cells[back] = car, "o"
                front, back, distance = front + sign * step, back + sign * step, distance + sign
                yield f"{car}{distance:+}", "".join(cells)


def can_enter(board, cell, target):
    in_lane = cell // SIZE == target // SIZE or cell % SIZE == target % SIZE
    return in_lane and 0 <= target < len(board) and board[target] == "o"


def is_out(board):
    return board[EXIT] == "A"


def parse(text):
    board = "".join(text.split()).replace(".", "o")
    if len(board) != SIZE * SIZE or "A" not in board:
        raise ValueError(f"give {SIZE * SIZE} cells, with the car A among them")
    for car in set(board) - {"o", "x"}:
        cells = [cell for cell, held in enumerate(board) if held == car]
        steps = {after - before for before, after in pairwise(cells)}
        if steps != {SIZE} and (steps != {1} or cells[0] // SIZE != cells[-1] // SIZE):
            raise ValueError(f"the car {car} must be a straight line of two cells or more")
    return board


puzzle = Puzzle.from_successors(
    slides, is_goal=is_out, parse=parse, start="IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
)

if __name__ == "__main__":
    print(*solve(puzzle).moves)
