"""What several formats share about moves: what their names mean, and sequences of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import count

from permsearch.model.bounds import MAX_SEQUENCE_CELLS, at_most
from permsearch.model.errors import InputError
from permsearch.model.sequences import Steps, read_sequence
from permsearch.permutation.cases import Case, Cases, compose, power
from permsearch.permutation.notation.cubing_js import with_reserved_names
from permsearch.permutation.notation.definition import about, check_size
from permsearch.permutation.pieces import Pieces

_ROTATION = re.compile(r"[xyz][2']?|[A-Z_]+v")
_POWER = re.compile(r"(.*[^0-9'])([0-9]{0,9})('?)")


def is_rotation(name: str) -> bool:
    """Whether `name` is one that, to twsearch, turns the whole puzzle."""
    return bool(_ROTATION.fullmatch(name))


def puzzle_name(written: str, file: str) -> str:
    """The `written` name, or the file's if that is empty or PuzzleGeometry's placeholder."""
    return file if re.fullmatch(r"|PuzzleGeometryPuzzle|PG3D #[0-9]+", written) else written


def as_power(name: str) -> tuple[str, int] | None:
    """The move and amount that `name` looks like, if it ends in an amount or a prime."""
    found = _POWER.fullmatch(name)
    if not found or found[1] == name:
        return None
    return found[1], int(found[2] or 1) * (-1 if found[3] else 1)


def resolve(
    moves: Mapping[str, Cases],
    sequences: Mapping[str, str],
    pieces: Pieces,
    subject: Callable[[str], str] = "move {}".format,
) -> dict[str, Cases]:
    """`moves`, followed by the move that each of `sequences` amounts to.

    Sequences may name each other in any order. `subject` says how a message names one.
    """
    check_size(len(moves) + len(sequences), pieces)
    names = dict.fromkeys([*moves, *sequences])
    steps: dict[str, Steps] = {}
    work = 0
    for name, text in sequences.items():
        with about(subject(name)):
            steps[name] = read_sequence(with_reserved_names(text, names), names)
            work += sum(abs(amount).bit_length() for _, amount in steps[name])
            at_most(work * max(pieces.slots, 100), MAX_SEQUENCE_CELLS, "steps times slots")
    needed = {name: [used for used, _ in steps[name] if used in steps] for name in steps}
    try:
        order = list(TopologicalSorter(needed).static_order())
    except CycleError as error:
        loop = error.args[1]
        raise InputError(
            f"{subject(loop[0])}: it is defined by itself ({' from '.join(loop[::-1][:8])})"
        ) from None
    known = dict(moves)
    for name in order:
        cases: Cases = (Case.identity(pieces.slots),)
        with about(subject(name)):
            for used, amount in steps[name]:
                work += len(cases) * len(known[used]) - 1
                at_most(work * max(pieces.slots, 100), MAX_SEQUENCE_CELLS, "steps times slots")
                cases = compose(cases, power(known[used], amount, pieces), pieces)
            if not cases:
                raise InputError("its sequence is never legal")
        known[name] = cases
    return {name: known[name] for name in names}


class SpareNames:
    """Names for moves whose own names mean something else: F_2, F_3, ..."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))

    def after(self, name: str, taken: Container[str]) -> str:
        """The first spare name for `name` that is neither `taken` nor already handed out."""
        spares = (f"{name}_{number}" for number in self._numbers[name])
        return next(spare for spare in spares if spare not in taken)


def listed(names: list[str]) -> str:
    """Names for a message or a description, cut short after a few lines."""
    return " ".join(names[:80]) + f" and {len(names) - 80} more" * (len(names) > 80)
