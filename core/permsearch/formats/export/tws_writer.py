"""A puzzle as a twsearch definition."""

import re
from collections.abc import Iterable, Iterator

from permsearch.formats.definitions.named_moves import is_rotation, listed
from permsearch.formats.translator import Translator
from permsearch.model.costs import has_costs
from permsearch.model.errors import InputError
from permsearch.permutation.cases import Case
from permsearch.permutation.metrics import expand
from permsearch.permutation.pieces import ANY, Pieces
from permsearch.permutation.puzzle import PermutationPuzzle

# twsearch's own limits.
_MOST_SLOTS = _HIGHEST_LABEL = 255
_HIGHEST_MODULUS = 127
_HIGHEST_ILLEGAL = 64
_NAME = re.compile(r"[!-+\--:<-~]+")  # printable ASCII without a comma or a semicolon


def write(puzzle: PermutationPuzzle) -> str:
    """The file's text. Raises InputError for a puzzle that the format cannot express."""
    if obstacle := next(_obstacles(puzzle), None):
        raise InputError(obstacle)
    return "".join(f"{line}\n" for line in _lines(puzzle))


def _obstacles(puzzle: PermutationPuzzle) -> Iterator[str]:
    pieces = puzzle.pieces
    for name, cases in puzzle.generators.items():
        if len(cases) != 1 or cases[0].guard:
            yield f"it has no guards, and move {name} is legal only in some states"
        if is_rotation(name):
            yield f"it would take move {name} for a rotation, by its name"
        if not _NAME.fullmatch(name) or name[0] == "#":
            yield f"its names are plain ASCII words, unlike that of move {name}"
    if not puzzle.generators:
        yield "it needs at least one move"
    if puzzle.wrong:
        yield "its goal must be met in every slot: leave out --wrong"
    if has_costs(puzzle):
        yield "every move costs 1 there, and these have costs"
    if len(puzzle.goal_patterns) > 1:
        yield f"it has one goal, not {len(puzzle.goal_patterns)}: choose one with --goal"
    if ANY in puzzle.goal_patterns[0]:
        yield "its goal has no ? slots: give the pieces that do not matter one label"
    if _searched(puzzle, puzzle.metric) != _searched(puzzle, "powers"):
        advice = ", and give twsearch -q" if puzzle.metric == "quarter" else ""
        yield (
            f"every power of a move costs 1 there, unlike in the metric "
            f"{puzzle.metric or 'one-way'}: export with --metric powers{advice}"
        )
    for orbit, moduli in zip(pieces.orbits, pieces.moduli, strict=True):
        if orbit.size > _MOST_SLOTS or orbit.modulus > _HIGHEST_MODULUS:
            yield (
                f"a set has at most {_MOST_SLOTS} slots and a modulus of {_HIGHEST_MODULUS}, "
                f"unlike {orbit.name}"
            )
        if not _NAME.fullmatch(orbit.name) or not re.match(r"(?!End$)[A-Za-z_]", orbit.name):
            yield f"a set's name is an ASCII word that starts with a letter, unlike {orbit.name}"
        if not set(moduli) <= {1, orbit.modulus}:
            yield f"a twist is either known or ignored, but some in {orbit.name} are partly known"
    if puzzle.excluded:
        yield "Illegal can bar a piece from a slot, but can test no twist and no second slot"
    if any(label >= _HIGHEST_ILLEGAL for _, labels in puzzle.forbidden for label in labels):
        yield f"Illegal can name only the first {_HIGHEST_ILLEGAL} labels of a set"


def _searched(puzzle: PermutationPuzzle, metric: str | None) -> set[Case]:
    moves = expand(puzzle.generators, metric, puzzle.pieces, {}).searched
    return {case for cases in moves.values() for case in cases if case.moved}


def _row(numbers: Iterable[object]) -> str:
    return " ".join(map(str, numbers))


def _lines(puzzle: PermutationPuzzle) -> Iterator[str]:
    pieces, translator = puzzle.pieces, Translator.of(puzzle)
    numbers = [[n + 1 for n in translator.numbers(orbit)] for orbit in range(len(pieces.orbits))]
    for index, labels in enumerate(pieces.labels):
        if max(numbers[index]) > _HIGHEST_LABEL:
            numbers[index] = list(range(1, len(labels) + 1))
        if values := pieces.orbits[index].values:
            yield f"# The values of {pieces.orbits[index].name}, by twist: {_row(values)}"
        elif tuple(map(str, numbers[index])) != labels:
            pairs = (
                f"{number}={label}" for number, label in zip(numbers[index], labels, strict=True)
            )
            yield f"# The original's labels in {pieces.orbits[index].name}: {_row(pairs)}"
    rotations = {
        name: cases
        for name, cases in puzzle.extras.items()
        if is_rotation(name) and len(cases) == 1 and not cases[0].guard
    }
    if aliases := [n for n in puzzle.extras if n not in rotations and n not in puzzle.generators]:
        yield f"# Left out, since they are not searched: {listed(aliases)}"
    if puzzle.home != puzzle.goal_patterns[0]:
        yield "# Scrambles start from Solved here, and not from the original's home state."
    yield f"Name {'_'.join(re.findall(r'[A-Za-z0-9:=.+-]+', puzzle.name)) or 'puzzle'}\n"
    yield from (f"Set {orbit.name} {orbit.size} {orbit.modulus}" for orbit in pieces.orbits)
    yield "\nSolved"
    for number, (orbit, span) in enumerate(zip(pieces.orbits, pieces.spans, strict=True)):
        goal = [divmod(puzzle.goal_patterns[0][slot], orbit.modulus) for slot in span]
        yield orbit.name
        yield _row(numbers[number][label] for label, _ in goal)
        if orbit.modulus > 1:
            yield _row("?" if pieces.moduli[number][label] == 1 else twist for label, twist in goal)
    yield "End"
    for slot, barred in puzzle.forbidden:
        number = pieces.orbit_of[slot]
        place = f"{pieces.orbits[number].name} {slot - pieces.spans[number].start + 1}"
        if barred:
            yield f"Illegal {place} {_row(label + 1 for label in sorted(barred))}"
    for name, (case,) in {**puzzle.generators, **rotations}.items():
        yield from (f"\nMove {name}", *_move(case, pieces), "End")


def _move(case: Case, pieces: Pieces) -> Iterator[str]:
    """A `Move` block, which ksolve+ reads too. It lists twists by where a piece comes from."""
    target, moved = case.target, {pieces.orbit_of[slot] for slot in case.moved}
    for orbit in sorted(moved):
        span = pieces.spans[orbit]
        yield pieces.orbits[orbit].name
        yield _row(case.source[slot] - span.start + 1 for slot in span)
        if any(case.twist[slot] for slot in span):
            yield _row(case.twist[target[slot]] for slot in span)
