"""KPuzzle patterns: the JSON form of a state or a goal."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from permsearch.formats.values import decode, list_of, required, table
from permsearch.model.errors import InputError, excerpt
from permsearch.permutation.notation.definition import about
from permsearch.permutation.pieces import Orbit
from permsearch.permutation.tokens import Token

_KEYS = ("pieces", "permutation", "orientation", "orientationMod")
#: cubing.js saves a KPattern together with its puzzle, or with that puzzle's name.
_WRAPPER_KEYS = ("patternData", "kpuzzle", "experimentalPuzzleName")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|(?://|#).*')


def load_json(text: str) -> Any:
    """JSON, which may have comments. A repeated key is refused, since one would be dropped."""

    def parse(text: str) -> Any:
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)

    with about("not valid JSON"):
        return decode(parse, text)


def _number(text: str) -> float:
    """JSON has one kind of number, so 3.0 is 3."""
    return int(value) if (value := float(text)).is_integer() else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    items: dict[str, Any] = {}
    for key, value in pairs:
        if key in items:
            raise InputError(f"the key {excerpt(key)} appears twice")
        items[key] = value
    return items


def optional_row(items: dict[str, Any], key: str, size: int) -> list[int]:
    """A number for each slot, or zeros where the row is left out."""
    return [0] * size if items.get(key) is None else list_of(items[key], int, key, size)


def pattern_tokens(
    data: object, orbits: Sequence[Orbit], label: Callable[[int, int], str]
) -> list[Token]:
    """The state in a pattern. `label` names a piece, given its orbit's number and its own."""
    if isinstance(data, dict) and "orbits" in data and "moves" in data:
        raise InputError("this is the definition of a puzzle, not a pattern")
    if isinstance(data, dict) and "patternData" in data.keys() - {orbit.name for orbit in orbits}:
        data = table(data, _WRAPPER_KEYS, "the pattern")["patternData"]
    pattern = table(data, [*(orbit.name for orbit in orbits), "$schema"], "the pattern")
    tokens = []
    for number, orbit in enumerate(orbits):
        rows = table(required(pattern, orbit.name), _KEYS, orbit.name)
        with about(orbit.name):
            pieces = list_of(required(rows, "pieces", "permutation"), int, "pieces", orbit.size)
            twists = optional_row(rows, "orientation", orbit.size)
            moduli = [
                own or orbit.modulus for own in optional_row(rows, "orientationMod", orbit.size)
            ]
            if min(*pieces, *twists, *moduli) < 0:
                raise InputError("a pattern has no negative numbers")
        # Pieces with one number but different moduli can be told apart, so their labels differ.
        finest = dict(sorted(zip(pieces, moduli, strict=True)))
        tokens += [
            Token(label(number, piece) + f"m{modulus}" * (modulus != finest[piece]), twist, modulus)
            for piece, twist, modulus in zip(pieces, twists, moduli, strict=True)
        ]
    return tokens
