"""Names for stored tables that change whenever a distance could."""

import json
from typing import Any

from xxhash import xxh3_128_hexdigest

from permsearch.model.puzzle import Puzzle
from permsearch.permutation.puzzle import PermutationPuzzle


def fingerprint(puzzle: Puzzle[Any], kind: str = "distances") -> str | None:
    """None for a hand-written puzzle without a version and a ranker: code cannot be compared."""
    key = ("fingerprint", kind)
    if key not in puzzle._memo:
        essence = _data(puzzle) if isinstance(puzzle, PermutationPuzzle) else _declared(puzzle)
        text = json.dumps([kind, essence], separators=(",", ":"))
        puzzle._memo[key] = None if essence is None else xxh3_128_hexdigest(text.encode())
    found: str | None = puzzle._memo[key]
    return found


def table_key(puzzle: Puzzle[Any], depth: int | None) -> str | None:
    """The fingerprint of the distance table, complete or down to `depth`."""
    return fingerprint(puzzle, "distances" if depth is None else f"distances to {depth}")


def _data(puzzle: PermutationPuzzle) -> list[Any]:
    """Leaves out names and move order, so that two definitions of one puzzle share a table."""
    pieces = puzzle.pieces
    cases = sorted(
        (case.source, case.twist, [(slot, sorted(labels)) for slot, labels in case.guard])
        for case in set(puzzle.cases)
    )
    orbits = [(orbit.size, orbit.modulus) for orbit in pieces.orbits]
    forbidden = sorted((slot, sorted(labels)) for slot, labels in puzzle.forbidden)
    return [orbits, pieces.counts, pieces.moduli, cases, sorted(set(puzzle.patterns)), forbidden]


def _declared(puzzle: Puzzle[Any]) -> list[Any] | None:
    if puzzle.version is None or puzzle.ranker is None:
        return None
    code = f"{type(puzzle).__module__}.{type(puzzle).__qualname__}"
    goals = sorted(map(puzzle.format, puzzle.goals))
    moves = [move.name for move in puzzle.moves]
    return [code, puzzle.name, str(puzzle.version), f"{puzzle.ranker.size:x}", moves, goals]
