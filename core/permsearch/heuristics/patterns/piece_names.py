"""Databases named by the pieces that they follow, as in `1+2+3/4+5+6`: reading and writing that.

A label that several orbits have goes by its orbit's name too, as in `EDGES.3`.
"""

from collections import Counter

from permsearch.heuristics.patterns import additive
from permsearch.heuristics.patterns.abstractions import Abstraction, Classes
from permsearch.model.errors import InputError, suggestion
from permsearch.permutation.pieces import Pieces
from permsearch.permutation.puzzle import PermutationPuzzle

_EXACT_WIDTH = 8  # bits an entry: no depth is rounded down


def _names(pieces: Pieces) -> dict[tuple[int, int], str]:
    """The name of each orbit and label."""
    uses = Counter(label for labels in pieces.labels for label in labels)
    return {
        (orbit, number): label if uses[label] == 1 else f"{pieces.orbits[orbit].name}.{label}"
        for orbit, labels in enumerate(pieces.labels)
        for number, label in enumerate(labels)
    }


def read(puzzle: PermutationPuzzle, text: str) -> list[Abstraction]:
    """The abstractions that `text` names. Neighbours in it are additive, where they can be."""
    known = {name: piece for piece, name in _names(puzzle.pieces).items()}
    groups: list[Classes] = []
    for group in text.split("/"):
        names = [name.strip() for name in group.split("+")]
        for name in names:
            if not name:
                raise InputError(f"a label is missing in {text!r}: write pieces as 1+2+3/4+5+6")
            if name not in known:
                if shared := [each for each in known if each.endswith(f".{name}")]:
                    raise InputError(f"several orbits have a {name}: write {' or '.join(shared)}")
                raise InputError(f"no piece is called {name!r}: {suggestion(name, list(known))}")
            if names.count(name) > 1:
                raise InputError(f"{name} is named twice in {group!r}")
        followed = map(known.__getitem__, names)
        groups.append({(o, n): (1 + n, puzzle.pieces.moduli[o][n]) for o, n in followed})
    plain = [Abstraction.of(puzzle, classes, _EXACT_WIDTH) for classes in groups]
    summed = [additive.abstraction(puzzle, c) or p for c, p in zip(groups, plain, strict=True)]
    # A table that is added to no other does better to count every move.
    alone = [len(run) == 1 for run in additive.sums(summed) for _ in run]
    return [(plain if lone else summed)[number] for number, lone in enumerate(alone)]


def write(puzzle: PermutationPuzzle, abstraction: Abstraction) -> str:
    """What a database follows. Pieces in braces are not told apart, and `:?` drops a twist."""
    pieces, names, words = puzzle.pieces, _names(puzzle.pieces), []
    for orbit, merge in enumerate(abstraction.merge):
        classes: dict[tuple[str, int], list[int]] = {}
        for label, kind in enumerate(merge):
            classes.setdefault(kind, []).append(label)
        for (name, modulus), labels in classes.items():
            if name not in ("0", abstraction.blank):
                word = " ".join(names[orbit, label] for label in labels)
                dropped = modulus < pieces.moduli[orbit][labels[0]]
                words.append((word if len(labels) == 1 else f"{{{word}}}") + ":?" * dropped)
    return "+".join(words)
