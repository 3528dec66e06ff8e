"""How a search on disk numbers its states and cuts them into shards."""

from math import lcm
from typing import Any, NamedTuple, Self

import numpy as np

from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.symmetries import View
from permsearch.tables import choose_builder
from permsearch.tables.bitmaps.forms import Dense, Form
from permsearch.tables.bitmaps.spaces import LINK_BYTES
from permsearch.tables.numbering import numberings
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.reduced.choose_reduction import Coordinate, Reduction
from permsearch.tables.store.files import Payload

_LARGEST_SHARD = 32 << 20  # bytes: a task takes well under a second
_FEWEST_SHARDS = 32  # so that all threads or workers are busy until near the end of a level
_COPIES = 6  # of a shard in one task's memory, with room to spare for the interpreter


class ShardPlan(NamedTuple):
    """A census or a `table` over `form`, in shards of `shard_blocks` blocks."""

    form: Form
    table: bool
    shard_blocks: int = 0

    @classmethod
    def chosen(cls, whole: Dense, table: bool, disk: int, context: Context) -> Self:
        """The plan for a new search that may fill so many bytes of `disk`."""

        def fits(form: Form) -> bool:
            return 2 * cls(form, table).level <= disk and 2 * form.class_bytes <= context.memory

        plan = cls(choose_builder.reduced(whole, fits, context), table)
        return plan._replace(shard_blocks=plan._cut(context))

    @property
    def level(self) -> int:
        """The bytes of one level's files."""
        return self.form.bitmap_bytes + self.form.entry_bytes * self.table

    @property
    def memory(self) -> int:
        """The bytes that working on one shard takes."""
        return self.form.class_bytes + min(self.shard_blocks, self.form.blocks) * self._block_memory

    @property
    def _block_memory(self) -> int:
        return _COPIES * (self.level // self.form.blocks + LINK_BYTES * len(self.form.puzzle.moves))

    def _cut(self, context: Context) -> int:
        """The blocks of a shard: whole values of a leading digit, if they fit.

        Then a move has few source shards. It is a multiple of 8, so that entries join on bytes.
        """
        layout = self.form.layout
        share = (context.memory - self.form.class_bytes) // context.threads
        room = min(_COPIES * _LARGEST_SHARD, share) // self._block_memory
        most = max(8, min(room, self.form.blocks // _FEWEST_SHARDS))
        parts = layout.parts if self.form.symmetries == 1 else ()
        runs = [group.place // layout.block_size for part in parts for group in part.groups]
        unit = max(unit for run in [1, *runs] if 0 < (unit := lcm(8, run)) <= most)
        return most // unit * unit

    def describe(self) -> dict[str, Any]:
        """The plan as JSON, for a checkpoint."""
        job = "table" if self.table else "census"
        job = f"reduced {job}" if self.form.symmetries > 1 else job
        return {"job": job, "numbering": self.form.describe(), "shard_blocks": self.shard_blocks}

    @classmethod
    def described(cls, saved: dict[str, Any], puzzle: PermutationPuzzle, table: bool) -> Self:
        """The plan that a checkpoint began with, whatever would be chosen now."""
        data = saved["numbering"]
        if data["type"] != "reduction":
            numbering = numberings.described(data, puzzle, Payload(b""))
            return cls(Dense.numbered(puzzle, numbering), table, saved["shard_blocks"])
        layout = Layout.described(data["layout"])
        bits, words = (
            Coordinate(kind, part, tuple(labels), size, frozenset())
            for kind, part, labels, size in data["axes"]
        )
        views = [
            View(np.repeat(np.array(slots)[:, None], len(values[0]), axis=1), np.array(values))
            for slots, values in data["views"]
        ]
        form = Reduction(puzzle, bits, words, views, layout.size // layout.block_size)
        if form.layout != layout:
            raise InputError(
                "the search in this work folder was begun by a release that numbers the states in "
                "another way: finish it with that one, or choose another folder"
            )
        return cls(form, table, saved["shard_blocks"])
