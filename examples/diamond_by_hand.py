"""The diamond again, with a hand-written State, Move and Ranker.

The catalogue's diamond is data, and so runs compiled. These interfaces are for the state spaces
that data cannot describe.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import factorial

import permsearch
from permsearch import Move, Puzzle, Ranker, State

NEIGHBOURS = [(2, 4, 6), (2, 6), (0, 1, 3), (2, 4), (0, 3, 5), (4, 6), (0, 1, 5)]
CELLS = len(NEIGHBOURS)


@dataclass(frozen=True)
class Board(State):
    """The tile in each cell. The blank is 0."""

    tiles: tuple[int, ...]

    @property
    def blank(self) -> int:
        return self.tiles.index(0)

    def with_blank_at(self, cell: int) -> "Board":
        tiles = list(self.tiles)
        tiles[self.blank], tiles[cell] = tiles[cell], 0
        return Board(tuple(tiles))


class Slide(Move[Board]):
    """Move the blank to `cell`, if it is next to it."""

    def __init__(self, cell: int) -> None:
        self.name, self.cell = str(cell), cell

    def apply(self, state: Board) -> Board | None:
        return state.with_blank_at(self.cell) if state.blank in NEIGHBOURS[self.cell] else None

    def predecessors(self, state: Board) -> Iterator[Board]:
        if state.blank == self.cell:
            yield from map(state.with_blank_at, NEIGHBOURS[self.cell])


class Cantor(Ranker[Board]):
    """Lexicographic order: each digit, in the factorial base, counts the smaller tiles after it."""

    size = factorial(CELLS)

    def rank(self, state: Board) -> int:
        index = 0
        for cell, tile in enumerate(state.tiles):
            index = index * (CELLS - cell) + sum(later < tile for later in state.tiles[cell:])
        return index

    def unrank(self, index: int) -> Board:
        if not 0 <= index < self.size:
            raise ValueError(f"a rank is from 0 to {self.size - 1}, not {index}")
        unused, tiles = list(range(CELLS)), []
        while unused:
            digit, index = divmod(index, factorial(len(unused) - 1))
            tiles.append(unused.pop(digit))
        return Board(tuple(tiles))


class Diamond(Puzzle[Board]):
    name = "diamond-by-hand"
    moves = tuple(Slide(cell) for cell in range(CELLS))
    goals = (Board(tuple(range(CELLS))),)
    ranker = Cantor()
    examples = ("1324506", "2410653")

    def parse(self, text: str) -> Board:
        tiles = tuple(int(digit) for digit in text if not digit.isspace())
        if sorted(tiles) != list(range(CELLS)):
            raise ValueError("give each of the digits 0 to 6 once")
        return Board(tiles)

    def format(self, state: Board) -> str:
        return "".join(map(str, state.tiles))


if __name__ == "__main__":
    diamond = Diamond()
    for strategy in ("bfs", "bidirectional", "table"):
        result = permsearch.solve(diamond, "1324506", strategy=strategy)
        print(f"{strategy}: {result.length} moves, {result.expanded} states expanded")
    print("2410653 is", permsearch.solve(diamond, "2410653").status)
    print("1324506 has rank", diamond.ranker.rank(diamond.parse("1324506")))
    print("states at each distance:", permsearch.census(diamond).counts)
