"""Which builder enumerates a puzzle, and whether it fits in memory."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from permsearch import jit
from permsearch.model.context import Context
from permsearch.model.derived import derived
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data, compilable
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.choose_layout import (
    LANE,
    MAX_SIZE,
    index_size,
    lanes,
    plan,
    shapes,
    sweep_cost,
)
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.numbering.numberings import Key, Numbering, Projected, keeping
from permsearch.tables.store.encodings import Encoding, entry_bytes
from permsearch.tables.tree import footprint

if TYPE_CHECKING:
    from permsearch.tables.reduced.choose_reduction import Reduction

Number = TypeVar("Number", int, float)

_PYTHON_EDGES = 150_000  # about what Python does while Numba loads
_SPARSE = 256  # indices a state: past this, keys cost less than bitmaps
_LOOSE = 64  # indices a state: past this, look for a base that numbers them more tightly
_ALWAYS_DENSE = 1 << 26
# Seconds an edge: in Python, by keys, for each slot ranked, and for each shuffle in all levels.
_PYTHON_EDGE, _KEYED, _RANKING, _SHUFFLE = 2e-6, 6e-8, 5e-9, 2.5e-8
_MASKING = 1e-9  # seconds an edge, where variables are moved a run of states at a time
_WORTH_REDUCING = 0.3  # seconds of sweeping: finding the symmetries takes a twentieth of that
_ENTRY = 1e-8  # seconds to record and store one


class Dense(NamedTuple):
    """Bitmaps over the layout of `puzzle`, whose indices are those of `numbering`."""

    puzzle: PermutationPuzzle
    layout: Layout
    numbering: Numbering

    @classmethod
    def numbered(cls, puzzle: PermutationPuzzle, numbering: Numbering) -> Dense:
        """The form behind a numbering that is a layout, or a projection onto one."""
        if isinstance(numbering, Projected):
            return cls(numbering.merge.puzzle(puzzle), numbering.layout, numbering)
        assert isinstance(numbering, Layout)
        return cls(puzzle, numbering, numbering)

    @property
    def bitmap_bytes(self) -> int:
        """The size of one level."""
        bits = self.layout.bits
        if bits.size == 1:
            return self.layout.size // 8 + self.layout.size // 512 + 512
        words = self.layout.size // bits.size
        return words * lanes(bits) * LANE // 8 + 5 * words // self.layout.words.size

    @property
    def encoding(self) -> Encoding:
        """How its table stores depths."""
        return Encoding.choose(self.layout.size, self.puzzle.reversible)

    @property
    def seconds(self) -> float:
        """Roughly the processor time that sweeping it takes."""
        layout, moves = self.layout, len(self.puzzle.moves) + 1
        ranking = layout.size // layout.block_size * moves * layout.slots * _RANKING
        if layout.bits.size == 1:
            variables = all(len(part.slots) == 1 for part in layout.parts)
            return layout.size * moves * _MASKING if variables else ranking
        return ranking + layout.size * moves * _SHUFFLE * sweep_cost(layout.bits, layout.words)

    def memory(self, table: bool) -> int:
        """The bytes needed for a census, or for a `table` of the usual depth."""
        entries = entry_bytes(self.layout.size, self.encoding.width(20))
        return 2 * self.bitmap_bytes + entries * table


def ball(puzzle: Puzzle[Any], depth: int | None) -> float:
    """No fewer than the states within `depth` of the goals."""
    if depth is None or depth > 128 or not (data := as_data(puzzle)):
        return math.inf
    return int(data.goals.bound * sum(len(puzzle.moves) ** n for n in range(depth + 1)))


def keyed_bytes(puzzle: PermutationPuzzle, keys: Number) -> Number:
    """What so many keys take, with their index."""
    return keys * (Key.of(puzzle.pieces).length + 10)


def known_count(puzzle: Puzzle[Any]) -> int | None:
    """The number of solvable states, where asking is cheap."""
    return puzzle.count() if puzzle.count_is_quick else None


@derived
def dense(puzzle: PermutationPuzzle) -> Dense | None:
    """The puzzle's dense form, unless it is too large to rank or known to be sparse."""
    size = index_size(shapes(puzzle))
    count = None if size <= _ALWAYS_DENSE else known_count(puzzle)
    if count and size > _LOOSE * count and (base := puzzle._analysis.base()):
        projection = keeping(puzzle, base).puzzle(puzzle)
        if index_size(shapes(projection)) <= min(MAX_SIZE, _SPARSE * count, size // 2):
            return Dense.numbered(puzzle, Projected(puzzle, base, plan(projection)))
    if size > MAX_SIZE or (count and size > _SPARSE * count):
        return None
    return Dense.numbered(puzzle, plan(puzzle))


def require_goals(puzzle: Puzzle[Any]) -> None:
    """Refuse a puzzle that gives a search from the goals nowhere to begin."""
    if why := puzzle.why_not_backward:
        raise InputError(f"a search from the goals {why}")
    if next(iter(puzzle.goals), None) is None:
        raise InputError(f"every state that matches a goal of {puzzle.name} is forbidden")


def choose(
    puzzle: Puzzle[Any],
    context: Context,
    table: bool,
    ends_soon: Callable[[PermutationPuzzle, Context], bool],
) -> Dense | Reduction | PermutationPuzzle | None:
    """A form to sweep, or the puzzle itself for packed keys, or None for the python engine.

    Refuses a job that is known to be too large for the memory budget. Where guards or identical
    pieces hide the count, `ends_soon` tells whether the space is much smaller than its layout.
    """
    require_goals(puzzle)
    what, depth = "the table" if table else "the census", context.limits.depth
    data, reach = compilable(puzzle, context), ball(puzzle, depth)
    if data is None:
        if depth is None and (count := known_count(puzzle)):
            size = footprint(next(iter(puzzle.goals)))
            context.require(count * size, f"{what}, on the python engine,")
        return None
    form = dense(data)
    known = form.layout.size if form else known_count(data)
    if context.engine == "auto" and _suits_python(data, min(reach, known or reach), table):
        return None
    if form is None:
        if known and depth is None and (table or known <= MAX_SIZE):
            _require_keys(data, known, what, context)
        return data
    if reach * _SPARSE < form.layout.size:
        return data

    def fits(option: Dense | Reduction) -> bool:
        return option.memory(table) <= context.memory

    hidden = not fits(form) and depth is None and known_count(form.puzzle) is None
    if hidden and ends_soon(form.puzzle, context):
        return data
    swept = reduced(form, fits, context)
    if (depth is not None and not fits(form)) and (
        isinstance(swept, Dense) or not fits(swept) or _suits_keys(swept, reach, context)
    ):
        return data
    advice = ": raise --memory" + ", or keep it on disk with --workdir" * (
        swept.layout.bits.size > 1
    )
    context.require(swept.memory(table), f"{what} of {form.layout.size:,} states", advice)
    return swept


def _require_keys(puzzle: PermutationPuzzle, states: int, what: str, context: Context) -> None:
    if keyed_bytes(puzzle, states) > context.spare_memory:
        from permsearch.tables.keys import key_classes

        classes = key_classes.classes_that_pay(puzzle, context)
        states //= len(classes.views) if classes else 1
    context.require(keyed_bytes(puzzle, states), what, ": limit its depth")


def reduced(
    form: Dense, fits: Callable[[Dense | Reduction], bool], context: Context
) -> Dense | Reduction:
    """`form`, or its reduction by symmetry where that is allowed and pays."""
    projected, quick = isinstance(form.numbering, Projected), form.seconds < _WORTH_REDUCING
    if not context.limits.symmetry or projected or (quick and fits(form)):
        return form
    from permsearch.tables.reduced import reducing

    return reducing.best(form, fits)


def _suits_keys(reduction: Reduction, states: float, context: Context) -> bool:
    """Whether one key for each class of so many states fits, and beats the sweep."""
    keys = states / len(reduction.views)
    return (
        keyed_bytes(reduction.puzzle, keys) <= context.memory and keys * _KEYED < reduction.seconds
    )


def _suits_python(puzzle: PermutationPuzzle, states: float, table: bool) -> bool:
    """Finding a state's entry costs about as much as one edge for each slot."""
    return states * (len(puzzle.moves) + table * puzzle.pieces.slots) <= _PYTHON_EDGES


def table_seconds(puzzle: PermutationPuzzle, context: Context) -> float:
    """Roughly how long the table takes to build; infinite if it may not fit in memory."""
    if puzzle.why_not_backward:
        return math.inf
    form, moves = dense(puzzle), len(puzzle.moves) + 1
    count = None if form else known_count(puzzle)
    if form and form.memory(table=True) <= context.memory:
        size, seconds = (
            form.layout.size,
            (form.seconds + form.layout.size * _ENTRY) / context.threads,
        )
    elif count and 3 * keyed_bytes(puzzle, count) <= context.memory:
        size, seconds = count, count * moves * _KEYED
    else:
        return math.inf
    if _suits_python(puzzle, size, table=True):
        return size * moves * _PYTHON_EDGE
    return seconds + (0.05 if jit.loaded() else 0.6)
