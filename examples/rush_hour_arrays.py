"""Rush Hour as a rule that yields all of a state's moves, and is compiled.

Finding the occupied cells is most of the work, and this way it is done once for each state. A board
is a square of up to 7 by 7 cells, written as for rush_hour.py.

    permsearch solve examples/rush_hour_arrays.py
    permsearch solve examples/rush_hour_arrays.py:puzzle:board=ooBoCCooBoooAABoooDDDooEoooooEoooooE
"""

from math import isqrt

from permsearch import InputError, Puzzle, solve


def slides(state, covers, walls):
    """`state[car]` is a place in its lane, and `covers[car, place]` has a bit for each cell."""
    occupied, size = walls, covers.shape[1]
    for car in range(len(state)):
        occupied |= covers[car, state[car]]
    for car in range(len(state)):
        others = occupied ^ covers[car, state[car]]
        for way in (1, -1):
            place = state[car] + way
            while 0 <= place < size and covers[car, place] and not covers[car, place] & others:
                move = car * (2 * size - 1) + size - 1 + place - state[car]
                state[car] = place
                yield move  # after which the state is as it was
                place += way


def is_out(state, covers, walls):
    return not covers[0, state[0] + 1]  # car A can go no further


def puzzle(board: str = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"):
    """The puzzle of one board."""
    size, cars = isqrt(len(board)), sorted(set(board) - set("ox."), key=lambda c: (c != "A", c))
    if size * size != len(board) or size > 7 or "A" not in board:
        raise InputError("give a square of up to 49 cells, with the car A among them")
    start, covers = [], []
    for car in cars:
        cells = [cell for cell, held in enumerate(board) if held == car]
        step = 1 if cells[-1] - cells[0] < size else size
        place, places = cells[0] // step % size, size - len(cells) + 1
        if len(cells) < 2 or place >= places or cells != [*range(cells[0], cells[-1] + 1, step)]:
            raise InputError(f"the car {car} must be a straight line of two cells or more")
        first = sum(1 << cell for cell in cells) >> place * step
        start.append(place)
        covers.append([first << n * step if n < places else 0 for n in range(size)])
    return Puzzle.from_arrays(
        slides,
        moves=[f"{car}{distance:+}" for car in cars for distance in range(1 - size, size)],
        values=[size - 1] * len(cars),
        is_goal=is_out,
        args=(covers, sum(1 << cell for cell, held in enumerate(board) if held == "x")),
        reversible=True,
        start=start,
        name="rush hour",
    )


if __name__ == "__main__":
    print(*solve(puzzle()).moves)
