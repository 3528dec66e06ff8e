"""Choosing abstractions within a budget, from the puzzle's data alone. The plain policy is:

    if the whole puzzle's table fits: return [that]
    chosen = those that the puzzle suggests, as far as they fit
    if every move swaps the blank with one piece: add disjoint tables that add (`additive.py`)
    else, three times: add the best by `merit.py` that fits what is left of the budget

Of those three the first takes nearly all the budget, and the others serve the pieces that it
ignores. `_best_first` also picks the bits of an entry, and whether symmetry reduces the table.

A change here cannot make an answer wrong, nor orphan a stored set, which lists its abstractions.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

from permsearch.heuristics.patterns import additive, piece_names
from permsearch.heuristics.patterns.abstractions import (
    LEAST_RECORDED,
    Abstraction,
    Classes,
    Projection,
)
from permsearch.heuristics.patterns.candidates import home_slots
from permsearch.heuristics.patterns.merit import AbstractionRanking
from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.model.limits import format_size
from permsearch.permutation import symmetries
from permsearch.permutation.notation.definition import about
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.choose_layout import index_size, shapes

_MOST_PATTERNS = 3  # each is one more look-up for the children that survive the others
_LEFT_FOR_NEXT = 32  # a table leaves one part in so many of the budget
_SLOWEST_BUILD = 3  # times the usual cost of a byte: the escalation has paid for no slower table
_PATIENCE = 30  # the same, for a set built on request: about half a minute for 16 MiB
_CRAMPED = 1 << 28  # entries: from here on, fewer bits for each buy a larger abstraction
_LEAST_REDUCED = 8 << 20  # bytes: a smaller table is built sooner than a symmetric one is chosen
_MOST_REDUCED_TRIES = 24  # finding that a reduced abstraction does not fit takes 0.1 s
# Two bits an entry tell only the three greatest depths apart. They are used where more would not
# fit, and only if the table is shallower than _FAST_DEPTH, is read through _SEVERAL_VIEWS, and
# serves a puzzle _FAR_LARGER than itself: then a search is nearly always cut off at those depths.
_FAST_DEPTH, _SEVERAL_VIEWS, _FAR_LARGER = 10, 3, 10**4


#: The bytes of an abstraction's table, or None if it cannot be had within so many.
Fit = Callable[[Abstraction, int], int | None]


def choose(
    puzzle: PermutationPuzzle, budget: int, context: Context, patient: bool = False
) -> list[Abstraction]:
    """Abstractions whose tables take at most `budget` bytes in all.

    Tables that are slow to build are taken only by one who is `patient`, if there are no others.
    """
    suggested = _suggested(puzzle)
    quick, slow = (partial(_bytes, puzzle, context, pace) for pace in (_SLOWEST_BUILD, _PATIENCE))
    everything = {
        (orbit, label): (1 + label, modulus)
        for orbit, moduli in enumerate(puzzle.pieces.moduli)
        for label, modulus in enumerate(moduli)
    }
    for exact in _forms(puzzle, everything, 8, budget, context):
        if quick(exact, budget):
            if suggested:
                context.notice("the whole puzzle's table fits, so no suggested one is needed")
            return [exact]
    taken = _fitting_suggestions(puzzle, suggested, budget, context)
    budget -= sum(taken.values())
    if summed := additive.partition(puzzle, budget, quick):
        counted = frozenset[int]().union(*(each.counted for each in taken if each.blank))
        left = budget - sum(summed.values())
        rest = additive.partition(puzzle, left, quick, counted) if counted else {}
        return [*summed, *taken, *rest]
    ranked = _ranked(puzzle, budget, quick, context)
    if patient and not taken and not ranked:
        ranked = _ranked(puzzle, budget, slow, context)
    return [*taken, *(each for each in ranked if each not in taken)]


def _forms(
    puzzle: PermutationPuzzle, classes: Classes, width: int, room: int, context: Context
) -> list[Abstraction]:
    """The abstraction with these classes, and then its reduced form if it may have one."""
    plain = Abstraction.of(puzzle, classes, width)
    return [plain, plain._replace(reduced=True)] if _may_reduce(puzzle, room, context) else [plain]


def _fitting_suggestions(
    puzzle: PermutationPuzzle, suggested: list[Classes], budget: int, context: Context
) -> dict[Abstraction, int]:
    """The suggestions that fit, with the bytes of each. The user is told of the others."""
    taken: dict[Abstraction, int] = {}
    growth = AbstractionRanking(puzzle, context).growth if suggested else 0
    for classes in suggested:
        room = budget - sum(taken.values())
        summed, width = additive.abstraction(puzzle, classes), _width(room, growth)
        forms = [summed] if summed else _forms(puzzle, classes, width, room, context)
        for each in forms:
            if size := taken.get(each) or _bytes(puzzle, context, math.inf, each, room):
                taken[each] = size
                break
        else:
            context.notice(
                f"the suggested database of {piece_names.write(puzzle, forms[0]) or 'no piece'} is "
                f"left out of this set of {format_size(budget)}: {_need(puzzle, forms[0], context)}"
            )
    return taken


def _need(puzzle: PermutationPuzzle, abstraction: Abstraction, context: Context) -> str:
    """What a table would take, in words."""
    if (design := Projection(puzzle, abstraction).design(context)) is None:
        return "it has too many states or goals to number"
    return (
        f"it takes {format_size(design.size)}, and {format_size(design.building_memory)} to build"
    )


def why_none(puzzle: PermutationPuzzle, context: Context) -> str:
    """Why no abstraction was chosen, if the moves' rules are the cause; else an empty string."""
    least = Abstraction.of(puzzle, {}, LEAST_RECORDED)
    if not piece_names.write(puzzle, least):
        return ""
    return f"the least follows the pieces that the moves test, and {_need(puzzle, least, context)}"


def _ranked(
    puzzle: PermutationPuzzle, budget: int, fit: Fit, context: Context
) -> list[Abstraction]:
    """The best few by their merit, the strongest first."""
    ranking = AbstractionRanking(puzzle, context)
    chosen: list[Abstraction] = []
    for number in range(_MOST_PATTERNS):
        room = budget if number == _MOST_PATTERNS - 1 else budget - budget // _LEFT_FOR_NEXT
        for abstraction in _best_first(puzzle, ranking, room, not chosen, context):
            if abstraction not in chosen and (size := fit(abstraction, room)):
                chosen.append(abstraction)
                ranking.mark_chosen(abstraction)
                budget -= size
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
    puzzle: PermutationPuzzle,
    context: Context,
    slowest: float,
    abstraction: Abstraction,
    room: int,
) -> int | None:
    """The size of its table, or None if that is over `room`, useless, or too dear to build.

    It may take `slowest` times the usual cost of so many bytes.
    """
    most = room * 8 // abstraction.width
    most *= len(symmetries.symmetric(puzzle)) if abstraction.reduced else 1
    design = Projection(puzzle, abstraction).design(context, most)
    context.report("choosing pattern databases", None, 0)
    if design is None or design.layout.size == 1 or design.size > room:
        return None
    allowed = machine.DATABASES_START + slowest * room * machine.DATABASE_BYTE
    return design.size if design.fits(context) and design.form.seconds <= allowed else None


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
