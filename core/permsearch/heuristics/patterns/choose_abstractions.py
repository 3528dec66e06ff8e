"""Choosing abstractions within a budget, from the puzzle's data alone. The plain policy is:

    if the whole puzzle's table fits: return [that]
    if every move swaps the blank with one piece: return disjoint tables that add (`additive.py`)
    chosen = those that the puzzle suggests, as far as they fit
    while len(chosen) < 3:
        chosen.append(the best by `merit.py` that fits what is left of the budget)

The first takes nearly all the budget, and the later ones are small tables for the pieces that it
ignores. `_best_first` also picks the bits of an entry, and whether symmetry reduces the table.

A change here cannot make an answer wrong, nor orphan a stored set, which lists its abstractions.
"""

import math
from collections.abc import Iterator
from functools import partial

from permsearch.heuristics.patterns import additive
from permsearch.heuristics.patterns.abstractions import Abstraction, Classes, Projection
from permsearch.heuristics.patterns.candidates import home_slots
from permsearch.heuristics.patterns.merit import AbstractionRanking
from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.permutation import symmetries
from permsearch.permutation.notation.definition import about
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.choose_layout import index_size, shapes

_MOST_PATTERNS = 3  # each is one more look-up for the children that survive the others
_LEFT_FOR_NEXT = 32  # a table leaves one part in so many of the budget
_SLOWEST_BUILD = 3  # times the usual cost of a byte: the escalation has paid for no slower table
_CRAMPED = 1 << 28  # entries: from here on, fewer bits for each buy a larger abstraction
_LEAST_REDUCED = 8 << 20  # bytes: a smaller table is built sooner than a symmetric one is chosen
_MOST_REDUCED_TRIES = 24  # finding that a reduced abstraction does not fit takes 0.1 s
# Two bits an entry tell only the three greatest depths apart. They are used where more would not
# fit, and only if the table is shallower than _FAST_DEPTH, is read through _SEVERAL_VIEWS, and
# serves a puzzle _FAR_LARGER than itself: then a search is nearly always cut off at those depths.
_FAST_DEPTH, _SEVERAL_VIEWS, _FAR_LARGER = 10, 3, 10**4


def choose(puzzle: PermutationPuzzle, budget: int, context: Context) -> list[Abstraction]:
    """Abstractions whose tables take at most `budget` bytes in all, the strongest first."""
    suggested, fit = _suggested(puzzle), partial(_bytes, puzzle, context)

    def forms(classes: Classes, width: int, room: int) -> list[Abstraction]:
        plain = Abstraction.of(puzzle, classes, width)
        reducible = _may_reduce(puzzle, room, context)
        return [plain, plain._replace(reduced=True)] if reducible else [plain]

    everything = {
        (orbit, label): (1 + label, modulus)
        for orbit, moduli in enumerate(puzzle.pieces.moduli)
        for label, modulus in enumerate(moduli)
    }
    for exact in forms(everything, 8, budget):
        if fit(exact, budget):
            return [exact]
    if summed := additive.choose(puzzle, suggested, budget, fit):
        return summed
    ranking = AbstractionRanking(puzzle, context)
    chosen: list[Abstraction] = []
    for number in range(len(suggested) + _MOST_PATTERNS):
        is_last = number == len(suggested) + _MOST_PATTERNS - 1
        room = budget if is_last else budget - budget // _LEFT_FOR_NEXT
        if number < len(suggested):
            options = iter(forms(suggested[number], _width(room, ranking.growth), room))
        else:
            options = _best_first(puzzle, ranking, room, not chosen, context)
        for abstraction in options:
            if abstraction not in chosen and (size := fit(abstraction, room)):
                chosen.append(abstraction)
                ranking.mark_chosen(abstraction)
                budget -= size
                break
        if len(chosen) >= max(_MOST_PATTERNS, len(suggested)):
            break
    return chosen


def _may_reduce(puzzle: PermutationPuzzle, room: int, context: Context) -> bool:
    allowed = context.limits.symmetry and room >= _LEAST_REDUCED
    return allowed and len(symmetries.symmetric(puzzle)) > 1


def _best_first(
    puzzle: PermutationPuzzle,
    ranking: AbstractionRanking,
    room: int,
    leading: bool,
    context: Context,
) -> Iterator[Abstraction]:
    """The abstractions that should fit in `room` bytes, the most promising first.

    Only the `leading` database may take two bits an entry, since the others serve near the goal.
    """
    width = _width(room, ranking.growth)
    plain = ranking.plain(room * 8 // width)
    if not _may_reduce(puzzle, room, context):
        yield from (Abstraction.of(puzzle, each.classes, width) for each in plain)
        return
    fast = _depth(room, ranking.growth) < _FAST_DEPTH
    two_bits = leading and fast and index_size(shapes(puzzle)) > _FAR_LARGER * 4 * room
    tried: set[Abstraction] = set()
    for each in ranking.with_symmetry(plain, room * 8 // (2 if two_bits else width)):
        for bits in (width, 2) if two_bits and ranking.views(each) >= _SEVERAL_VIEWS else (width,):
            unreduced = Abstraction.of(puzzle, each.classes, bits)
            if each.size * bits <= 8 * room:
                yield unreduced
            fits = len(each.kept) > 1 and each.size * bits <= 8 * room * len(each.kept)
            if fits and unreduced not in tried and len(tried) < _MOST_REDUCED_TRIES:
                tried.add(unreduced)
                yield unreduced._replace(reduced=True)


def _depth(room: int, growth: float) -> float:
    """The depth at which levels that keep growing would fill the table."""
    return math.log(2 * room + 2) / math.log(max(growth, 1.05))


def _width(room: int, growth: float) -> int:
    """Enough bits an entry for the depths that a table of `room` bytes is likely to have."""
    if (depth := _depth(room, growth)) < _FAST_DEPTH and 2 * room >= _CRAMPED:
        return 3
    return min(8, max(4, int(1.4 * depth).bit_length()))  # the last levels grow more slowly


def _bytes(
    puzzle: PermutationPuzzle, context: Context, abstraction: Abstraction, room: int
) -> int | None:
    """The size of its table, or None if that is over `room`, useless, or too dear to build."""
    most = room * 8 // abstraction.width
    most *= len(symmetries.symmetric(puzzle)) if abstraction.reduced else 1
    design = Projection(puzzle, abstraction).design(context, most)
    context.report("choosing pattern databases", None, 0)
    if design is None or design.layout.size == 1 or design.size > room:
        return None
    allowed = machine.DATABASES_START + _SLOWEST_BUILD * room * machine.DATABASE_BYTE
    slow = design.form.seconds > allowed
    return design.size if design.fits(context) and not slow else None


def _suggested(puzzle: PermutationPuzzle) -> list[Classes]:
    """The abstractions that the puzzle suggests. Each names a class for every slot's goal piece."""
    found: list[Classes] = []
    for text in puzzle.abstractions:
        with about("abstraction"):
            tokens = puzzle.tokens(text)
            if len(tokens) != puzzle.pieces.slots:
                raise InputError(f"expected {puzzle.pieces.slots} labels but got {len(tokens)}")
        numbers, classes = {"?": 0}, {}
        for orbit, moduli in enumerate(puzzle.pieces.moduli):
            for label, slot in home_slots(puzzle, orbit).items():
                name, _, modulus = tokens[slot]
                kept = 1 if name == "?" else math.gcd(moduli[label], modulus or 0)
                classes[orbit, label] = numbers.setdefault(name, len(numbers)), kept
        found.append(classes)
    return found
