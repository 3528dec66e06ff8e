"""How a puzzle's states lie in bitmaps, and what sweeping them costs. Needs no NumPy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from math import prod
from typing import TYPE_CHECKING, Any

from attrs import frozen

from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.numbering.choose_layout import LANE, MAX_SIZE, lanes, sweep_cost
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.numbering.numberings import Numbering, Projected
from permsearch.tables.store.encodings import Encoding, entry_bytes

if TYPE_CHECKING:
    from permsearch.tables.bitmaps.spaces import Space

BLOCK_OVERHEAD = 5  # bytes beside each block's bits: its count, and whether it grew
_HALF_TABLES = 16 << 20  # bytes that the tables of a `HalvedSpace` may always take
_USUAL_DEPTH = 20  # a table's size is forecast before its depth is known: this takes 5 bits


class Form(ABC):
    """The bitmaps of a sweep before any is made: a `Dense` form, or a `Reduction` by symmetry."""

    puzzle: PermutationPuzzle

    if TYPE_CHECKING:  # one form holds it, and the other works it out when asked

        @property
        def layout(self) -> Layout:
            """The numbering of the whole space."""

    @property
    @abstractmethod
    def blocks(self) -> int:
        """How many blocks it keeps."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many entries its table has."""

    @property
    @abstractmethod
    def bitmap_bytes(self) -> int:
        """The size of one level."""

    @property
    @abstractmethod
    def seconds(self) -> float:
        """Roughly the processor time that sweeping it takes."""

    @abstractmethod
    def space(self, context: Context) -> Space:
        """Make the tables by which kernels sweep it."""

    def census_space(self, context: Context) -> Space:
        """A space for a sweep that records no entries, and so may number the states as it likes."""
        return self.space(context)

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """Its numbering as JSON, for a checkpoint."""

    @property
    def symmetries(self) -> int:
        """How many symmetries it is reduced by, with the identity."""
        return 1

    @property
    def class_bytes(self) -> int:
        """The size of the arrays that lead from a block to its symmetry class, and back."""
        return 0

    @property
    def encoding(self) -> Encoding:
        """How its table stores depths."""
        return Encoding.choose(self.size, self.puzzle.reversible)

    @property
    def entry_bytes(self) -> int:
        """The size of its table's entries, if it is of the usual depth."""
        return entry_bytes(self.size, self.encoding.width(_USUAL_DEPTH))

    def memory(self, table: bool) -> int:
        """The bytes needed for a census, or for a `table`."""
        stored = self.entry_bytes + self.class_bytes if table else 0
        return 2 * self.bitmap_bytes + self.class_bytes + stored


@frozen
class Dense(Form):
    """A bit for every index of the layout of `puzzle`. They are the indices of `numbering` too."""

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
    def blocks(self) -> int:
        return self.layout.size // self.layout.block_size

    @property
    def size(self) -> int:
        return self.layout.size

    @property
    def bitmap_bytes(self) -> int:
        bits, words = self.layout.bits, self.layout.words
        if bits.size == 1:
            return self.size // 8 + self.size // 512 + 512
        return self.blocks * (words.size * lanes(bits) * LANE // 8 + BLOCK_OVERHEAD)

    @property
    def seconds(self) -> float:
        layout, moves = self.layout, len(self.puzzle.moves) + 1
        ranking = self.blocks * moves * layout.slots * machine.RANKED_SLOT
        if self._halves_in_order:
            return layout.size * (len(self.puzzle.cases) + 1) * machine.HALVED_EDGE
        if layout.bits.size == 1:
            variables = all(len(part.slots) == 1 for part in layout.parts)
            return layout.size * moves * machine.MASKED_EDGE if variables else ranking
        shuffles = layout.size * moves * sweep_cost(layout.bits, layout.words)
        return ranking + shuffles * machine.LANE_SHUFFLE

    @property
    def _suits_halves(self) -> bool:
        """Whether it has no blocks, twists or order digits, and a `HalvedSpace` would be small."""
        layout = self.layout
        if layout.bits.size > 1 or not layout.parts or self.numbering is not layout:
            return False
        for part in layout.parts:
            if part.modulus > 1 or any(group.order or group.twist for group in part.groups):
                return False
        codes = sum(prod(map(len, half.values())) for half in layout.halves)
        tallies = prod((len(part.slots) + 1) ** len(part.groups) for part in layout.parts)
        size = 8 * codes * (len(self.puzzle.cases) + 3)
        return size <= _HALF_TABLES + self.bitmap_bytes // 8 and tallies <= MAX_SIZE

    @property
    def _halves_in_order(self) -> bool:
        """Whether a `HalvedSpace` suits it, and numbers the states as the layout does."""
        return all(len(part.groups) == 2 for part in self.layout.parts) and self._suits_halves

    def _halved_space(self, context: Context, table: bool) -> Space | None:
        """None if it does not suit, or if half the spare memory would not hold one more bitmap."""
        if not (self._halves_in_order if table else self._suits_halves):
            return None
        from permsearch.tables.bitmaps.halved_space import HalvedSpace

        bitmaps = (context.spare_memory - self.memory(table)) // (2 * self.bitmap_bytes)
        threads = min(bitmaps, context.threads)
        return HalvedSpace(self.puzzle, self.layout, threads) if threads > 0 else None

    def census_space(self, context: Context) -> Space:
        return self._halved_space(context, table=False) or self.space(context)

    def space(self, context: Context) -> Space:
        from permsearch.tables.bitmaps.spaces import BlockSpace, SingleSpace
        from permsearch.tables.bitmaps.variable_space import VariableSpace

        blockless = VariableSpace if VariableSpace.suits(self.puzzle, self.layout) else SingleSpace
        kind = BlockSpace if self.layout.bits.size > 1 else blockless
        space = self._halved_space(context, table=True) or kind(self.puzzle, self.layout)
        space.table_numbering = self.numbering
        return space

    def describe(self) -> dict[str, Any]:
        return self.numbering.describe()
