"""An invented road map, for watching a search: `permsearch solve examples/roads.py --trace`."""

import math

from permsearch import Puzzle, solve

#: Where each town lies, in kilometres east and north.
TOWNS = {
    "Ash": (0, 4), "Birch": (3, 8), "Cedar": (4, 4), "Damson": (-3, 1), "Elm": (8, 9),
    "Fir": (9, 4), "Gorse": (3, -1), "Hazel": (12, 8), "Ivy": (14, 4),
}  # fmt: skip
#: The length of each road. The one from Fir to Ivy winds over a pass.
ROADS = {
    ("Ash", "Birch"): 5, ("Ash", "Cedar"): 4, ("Ash", "Damson"): 5, ("Birch", "Elm"): 6,
    ("Cedar", "Elm"): 9, ("Cedar", "Fir"): 6, ("Damson", "Gorse"): 7, ("Fir", "Gorse"): 8,
    ("Elm", "Hazel"): 5, ("Fir", "Ivy"): 14, ("Hazel", "Ivy"): 5,
}  # fmt: skip


def roads_from(town):
    for ends, length in ROADS.items():
        if town in ends:
            other = ends[1] if town == ends[0] else ends[0]
            yield other, other, length


def town_named(text):
    if text not in TOWNS:
        raise ValueError(f"the towns are {', '.join(TOWNS)}")
    return text


def as_the_crow_flies(town):
    return int(math.dist(TOWNS[town], TOWNS["Ivy"]))


puzzle = Puzzle.from_successors(
    roads_from,
    start="Ash",
    goals=["Ivy"],
    heuristic=as_the_crow_flies,
    reversible=True,
    parse=town_named,
    name="roads",
)

if __name__ == "__main__":
    print(*solve(puzzle, "Ash").states)
