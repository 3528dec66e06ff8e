"""A census or a table, by whichever builder suits the puzzle."""

from collections.abc import Iterator
from typing import Any, TypeVar

from permsearch.model.context import Context
from permsearch.model.errors import LimitError, PermsearchError
from permsearch.model.limits import format_size
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import methods, reference
from permsearch.tables.census import FARTHEST, Census
from permsearch.tables.encodings import PADDING, Encoding, entry_bytes, read_entry, write_entry
from permsearch.tables.engine import compiled
from permsearch.tables.files import Payload
from permsearch.tables.methods import Dense
from permsearch.tables.numberings import Key, Listed, Numbering, Ranked, Sorted
from permsearch.tables.planning import index_size, plan, shapes
from permsearch.tables.store import Contents

T = TypeVar("T")
_EXACT = Encoding("exact", 8)


def header(
    name: str, counts: list[int], complete: bool, encoding: Encoding, numbering: Numbering
) -> dict[str, Any]:
    """What a stored table says of itself."""
    return {
        "kind": "distances",
        "name": name,
        "counts": counts,
        "complete": complete,
        "encoding": encoding.name,
        "width": encoding.width(len(counts) - 1),
        "numbering": numbering.describe(),
    }


class _Capped(Iterator[T]):
    """Levels down to a depth. `complete` says whether they ran out before it."""

    def __init__(self, levels: Iterator[T], depth: int | None) -> None:
        self._levels, self._left, self.complete = levels, depth, False

    def __next__(self) -> T:
        if self._left is not None:
            if self._left < 0:
                raise StopIteration
            self._left -= 1
        try:
            return next(self._levels)
        except StopIteration:
            self.complete = True
            raise


def census(puzzle: Puzzle[Any], context: Context) -> Census:
    """Count the states at each distance. At a limit met on the way, keep the finished levels."""
    method = methods.choose(puzzle, context, table=False)
    if isinstance(method, Dense):
        return _dense_census(method, context)
    levels = _Capped(_level_samples(puzzle, method, context), context.limits.depth)
    farthest: list[Any] = []
    counts, reason = [], ""
    try:
        for count, sample in levels:
            counts.append(count)
            farthest = sample
    except LimitError as error:
        reason = str(error)
    return Census(counts, levels.complete, farthest, reason)


def _level_samples(
    puzzle: Puzzle[Any], data: PermutationPuzzle | None, context: Context
) -> Iterator[tuple[int, list[Any]]]:
    if data is None:
        yield from ((len(level), level[:FARTHEST]) for level in reference.levels(puzzle, context))
        return
    from permsearch.tables import sparse

    levels = sparse.levels(data, context)
    while True:
        with compiled(context):
            found = next(levels, None)
        if found is None:
            return
        yield len(found.levels[-1]), [found.state(n) for n in found.levels[-1][:FARTHEST]]


def _dense_census(form: Dense, context: Context) -> Census:
    from permsearch.tables.spaces import space_of
    from permsearch.tables.sweep import Sweep

    complete, reason = False, ""
    with compiled(context):
        sweep = Sweep(space_of(form.puzzle, form.layout), context, "counting states")
        try:
            complete = sweep.run(context.limits.depth)
        except LimitError as error:
            reason = str(error)
    return Census(sweep.counts, complete, list(map(form.numbering.state, sweep.farthest)), reason)


def table(puzzle: Puzzle[Any], context: Context) -> Contents:
    """The distance of every state, or of those within the depth limit."""
    method = methods.choose(puzzle, context, table=True)
    if method is None:
        return _python_table(puzzle, context)
    with compiled(context):
        if isinstance(method, Dense):
            return _dense_table(puzzle.name, method, context)
        return _sparse_table(method, context)


def _dense_table(name: str, form: Dense, context: Context) -> Contents:
    size = format_size(entry_bytes(form.layout.size, form.encoding.least))
    context.notice(f"building the table of {name}: {form.layout.size:,} entries, {size}")
    from permsearch.tables.spaces import space_of
    from permsearch.tables.sweep import Recorder, Sweep

    space = space_of(form.puzzle, form.layout)
    recorder = Recorder(space, range(space.blocks), form.encoding)
    sweep = Sweep(space, context, "building the table")
    complete = sweep.run(context.limits.depth, recorder)
    described = header(name, sweep.counts, complete, form.encoding, form.numbering)
    return Contents(described, Payload(recorder.entries.data), form.numbering)


def _sparse_table(puzzle: PermutationPuzzle, context: Context) -> Contents:
    context.notice(f"building the table of {puzzle.name}")
    from permsearch.tables import sparse

    levels = _Capped(sparse.levels(puzzle, context), context.limits.depth)
    *_, found = levels
    counts = [len(level) for level in found.levels if level]
    encoding = Encoding("exact", 8 * entry_bytes(1, _EXACT.width(len(counts) - 1)))
    payload = Payload(sparse.payload(found, encoding.least, context))
    numbering = Sorted(found.key, found.count, payload)
    return Contents(
        header(puzzle.name, counts, levels.complete, encoding, numbering), payload, numbering
    )


def _python_table(puzzle: Puzzle[Any], context: Context) -> Contents:
    levels = _Capped(reference.levels(puzzle, context), context.limits.depth)
    by_depth = list(levels)
    counts, width = list(map(len, by_depth)), _EXACT.width(len(by_depth) - 1)
    numbering, keys = _python_numbering(puzzle, [state for level in by_depth for state in level])
    entries = bytearray(entry_bytes(numbering.size, width) + PADDING) + keys
    payload, done = Payload(entries), 0
    for depth, level in enumerate(by_depth):
        for state in level:
            index = numbering.index(state)
            assert index is not None
            if read_entry(payload, width, index):
                raise PermsearchError(
                    f"the ranker of {puzzle.name} gives two states the rank {index}, one of them "
                    f"{puzzle.format(state)}"
                )
            write_entry(entries, width, index, _EXACT.code(depth))
            done += 1
            if done % 1024 == 0:
                context.report("packing the table", depth, done, sum(counts))
    return Contents(
        header(puzzle.name, counts, levels.complete, _EXACT, numbering), payload, numbering
    )


def _python_numbering(puzzle: Puzzle[Any], states: list[Any]) -> tuple[Numbering, bytes]:
    """A dense numbering if it wastes little, and the keys that a sparse one must store."""
    roomy = max(1 << 22, 64 * len(states))
    if not isinstance(puzzle, PermutationPuzzle):
        ranker = puzzle.ranker
        return Ranked(ranker) if ranker and ranker.size <= roomy else Listed(states), b""
    if index_size(shapes(puzzle)) <= roomy:
        return plan(puzzle), b""
    key = Key.of(puzzle.pieces)
    keys = b"".join(sorted(map(key.pack, states)))
    return Sorted(key, len(states), Payload(keys)), keys
