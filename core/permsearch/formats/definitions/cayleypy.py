"""CayleyPy's JSON, the `puzzle_info.json` of its competitions: a goal and named permutations."""

from pathlib import Path
from typing import Any

from attrs import evolve

from permsearch.formats.values import expect, list_of, notice_other_keys, required
from permsearch.model.errors import InputError
from permsearch.model.text import split_labels
from permsearch.permutation.notation.definition import by_name
from permsearch.permutation.puzzle import PermutationPuzzle

_MOVE_KEYS = ("generators", "actions")
_NAME_KEYS = ("generator_names", "names")
KEYS = ("central_state", *_MOVE_KEYS, *_NAME_KEYS)


def puzzle(data: dict[str, Any], path: Path) -> PermutationPuzzle:
    """The puzzle in a parsed file. Its moves are exactly those that are listed.

    Without a `central_state`, the goal is the identity.
    """
    notice_other_keys(data, (*KEYS, "name"), str(path))
    generators = _generators(data)
    if not generators:
        raise InputError("there are no generators")
    size = len(expect(next(iter(generators.values())), list, "each generator"))
    labels = expect(data.get("central_state", [*range(size)]), list, "central_state")
    if any(type(label) not in (int, str) or len(split_labels(str(label))) != 1 for label in labels):
        raise InputError("central_state must be a list of labels: whole numbers or single words")
    moves = {
        move: list_of(sources, int, f"generator {move}", len(labels))
        for move, sources in generators.items()
    }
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
    generators = required(data, *_MOVE_KEYS)
    if not isinstance(generators, list):
        if named := data.keys() & _NAME_KEYS:
            raise InputError(f"{min(named)} goes with a list of generators, not with a table")
        return expect(generators, dict, "generators")
    if data.keys().isdisjoint(_NAME_KEYS):
        return by_name(generators)
    names = list_of(required(data, *_NAME_KEYS), str, "the list of names", len(generators))
    if len(set(names)) < len(names):
        raise InputError(f"two generators are called {max(names, key=names.count)}")
    return dict(zip(names, generators, strict=True))
