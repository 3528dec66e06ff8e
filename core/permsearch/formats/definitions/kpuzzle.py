"""KPuzzle definitions, the JSON of cubing.js and twips, in today's and in older spellings."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from permsearch.formats.definitions import cayleypy
from permsearch.formats.definitions.named_moves import (
    SpareNames,
    as_power,
    is_rotation,
    listed,
    puzzle_name,
    resolve,
)
from permsearch.formats.input import notice, read_text
from permsearch.formats.translator import Translator, pattern_tokens
from permsearch.formats.values import (
    expect,
    list_of,
    load_json,
    notice_other_keys,
    optional_row,
    required,
    table,
    whole,
)
from permsearch.model.bounds import MAX_POWERS, MAX_SLOTS, at_most
from permsearch.model.errors import InputError, excerpt, suggestion
from permsearch.permutation.cases import Case, Cases, inverse, power
from permsearch.permutation.metrics import order
from permsearch.permutation.notation.definition import about, check_size
from permsearch.permutation.pieces import Orbit, Pieces
from permsearch.permutation.puzzle import PermutationPuzzle

_KEYS = ("name", "orbits", "moves", "experimentalPuzzleDescription", "svg")
_ORBIT_KEYS = ("orbitName", "numPieces", "numOrientations", "orientations")
_GOAL_KEYS = ("defaultPattern", "startStateData", "startPieces")
_DERIVED_KEYS = ("derivedMoves", "experimentalDerivedMoves")
_TWIST_KEYS = ("orientationDelta", "orientation")


def read(path: Path) -> PermutationPuzzle:
    """The puzzle in a JSON file, which is a KPuzzle definition or else one of CayleyPy's."""
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> PermutationPuzzle:
    """The puzzle that `text`, the contents of `path`, defines."""
    with about(str(path)):
        data = expect(load_json(text), dict, "a definition")
        if "orbits" not in data and not data.keys().isdisjoint(cayleypy.KEYS):
            return cayleypy.puzzle(data, path)
        if "orbits" not in data and "moves" not in data:
            raise InputError(
                "a KPuzzle definition has 'orbits', 'defaultPattern' and 'moves', and one of "
                "CayleyPy's has 'generators' or 'actions'. "
                "A pattern goes after the definition, as the start or with --goal"
            )
        orbits = _orbits(required(data, "orbits"))
        written = required(data, *_GOAL_KEYS)
        with about(_GOAL_KEYS[0]):
            goal = pattern_tokens(written, orbits, lambda _, piece: str(piece))
            pieces = Pieces.of(orbits, goal)
            home = pieces.encode(goal)
        moves, own, notes = _moves(data, pieces)
        _notice_unused(data, pieces, str(path))
        generators, rotations = _choose(moves, own, pieces)
        translator = Translator(base=0)
        translator.puzzle = PermutationPuzzle(
            name=puzzle_name(
                expect(data.get("name") or "", str, "name"), path.name.partition(".")[0]
            ),
            description=" ".join([_describe(moves, generators, rotations), *notes]),
            pieces=pieces,
            generators=generators,
            extras={name: cases for name, cases in moves.items() if name not in generators},
            symmetries=tuple(dict.fromkeys(moves[name][0] for name in rotations)),
            goal_patterns=(home,),
            home=home,
            metric="powers",
            read=translator,
        )
        return translator.puzzle


def _notice_unused(data: dict[str, Any], pieces: Pieces, file: str) -> None:
    """Warn of the keys, orbits and derived moves that are ignored, as cubing.js ignores them."""
    notice_other_keys(data, (*_KEYS, *_GOAL_KEYS, *_DERIVED_KEYS), file)
    orbits = data["orbits"].values() if isinstance(data["orbits"], dict) else data["orbits"]
    in_orbits = {key: None for orbit in orbits for key in orbit}
    notice_other_keys(in_orbits, _ORBIT_KEYS, f"{file}: orbits")
    declared = {orbit.name for orbit in pieces.orbits}
    if stray := {orbit for move in data["moves"].values() for orbit in move} - declared:
        notice(f"{file}: the moves of undeclared orbits are not used: {listed(sorted(stray))}")
    if twice := [
        name for key in _DERIVED_KEYS for name in data.get(key) or () if name in data["moves"]
    ]:
        notice(f"{file}: derived moves that are also among the moves are not used: {listed(twice)}")


def _orbits(data: object) -> list[Orbit]:
    if isinstance(data, dict):
        named = [(name, expect(orbit, dict, f"orbit {name}")) for name, orbit in data.items()]
    else:
        named = [(required(orbit, "orbitName"), orbit) for orbit in list_of(data, dict, "orbits")]
    orbits = []
    for name, orbit in named:
        with about(f"orbit {name}"):
            size = whole(required(orbit, "numPieces"), "numPieces")
            modulus = whole(required(orbit, "numOrientations", "orientations"), "numOrientations")
        orbits.append(Orbit(expect(name, str, "orbitName"), size, modulus))
    if not orbits:
        raise InputError("there must be at least one orbit")
    at_most(sum(orbit.size for orbit in orbits), MAX_SLOTS, "slots")
    return orbits


def _case(data: object, pieces: Pieces) -> Case:
    """One move. It may mention orbits that the puzzle lacks, unless one could be a misspelling."""
    move = expect(data, dict, "a move")
    names = [orbit.name for orbit in pieces.orbits]
    if (stray := move.keys() - set(names)) and (left_out := set(names) - move.keys()):
        name = min(stray)
        raise InputError(f"unknown orbit {excerpt(name)}: {suggestion(name, sorted(left_out))}")
    source, twist = list(range(pieces.slots)), [0] * pieces.slots
    for orbit, span in zip(pieces.orbits, pieces.spans, strict=True):
        if orbit.name not in move:
            continue
        rows = table(move[orbit.name], ("permutation", *_TWIST_KEYS), orbit.name)
        with about(orbit.name):
            origins = list_of(required(rows, "permutation"), int, "permutation", orbit.size)
            if missing := set(range(orbit.size)).difference(origins):
                raise InputError(f"the permutation counts from 0, and lacks {min(missing)}")
            if len(rows) > 2:
                required(rows, *_TWIST_KEYS)  # which refuses the two spellings together
            twists = optional_row(rows, _TWIST_KEYS["orientation" in rows], orbit.size)
        source[span.start : span.stop] = [span.start + origin for origin in origins]
        twist[span.start : span.stop] = [amount % orbit.modulus for amount in twists]
    return Case(tuple(source), tuple(twist))


def _moves(data: dict[str, Any], pieces: Pieces) -> tuple[dict[str, Cases], set[str], list[str]]:
    """All moves by name, the names of those that are not derived, and notes on renamed ones."""
    given = expect(required(data, "moves"), dict, "moves")
    for key in data.keys() - set(_DERIVED_KEYS):  # other keys are harmless, but not these
        if "deriv" in key.lower():
            raise InputError(f"unknown key {excerpt(key)}: {suggestion(key, _DERIVED_KEYS)}")
    has_derived = any(data.get(key) is not None for key in _DERIVED_KEYS)
    derived = expect(required(data, *_DERIVED_KEYS), dict, "derivedMoves") if has_derived else {}
    written = {**given, **derived}
    check_size(len(written), pieces)
    # In this format F2 is F twice wherever there is an F, even if another move is called F2.
    hidden = {name: read for name in written if (read := as_power(name)) and read[0] in written}
    spares = SpareNames()
    names = {name: spares.after(name, written) if name in hidden else name for name in written}
    own, sequences = {}, {}
    for name in written:
        with about(f"move {name}"):
            if name in given:
                own[names[name]] = (_case(given[name], pieces),)
            else:
                sequences[names[name]] = expect(derived[name], str, "a derived move")
    moves, notes = resolve(own, sequences, pieces), []
    for name, (stem, amount) in hidden.items():
        if moves[names[name]] == power(moves[stem], amount, pieces):
            moves[name], names[name] = moves.pop(names[name]), name
        else:
            notes.append(f"{name} is a power of {stem}, so the file's {name} is {names[name]}.")
    return moves, {names[name] for name in given}, notes


def _is_rotation(name: str, moves: Container[str]) -> bool:
    """Whether `name` is a rotation to twsearch, a power of one, or like `rv` beside a move `r`."""
    family = name.rstrip("0123456789'")
    axis = family.removesuffix("v")
    like_a_move = axis != family and (axis in moves or axis.upper() in moves)
    return is_rotation(name) or (axis != family and is_rotation(family)) or like_a_move


def _choose(
    moves: dict[str, Cases], own: set[str], pieces: Pieces
) -> tuple[dict[str, Cases], list[str]]:
    """The generators and the rotations, neither of which the format marks."""
    turned = {cases for name, cases in moves.items() if _is_rotation(name, moves)}
    if turned == set(moves.values()):
        turned = set()
    rotations = [name for name, cases in moves.items() if cases in turned]
    generators: dict[str, Cases] = {}
    seen = {Case.identity(pieces.slots)}
    for name, (case,) in moves.items():
        new = case not in seen and order(case, pieces) <= MAX_POWERS
        if (case,) not in turned and (name in own or new):
            generators[name] = (case,)
            seen.update([case, inverse(case, pieces)])
    return generators, rotations


def _describe(moves: dict[str, Cases], generators: dict[str, Cases], rotations: list[str]) -> str:
    others = [name for name in moves if name not in generators and name not in rotations]
    parts = [
        "Read from a KPuzzle file, which does not say which moves to search with.",
        f"Generators used: {listed(list(generators)) or 'none'}.",
        rotations and f"Left out as rotations, by their names: {listed(rotations)}.",
        others and f"Left out as repeats, or for having too many powers: {listed(others)}.",
        "Choose others with --moves. A scramble may use them all.",
    ]
    return " ".join(part for part in parts if part)
