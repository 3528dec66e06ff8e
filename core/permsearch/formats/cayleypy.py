"""CayleyPy's JSON, the `puzzle_info.json` of its competitions: a goal and named permutations."""

from pathlib import Path
from typing import Any

from attrs import evolve

from permsearch.formats.values import expect, list_of, notice_other_keys, required
from permsearch.model.errors import InputError
from permsearch.model.text import split_labels
from permsearch.permutation.puzzle import PermutationPuzzle

KEYS = ("central_state", "generators", "generator_names")


def puzzle(data: dict[str, Any], path: Path) -> PermutationPuzzle:
    """The puzzle in a parsed file. Its moves are exactly those that are listed."""
    notice_other_keys(data, (*KEYS, "name"), str(path))
    labels = expect(required(data, "central_state"), list, "central_state")
    if any(type(label) not in (int, str) or len(split_labels(str(label))) != 1 for label in labels):
        raise InputError("central_state must be a list of labels: whole numbers or single words")
    moves = {
        move: list_of(sources, int, f"generator {move}", len(labels))
        for move, sources in _generators(data).items()
    }
    if not moves:
        raise InputError("there are no generators")
    made = PermutationPuzzle.from_permutations(
        moves,
        " ".join(map(str, labels)),
        metric="one-way",
        name=expect(data.get("name") or path.stem, str, "name"),
        description="Read from a CayleyPy file. Each generator that it lists costs 1.",
    )
    return evolve(made, metric=None) if made.reversible else made


def _generators(data: dict[str, Any]) -> dict[str, Any]:
    """By name. CayleyPy's own classes keep the permutations and their names in two lists."""
    generators = required(data, "generators")
    if not isinstance(generators, list):
        if "generator_names" in data:
            raise InputError("generator_names goes with a list of generators, not with a table")
        return expect(generators, dict, "generators")
    names = list_of(required(data, "generator_names"), str, "generator_names", len(generators))
    if len(set(names)) < len(names):
        raise InputError(f"two generators are called {max(names, key=names.count)}")
    return dict(zip(names, generators, strict=True))
