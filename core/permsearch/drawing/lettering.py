"""A scene on a grid of characters."""

import math
from collections.abc import Iterable
from itertools import accumulate, pairwise

from rich.cells import cell_len

from permsearch.drawing import colours
from permsearch.drawing.scene import Point, Scene, Tile

Spot = tuple[int, int]  # row, column
_LINE_CHARACTERS = {True: "\u2500\u2502\u2572\u2571", False: "-|\\/"}  # by `unicode`
_SUBSCRIPTS = {ord("0") + n: ord("\N{SUBSCRIPT ZERO}") + n for n in range(10)}
_ZOOMS = (1, 1.5, 2, 2.5, 3, 4)  # tried in turn, until every line between tiles has room
_WIDEST_GAP = 4  # cells; empty space beyond this says nothing more


def scene_text(scene: Scene, colour: bool, unicode: bool) -> str:
    """The scene as lines of text. A blank line or column stands for any gap in the drawing."""
    if not scene.tiles:
        return ""
    texts = {
        point: _encodable(f"{tile.text}:{tile.twist}" if tile.twist else tile.text, unicode) or "."
        for point, tile in scene.tiles.items()
    }
    middle = colour + max(map(cell_len, texts.values())) // 2  # where lines meet a tile
    if scene.names:
        names = {point: _subscript(scene.names.get(point, ""), unicode) for point in texts}
        longest = max(map(cell_len, names.values()))
        for point, name in names.items():
            texts[point] += name + " " * (longest - cell_len(name))
    width = max(map(cell_len, texts.values()))
    spots = _place(scene, width + (2 if colour else 1))
    canvas: dict[Spot, tuple[str, int]] = {}
    for start, end in scene.lines:
        for (row, column), stroke in _strokes(spots[start], spots[end], _LINE_CHARACTERS[unicode]):
            canvas[row, column + middle] = (stroke, 1)
    for row, column in spots.values():
        for covered in range(column - 1, column + width + 2 * colour + 1):
            canvas.pop((row, covered), None)
    for point, spot in spots.items():
        text = " " * (width - cell_len(texts[point])) + texts[point]
        canvas[spot] = (_paint(text, scene.tiles[point]), width + 2) if colour else (text, width)
    rows = {y: row for (_, y), (row, _) in spots.items()}
    return _join(canvas, {rows[y]: _encodable(text, unicode) for y, text in scene.captions})


def _subscript(name: str, unicode: bool) -> str:
    """A cell's name as a subscript if it can be one, or else in brackets."""
    if unicode and name.isascii() and name.isdigit():
        return name.translate(_SUBSCRIPTS)
    return name and f"[{_encodable(name, unicode)}]"


def _encodable(text: str, unicode: bool) -> str:
    return text if unicode else text.encode("ascii", "backslashreplace").decode()


def _paint(text: str, tile: Tile) -> str:
    if tile.colour is None:
        return f"\x1b[2m {text} \x1b[0m"
    ink, ground = (_nearest(each) for each in (colours.ink(tile.colour), tile.colour))
    return f"\x1b[38;5;{ink};48;5;{ground}m {text} \x1b[0m"


def _nearest(colour: str) -> int:
    """The closest of the 216 colours that every colour terminal has."""
    levels = (0, 95, 135, 175, 215, 255)
    red, green, blue = (
        min(range(6), key=lambda level: abs(levels[level] - value))
        for value in colours.channels(colour)
    )
    return 16 + 36 * red + 6 * green + blue


def _axis(coordinates: Iterable[float], scale: float) -> dict[float, int]:
    """Whole positions for coordinates. On a lattice, equal gaps stay equal and none is lost."""
    ordered = sorted(set(coordinates))
    gaps = [min(after - before, _WIDEST_GAP) for before, after in pairwise(ordered)]
    if all(gap > 0.45 or gap < 0.01 for gap in gaps):
        gaps = [math.ceil(gap * scale - 0.1) for gap in gaps]
    else:
        gaps = [gap * scale for gap in gaps]
    return dict(zip(ordered, map(round, accumulate(gaps, initial=0)), strict=True))


def _place(scene: Scene, pitch: int) -> dict[Point, Spot]:
    """The smallest placing in which no tiles collide and every line has room to show."""
    for zoom in _ZOOMS:
        columns = _axis((x for x, _ in scene.tiles), max(pitch, 2 * zoom))
        rows = _axis((y for _, y in scene.tiles), zoom)
        spots = {(x, y): (rows[y], columns[x]) for x, y in scene.tiles}
        apart = all(
            a[0] != b[0] or b[1] - a[1] >= pitch for a, b in pairwise(sorted(spots.values()))
        )
        if apart and all(_has_room(spots[a], spots[b], pitch) for a, b in scene.lines):
            return spots
    if apart:
        return spots
    # Cells that overlap in the drawing itself: give every coordinate a place of its own.
    columns = {x: number * pitch for number, x in enumerate(columns)}
    rows = {y: number for number, y in enumerate(rows)}
    return {(x, y): (rows[y], columns[x]) for x, y in scene.tiles}


def _has_room(start: Spot, end: Spot, pitch: int) -> bool:
    rows, columns = abs(start[0] - end[0]), abs(start[1] - end[1])
    return rows >= 2 or (rows == 0 and columns >= pitch + 2)


def _strokes(start: Spot, end: Spot, pens: str) -> list[tuple[Spot, str]]:
    (top, left), (bottom, right) = sorted((start, end))
    if top == bottom:
        return [((top, column), pens[0]) for column in range(left, right)]
    slope = (right - left) / (bottom - top)
    pen = pens[1] if abs(slope) < 0.75 else pens[2] if slope > 0 else pens[3]
    return [((top + step, left + round(step * slope)), pen) for step in range(1, bottom - top)]


def _join(canvas: dict[Spot, tuple[str, int]], captions: dict[int, str]) -> str:
    margin = max((cell_len(text) + 2 for text in captions.values()), default=0)
    lines = [captions.get(row, "") for row in range(max(canvas)[0] + 1)]
    ends = [cell_len(line) - margin for line in lines]
    for (row, column), (text, width) in sorted(canvas.items()):
        lines[row] += " " * (column - ends[row]) + text
        ends[row] = column + width
    return "\n".join(line.rstrip(" ") for line in lines)
