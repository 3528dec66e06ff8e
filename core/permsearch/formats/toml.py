"""Our own puzzle files. docs/puzzle-files.md describes each key."""

import re
import tomllib
from pathlib import Path
from typing import Any

from permsearch.formats.derived import listed, resolve
from permsearch.formats.input import notice, read_text
from permsearch.formats.values import decode, expect, list_of, required, table, whole
from permsearch.model.bounds import MAX_CELLS, MAX_SLOTS, at_most
from permsearch.model.drawing import Cell, Drawing
from permsearch.model.errors import InputError, excerpt
from permsearch.model.text import are_labels, clean, split_labels
from permsearch.permutation.cases import Cases, check_move
from permsearch.permutation.notation import definition
from permsearch.permutation.notation.cycles import slot_in
from permsearch.permutation.notation.definition import Options, about, check_size
from permsearch.permutation.notation.variables import (
    Values,
    joined_values,
    with_variables,
    written_labels,
)
from permsearch.permutation.pieces import Orbit, Pieces
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.tokens import read_tokens

_KEYS = (
    "name", "description", "base", "metric", "goal", "home", "orbits", "moves", "edges", "blank",
    "aliases", "forbidden", "symmetries", "abstractions", "examples", "drawing", "costs", "wrong",
    "named_goals", "values", "subgroups",
)  # fmt: skip
_ORBIT_KEYS = ("size", "modulus", "values")
_MOVE_KEYS = ("from", "to", "twists", "sequence")
_DRAWING_KEYS = ("grid", "positions", "cells", "lines", "colours", "fixed", "names")
_MOST_NAMED_GOALS = 100  # each is checked when the file is read


def read(path: Path) -> PermutationPuzzle:
    """The puzzle in a TOML file."""
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> PermutationPuzzle:
    """The puzzle that `text`, the contents of `path`, defines."""
    with about(str(path)):
        with about("not valid TOML"):
            if re.search(r"(?m)^[ \t\[]*+(?:[^\n.=\]#]*+\.){100}", text):  # tomllib is quadratic
                raise InputError("a key has over 100 dots")
            data = decode(tomllib.loads, text)
        return _puzzle(table(data, _KEYS, "the file"), path.stem)


def _puzzle(data: dict[str, Any], name: str) -> PermutationPuzzle:
    if "moves" not in data and "edges" not in data:
        raise InputError("there are no moves: give [moves], or the edges of a sliding puzzle")
    for section in ("moves", "aliases", "named_goals"):
        _refuse_strays(data, section)
    aliases: dict[str, Cases] = {}

    def generators(pieces: Pieces, base: int) -> dict[str, Cases]:
        at_most(len(goals) * pieces.slots, MAX_CELLS // 5, "goals times slots")
        moves = _all_moves(data, pieces, base)
        aliases.update({name: moves.pop(name) for name in data.get("aliases", ())})
        return moves

    goals, options = _with_goals(data, _options(data, name))
    at_most(len(options["symmetries"]), MAX_CELLS // MAX_SLOTS, "symmetries")
    fields = definition.define(generators, [[goal] for goal in goals], options)
    pieces = fields["pieces"]
    drawing = _drawing(data, pieces, options["base"]) if "drawing" in data else None
    puzzle = PermutationPuzzle(**{**fields, "extras": aliases, "drawing": drawing})
    definition.require_metric(puzzle.generators, puzzle.metric, pieces)
    if "costs" in data:
        puzzle = puzzle.with_costs(expect(data["costs"], dict, "costs"))
    if "wrong" in data:
        puzzle = puzzle.variant(wrong=whole(data["wrong"], "wrong"))
    _ = puzzle._subgroups  # which refuses unknown moves
    for name in puzzle.named_goals:
        with about(f"named goal {name}"):
            puzzle.variant(goals=[name])
    with about("examples"):
        for example in puzzle.examples:
            puzzle.parse(example)
    for abstraction in puzzle.abstractions:
        if len(read_tokens(abstraction, pieces.slots)) != pieces.slots:
            raise InputError(f"the abstraction {excerpt(abstraction)} needs {pieces.slots} labels")
    return puzzle


def _with_goals(data: dict[str, Any], options: Options) -> tuple[list[str], Options]:
    """The goals, and `options` with the named goals and the variables."""
    values = _values(data["values"]) if "values" in data else None
    may_be_labels = values is None and [orbit.size for orbit in options["orbits"]] != [1]

    def read_goals(value: object, what: str) -> list[str]:
        """One state or several. A list of numbers, labels or values is one state."""
        if not isinstance(value, list) or all(type(item) is int for item in value):
            return [_state(value, what)]
        if may_be_labels and are_labels(value):
            return [_state(value, what)]
        texts = [_state(item, f"each {what}") for item in value]
        return texts if values is None else joined_values(texts, values)

    goals = read_goals(required(data, "goal"), "goal")
    named = expect(data.get("named_goals", {}), dict, "named_goals")
    at_most(len(named), _MOST_NAMED_GOALS, "named goals")
    options["named_goals"] = {name: read_goals(named[name], f"named goal {name}") for name in named}
    return goals, options if values is None else with_variables(values, goals, options)


def _refuse_strays(data: dict[str, Any], section: str) -> None:
    """TOML puts a key that follows a [table] inside it, which is easily overlooked."""
    for key, value in expect(data.get(section, {}), dict, section).items():
        is_move = "(" in str(value) or ":=" in str(value) or type(value) is dict
        is_goal = section == "named_goals" and key == "edges"  # a stray graph fails as a goal
        if key in _KEYS and key not in data and not is_move and not is_goal:
            raise InputError(f"{key} is inside [{section}]: move it above the first [table]")


def _state(value: object, what: str) -> str:
    if not isinstance(value, list):
        return expect(value, str, what)
    return " ".join(value if are_labels(value) else map(str, list_of(value, int, what)))


def _values(value: object) -> Values:
    """The values that all variables share, or a list of values for each."""
    if isinstance(value, list) and value and all(isinstance(each, list) for each in value):
        return list(map(_value_names, value))
    return value if isinstance(value, str) else _value_names(value)


def _value_names(value: object) -> list[str]:
    if isinstance(value, list) and all(type(name) in (str, int) for name in value):
        return [clean(str(name)) for name in value]
    raise InputError('values are words or numbers: list them like ["off", "on"] or [0, 1, 2]')


def _options(data: dict[str, Any], name: str) -> Options:
    def texts(key: str) -> list[str]:
        return [clean(text) for text in list_of(data.get(key, []), str, key)]

    def states(key: str) -> list[str]:
        return [_state(item, f"each of {key}") for item in expect(data.get(key, []), list, key)]

    options = Options(
        name=expect(data.get("name", name), str, "name"),
        description=expect(data.get("description", ""), str, "description"),
        base=whole(data.get("base", 0), "base"),
        forbidden=texts("forbidden"),
        symmetries=texts("symmetries"),
        abstractions=states("abstractions"),
        subgroups=texts("subgroups"),
        examples=tuple(states("examples")),
        orbits=[_orbit(*item) for item in expect(data.get("orbits", {}), dict, "orbits").items()],
    )
    if "metric" in data:
        options["metric"] = clean(expect(data["metric"], str, "metric")).strip().lower()
    if "home" in data:
        options["home"] = _state(data["home"], "home")
    return options


def _orbit(name: str, value: object) -> Orbit:
    if not re.fullmatch(r"[^\s()=]+", name) or name in ("if", "and"):
        raise InputError(f"{excerpt(name)} cannot name an orbit: use one word without brackets")
    with about(f"orbit {name}"):
        if type(value) not in (int, dict):
            raise InputError("give its size, or { size = ..., modulus = ... }")
        keys = table({"size": value} if type(value) is int else value, _ORBIT_KEYS, "it")
        if "values" in keys:
            names = _value_names(keys["values"])
            size, modulus = keys.get("size", 1), keys.get("modulus", len(names))
            return Orbit(name, whole(size, "size"), whole(modulus, "modulus"), tuple(names))
        size, modulus = required(keys, "size"), keys.get("modulus", 1)
        return Orbit(name, whole(size, "size"), whole(modulus, "modulus"))


def _pairs(value: object, what: str) -> list[list[int]]:
    return [list_of(pair, int, f"each of {what}", 2) for pair in expect(value, list, what)]


def _sliding(data: dict[str, Any], pieces: Pieces, base: int) -> dict[str, Cases]:
    if "edges" not in data:
        if "blank" in data:
            raise InputError("a blank needs edges to slide along")
        return {}
    blank, edges = data.get("blank", "0"), data["edges"]
    blank = str(whole(blank, "blank")) if type(blank) is int else clean(expect(blank, str, "blank"))
    if isinstance(edges, dict):
        edges = {name: _pairs(pairs, f"the edges of {name}") for name, pairs in edges.items()}
    else:
        edges = _pairs(edges, "edges")
    return definition.sliding_moves(edges, blank.strip(), pieces, base)


def _all_moves(data: dict[str, Any], pieces: Pieces, base: int) -> dict[str, Cases]:
    """Sliding moves, then moves, then aliases, each in the order written."""
    moves = _sliding(data, pieces, base)
    order = dict.fromkeys(moves)
    written = [*data.get("moves", {}).items(), *data.get("aliases", {}).items()]
    check_size(sum(len(value) if isinstance(value, list) else 1 for _, value in written), pieces)
    sequences = {}
    for name, value in written:
        if name in order:
            raise InputError(f"there are two moves called {name}")
        order[name] = None
        if isinstance(value, dict) and "sequence" in value:
            only = table(value, ("sequence",), f"move {name}")
            sequences[name] = expect(only["sequence"], str, f"the sequence of move {name}")
        else:
            moves[name] = _move(name, value, pieces, base)
    for name in moves if sequences else ():
        check_move(name, moves[name], pieces)
    moves = resolve(moves, sequences, pieces)
    return {name: moves[name] for name in order}


def _move(name: str, value: object, pieces: Pieces, base: int) -> Cases:
    what = f"move {name}"
    if isinstance(value, dict):
        keys = table(value, _MOVE_KEYS, what)
        with about(what):
            slots = list_of(required(keys, "from", "to"), int, "the list of slots", pieces.slots)
            twists = list_of(keys.get("twists", [0] * pieces.slots), int, "twists", pieces.slots)
        direction = "comes-from" if "from" in keys else "goes-to"
        return definition.list_moves({name: slots}, {name: twists}, direction, pieces, base)[name]
    if isinstance(value, list) and not (value and all(type(item) is str for item in value)):
        raise InputError(
            f'{what}: a bare list could mean several things. Write cycles as "(0 1 2)", where '
            "each piece comes from as { from = [...] }, or where it goes as { to = [...] }"
        )
    texts = value if isinstance(value, list) else [expect(value, str, what)]
    if not all(split_labels(text) or "()" in text for text in texts):
        raise InputError(f'{what} is empty: write "()" for a move that does nothing')
    cases = [clean(text).replace(";", " ") for text in texts]
    return definition.cycle_moves({name: cases}, pieces, base)[name]


def _drawing(data: dict[str, Any], pieces: Pieces, base: int) -> Drawing:
    keys = table(data["drawing"], _DRAWING_KEYS, "[drawing]")

    def slot(number: object) -> int:
        return slot_in(range(pieces.slots), whole(number, "a slot"), base)

    with about("drawing"):
        items = expect(required(keys, "grid", "positions", "cells"), list, "the layout")
        if "grid" in keys:
            rows, columns = list_of(items, int, "grid", 2)
            if rows < 1 or rows * columns != pieces.slots:
                raise InputError(
                    f"a grid of {rows} by {columns} does not have {pieces.slots} slots"
                )
            cells = list(Drawing.grid(rows, columns).cells)
        elif "positions" in keys:
            points = list_of(items, list, "positions", pieces.slots)
            cells = [Cell(number, *_point(point)) for number, point in enumerate(points)]
        else:
            if not items or any(len(cell) not in (3, 4) for cell in list_of(items, list, "cells")):
                raise InputError("give each cell as [slot, x, y] or [slot, x, y, face]")
            cells = [
                Cell(slot(number), *_point([x, y]), whole(face[0] if face else 0, "a face"))
                for number, x, y, *face in items
            ]
        plain_edges = "positions" in keys and isinstance(data.get("edges"), list)
        lines = _pairs(keys.get("lines", data["edges"] if plain_edges else []), "lines")
        colours = {
            label: tuple(list_of(faces if type(faces) is list else [faces], str, "a colour"))
            for label, faces in expect(keys.get("colours", {}), dict, "colours").items()
        }
        if not all(colours.values()):
            raise InputError("a label's list of colours is empty")
        if stray := colours.keys() - written_labels(pieces):
            notice(f"[drawing.colours] is not used for {listed(sorted(stray))}: no such label")
        drawn = {cell.slot for cell in cells}
        if any(slot(end) not in drawn for line in lines for end in line):
            raise InputError("a line ends at a slot that has no cell")
        ends = [(slot(start), slot(end)) for start, end in lines]
        marks = [_mark(mark) for mark in list_of(keys.get("fixed", []), list, "fixed")]
        names = list_of(keys["names"], str, "names", pieces.slots) if "names" in keys else ()
        return Drawing(cells=cells, lines=ends, colours=colours, fixed=marks, names=names)


def _mark(mark: list[Any]) -> tuple[float, float, str, str]:
    text, colour = list_of(mark[2:], str, "what follows x and y in [x, y, text, colour]", 2)
    return *_point(mark[:2]), text, colour


def _point(point: list[Any]) -> tuple[float, float]:
    numbers = all(type(value) in (int, float) and abs(value) <= MAX_SLOTS for value in point)
    if len(point) != 2 or not numbers:
        raise InputError(f"a position is two numbers, x and y, of at most {MAX_SLOTS:,} either way")
    return point[0], point[1]
