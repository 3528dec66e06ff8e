"""The Hungarian Rings: two rings of balls that cross twice."""

from cmath import rect
from itertools import combinations
from math import cos, pi

from permsearch import Drawing, PermutationPuzzle
from permsearch_puzzles._shared import require_between, spaced

MAX_SIZE = 100  # the drawing compares every pair of balls
COLOURS = {"b": ("blue",), "r": ("red",), "y": ("yellow",), "k": ("black",)}


def hungarian_rings(n: int = 20, apart: int = 5, numbered: bool = False) -> PermutationPuzzle:
    """Sort the balls in two rings of N that cross twice."""
    require_between("the number of balls in a ring", n, 3, MAX_SIZE)
    require_between("apart, the distance between the crossings,", apart, 1, (n - 1) // 2)
    # Each ring clockwise from the crossing at which it enters the other.
    left = list(range(n))
    right = [apart, *range(n, n + apart - 1), 0, *range(n + apart - 1, 2 * n - 2)]
    short, long = (n - 1) // 2, n // 2
    colour = dict(zip(left[1:], "b" * short + "r" * long, strict=True))
    colour |= zip(right[1:], "y" * short + "k" * long, strict=True)
    goal = [str(slot + 1) if numbered else colour[slot] for slot in range(2 * n - 2)]
    return PermutationPuzzle.from_cycles(
        {"L": f"({spaced(left)})", "R": f"({spaced(right)})"},
        spaced(goal),
        metric="quarter",
        name=f"hungarian-rings:{n},apart={apart}" + ",numbered=true" * numbered,
        description="L and R turn the left and right rings clockwise by one ball. A state lists "
        "the left ring clockwise from the upper crossing, then the rest of the right ring "
        "clockwise from the lower one.",
        examples=[spaced([*goal[1:n], goal[0], *goal[n:]])],
        drawing=_circles(left, right, apart),
    )


def _circles(left: list[int], right: list[int], apart: int) -> Drawing:
    """Two circles, a half turn of one another, so large that no two balls touch."""
    step = 2 * pi / len(left)
    half = step * apart / 2  # the angle from the line of the centres to a crossing
    circle = [rect(1, step * place - half) - cos(half) for place in range(len(left))]
    points = dict(zip(right + left, [-point for point in circle] + circle, strict=True))
    scale = 1.5 / min(abs(a - b) for a, b in combinations(points.values(), 2))
    places = [points[slot] * scale for slot in range(len(points))]
    lines = [(ring[place - 1], slot) for ring in (left, right) for place, slot in enumerate(ring)]
    cells = Drawing.at((round(place.real, 2), round(place.imag, 2)) for place in places).cells
    return Drawing(cells, lines, COLOURS)
