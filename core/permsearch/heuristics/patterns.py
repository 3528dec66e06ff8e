"""A pattern database: the distances of an abstraction, in a few bits each."""

from pathlib import Path

import numpy as np

from permsearch.heuristics.abstractions import Abstraction, Projection
from permsearch.kernels.arrays import Array
from permsearch.model.context import Context
from permsearch.model.limits import format_size
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import files, store
from permsearch.tables.encodings import Encoding, entry_bytes
from permsearch.tables.files import DamagedFileError, Payload, StoredFile
from permsearch.tables.fingerprints import fingerprint
from permsearch.tables.layout import Layout
from permsearch.tables.methods import Dense
from permsearch.tables.store import Contents

IMPOSSIBLE = 1 << 16  # the bound of a state that the abstraction cannot solve
_LEAST_BUILT = 4  # bits an entry, until the depths are known
_TAIL = 0.03  # of the states: fewer than this are not worth a code, or a look


def building_memory(projection: Projection, built: Layout, looked_up: Layout) -> int:
    """The most bytes that building takes at once."""
    width = projection.abstraction.width
    entries = entry_bytes(looked_up.size, max(width, _LEAST_BUILT))
    bitmaps = 2 * Dense(projection.puzzle, built, built).bitmap_bytes
    return entries + max(bitmaps, entry_bytes(looked_up.size, width))


def _top(counts: list[int]) -> int:
    """The greatest depth that a fair share of the states reach."""
    tails = np.cumsum(counts[::-1])[::-1]
    return int(np.flatnonzero(tails >= _TAIL * tails[0])[-1])


def window(counts: list[int], width: int) -> list[int]:
    """The depths that get a code of their own when there are too few codes for all.

    Most states lie just under the top, so that is where to tell depths apart. Any other depth is
    rounded down to one of these.
    """
    top, codes = min(_top(counts), IMPOSSIBLE // 2), 1 << width
    if top < codes:
        return list(range(codes))
    step = -(-top // (2 * codes))
    return sorted({0, *range(top, 0, -step)[: codes - 1]})


class Pattern:
    """One database, wholly verified and in memory. `bounds[code]` is what an entry proves."""

    def __init__(
        self, puzzle: PermutationPuzzle, abstraction: Abstraction, context: Context
    ) -> None:
        self.projection, self.width = Projection(puzzle, abstraction), abstraction.width
        self.additive = abstraction.blank is not None
        kind = f"pattern of {self.width} bits, blank {abstraction.blank}"
        self.key = fingerprint(self.projection.puzzle, kind)
        try:
            self._adopt(store.obtain(self.key, lambda: self._build(context), context), context)
        except DamagedFileError:
            rebuilt = store.obtain(self.key, lambda: self._build(context), context, suspect=True)
            self._adopt(rebuilt, context)

    def _adopt(self, contents: Contents, context: Context) -> None:
        header, payload = contents.header, contents.payload
        self.layout = Layout.described(header["numbering"])
        self.bounds: list[int] = header["bounds"]
        self.counts: list[int] = header["counts"]
        self.reach = _top(self.counts)
        self.total, self.complete, self.size = sum(self.counts), True, len(payload.data)
        self.path: Path | None = payload.path if isinstance(payload, StoredFile) else None
        if len(self.bounds) != 1 << self.width or self.size <= entry_bytes(
            self.layout.size, self.width
        ):
            raise DamagedFileError("its header does not describe its entries")
        stored = isinstance(payload, StoredFile)
        self.entries = (
            _loaded(payload, context) if stored else np.frombuffer(payload.data, np.uint8)
        )

    def _build(self, context: Context) -> Contents:
        from permsearch.tables.sweep import recode

        puzzle, layouts = self.projection.puzzle, self.projection.layouts()
        assert layouts
        built, looked_up = layouts
        context.require(building_memory(self.projection, *layouts), "building a pattern database")
        size = format_size(entry_bytes(looked_up.size, self.width))
        context.notice(f"building a pattern database of {looked_up.size:,} entries, {size}")
        entries, width, counts = self._sweep(built, built.size // looked_up.size, context)
        bounds = [IMPOSSIBLE, *range((1 << self.width) - 1)]
        if width != self.width:
            codes = np.arange(1 << width)
            if len(counts) >= 1 << self.width:
                bounds = window(counts, self.width)
                codes = np.searchsorted(bounds, codes - 1, side="right") - 1
                codes[0] = len(bounds) - 1
                bounds += [0] * ((1 << self.width) - len(bounds))
            entries = recode(entries, looked_up.size, width, self.width, codes, context)
        header = {"kind": "pattern", "name": puzzle.name, "counts": counts, "width": self.width}
        header |= {"bounds": bounds, "numbering": looked_up.describe()}
        return Contents(header, Payload(entries.data))

    def _sweep(self, layout: Layout, merged: int, context: Context) -> tuple[Array, int, list[int]]:
        from permsearch.tables.spaces import space_of
        from permsearch.tables.sweep import Recorder, Sweep

        space = space_of(self.projection.puzzle, layout)
        encoding = Encoding("exact", max(self.width, _LEAST_BUILT))
        recorder = Recorder(space, range(space.blocks), encoding, merged)
        sweep = Sweep(space, context, "building a pattern database", merged)
        sweep.run(None, recorder)
        return recorder.entries, recorder.width, sweep.counts


def _loaded(file: Payload, context: Context) -> Array:
    """A copy rather than the mapping: NumPy asks for huge pages, which random reads need."""
    assert isinstance(file, StoredFile)
    entries = np.empty(len(file.data), np.uint8)
    try:
        source = file.path.open("rb", buffering=0)
    except OSError as error:  # the cache was cleared just now
        raise DamagedFileError(f"it cannot be read: {error.strerror}") from None
    with source:
        source.seek(file.offset)
        for chunk, first in enumerate(range(0, len(entries), files.CHUNK)):
            piece = entries.data[first : first + files.CHUNK]
            source.readinto(piece)
            file.verify(chunk, piece)
            context.report("loading a pattern database", None, first, len(entries))
    return entries
