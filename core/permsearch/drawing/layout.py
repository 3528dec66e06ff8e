"""Where the slots go when a puzzle gives no drawing."""

import math
from collections.abc import Sequence
from itertools import combinations

from attrs import evolve

from permsearch.model.drawing import Cell, Drawing
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.structure import blanks

Step = tuple[int, int]  # a piece goes from one slot to another

_ROW = 16  # slots, after which a row wraps to fit a terminal or a phone
_LARGEST_GRAPH = 64  # slots; a larger graph is a tangle however it is placed
_SPACING = 1.5  # between the closest two slots of a graph, so that their line shows


def in_rows(lengths: Sequence[int]) -> Drawing:
    """Consecutive slots in rows of these lengths. A long row wraps into even parts."""
    cells: list[Cell] = []
    wraps = any(length > _ROW for length in lengths)
    top = 0.0
    for length in lengths:
        parts = max(math.ceil(length / max(_ROW, math.isqrt(2 * length))), 1)
        width, first = math.ceil(length / parts), len(cells)
        cells += [Cell(first + n, n % width, top + n // width) for n in range(length)]
        top += parts + 0.4 * wraps
    return Drawing(tuple(cells))


def wrapped(drawing: Drawing) -> Drawing:
    """`drawing`, unless it is a plain row too long to read."""
    count = len(drawing.cells)
    if (
        count <= _ROW
        or drawing.lines
        or drawing.fixed
        or drawing.cells != Drawing.grid(1, count).cells
    ):
        return drawing
    return evolve(drawing, cells=in_rows([count]).cells)


def blank_label(puzzle: PermutationPuzzle) -> str | None:
    """The label that every move is guarded by and swaps with a neighbour, if there is one."""
    labels = puzzle.pieces.labels
    return min((labels[orbit][label] for orbit, label in blanks(puzzle)), default=None)


def derive(puzzle: PermutationPuzzle) -> Drawing:
    """A grid or a graph where the moves reveal one, and otherwise a row for each orbit."""
    orbits, slots = puzzle.pieces.orbits, puzzle.pieces.slots
    if puzzle.pieces.variables == slots:
        return in_rows([slots])
    if len(orbits) > 1:
        return in_rows([orbit.size for orbit in orbits])
    steps = {
        (min(source, slot), max(source, slot))
        for cases in puzzle.generators.values()
        for case in cases
        for slot, source in enumerate(case.source)
        if source != slot
    }
    sliding = blank_label(puzzle) is not None
    for columns in range(slots, 1, -1):
        if slots % columns == 0 and _is_grid(steps, slots // columns, columns, sliding):
            return in_rows([slots]) if columns == slots else Drawing.grid(slots // columns, columns)
    if sliding and slots <= _LARGEST_GRAPH:
        return Drawing.at(_spread_out(slots, steps), sorted(steps))
    return in_rows([slots])


def _is_grid(steps: set[Step], rows: int, columns: int, sliding: bool) -> bool:
    """Whether pieces only step to neighbours. A grid shows no walls, so sliding must have none."""
    strides = [(b // columns - a // columns, abs(b % columns - a % columns)) for a, b in steps]
    if sliding:
        whole = len(steps) == 2 * rows * columns - rows - columns
        return whole and set(strides) <= {(0, 1), (1, 0)}
    return set(strides) <= {(0, 1), (1, 0), (0, columns - 1), (rows - 1, 0)}


def _spread_out(slots: int, edges: set[Step]) -> list[tuple[float, float]]:
    """Points whose distances follow those in the graph: classical scaling, then stress descent."""
    import numpy as np

    wanted = np.where(np.eye(slots), 0.0, np.inf)
    for a, b in edges:
        wanted[a, b] = wanted[b, a] = 1
    for via in range(slots):
        wanted = np.minimum(wanted, wanted[:, [via]] + wanted[[via]])
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    centring = np.eye(slots) - 1 / slots
    values, vectors = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    points = vectors[:, -1] * abs(values[-1]) ** 0.5 + 1j * vectors[:, -2] * abs(values[-2]) ** 0.5
    points += 0.05 * np.exp(1j * np.arange(slots))  # twins start on one spot
    weights = (1 - np.eye(slots)) / np.maximum(wanted, 1) ** 2
    for _ in range(200):
        targets = points + wanted * np.exp(1j * np.angle(points[:, None] - points))
        points = (points + (weights * targets).sum(axis=1) / weights.sum(axis=1)) / 2
    first, second = min(edges)
    points *= 1j * np.exp(-1j * np.angle(points[second] - points[first]))  # that edge upright
    closest = min(abs(a - b) for a, b in combinations(points, 2))
    points *= _SPACING / max(closest, 0.1)
    return [(round(float(point.real), 2), round(float(point.imag), 2)) for point in points]
