"""A census or a table, by whichever builder suits the puzzle.

A compiled builder is imported only inside `jit.running`, which first checks that Numba can load.
"""

from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from permsearch import jit
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError, PermsearchError
from permsearch.model.limits import format_size
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data, over_arrays
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import choose_builder, levels
from permsearch.tables.bitmaps.forms import Form
from permsearch.tables.levels import Census
from permsearch.tables.numbering.choose_layout import index_size, plan, shapes
from permsearch.tables.numbering.numberings import (
    Key,
    Listed,
    Numbering,
    Ranked,
    Sorted,
    SortedClasses,
)
from permsearch.tables.reduced.reduced_layout import ReducedLayout
from permsearch.tables.store.cache import Contents
from permsearch.tables.store.encodings import (
    PADDING,
    Encoding,
    entry_bytes,
    read_entry,
    write_entry,
)
from permsearch.tables.store.files import Payload
from permsearch.tables.store.fingerprints import REDUCED
from permsearch.tables.thin import ThinTree, TooWide
from permsearch.tables.tree import Tree

if TYPE_CHECKING:
    from permsearch.tables.keys.keyset import KeySet

_EXACT = Encoding("exact", 8)  # the encoding of a table that is built in Python or by keys


def header(
    name: str, counts: list[int], complete: bool, encoding: Encoding, numbering: Numbering
) -> dict[str, Any]:
    """What a stored table says of itself."""
    return {
        "kind": REDUCED if isinstance(numbering, SortedClasses | ReducedLayout) else "distances",
        "name": name,
        "counts": counts,
        "complete": complete,
        "encoding": encoding.name,
        "width": encoding.width(len(counts) - 1),
        "numbering": numbering.describe(),
    }


def _engine_fits(context: Context) -> bool:
    try:
        jit.load()
    except MemoryLimitError as error:
        context.notice(f"counting in Python, since {error}")
        return False
    return True


def census(puzzle: Puzzle[Any], context: Context) -> Census:
    """Count the states at each distance. At a limit met on the way, keep the finished levels."""
    builder, depth = choose_builder.choose(puzzle, context, table=False), context.limits.depth
    if builder is not None:
        with suppress(TooWide):
            return levels.count(ThinTree.behind(puzzle, context), depth)
    if (arrays := over_arrays(puzzle)) and (keys := arrays.compiled_levels(context)):
        with jit.running(context):
            return levels.count(keys, depth)
    if builder is None or (context.engine == "auto" and not _engine_fits(context)):
        return levels.count(Tree.behind(puzzle, context), depth)
    with jit.running(context):
        if isinstance(builder, PermutationPuzzle):
            from permsearch.tables.keys.keyset import KeySet

            return levels.count(KeySet.behind(builder, context, reduce=True), depth)
        from permsearch.tables.bitmaps.sweep import Sweep

        return levels.count(Sweep(builder, context, "counting states"), depth)


def table(puzzle: Puzzle[Any], context: Context) -> Contents:
    """The distance of every state, or of those within the depth limit."""
    builder = choose_builder.choose(puzzle, context, table=True)
    if (arrays := over_arrays(puzzle)) and (keys := arrays.compiled_levels(context)):
        with jit.running(context):
            return _sparse_table(puzzle, keys, context)
    if builder is None:
        return _python_table(puzzle, Tree.behind(puzzle, context), context)
    with suppress(TooWide):
        return _python_table(puzzle, ThinTree.behind(puzzle, context), context)
    with jit.running(context):
        if isinstance(builder, PermutationPuzzle):
            from permsearch.tables.keys.keyset import KeySet

            return _sparse_table(builder, KeySet.behind(builder, context, reduce=True), context)
        return _dense_table(puzzle.name, builder, context)


def _dense_table(name: str, form: Form, context: Context) -> Contents:
    about = "about " if form.symmetries > 1 else ""
    # Entries that grow wider, or get an appendix, are copied.
    spare = (context.spare_memory - form.memory(table=True)) // 3
    encoding = form.encoding.for_room(form.size, spare)
    size = format_size(entry_bytes(form.size, encoding.least))
    context.notice(f"building the table of {name}: {about}{form.size:,} entries, {size}")
    from permsearch.tables.bitmaps.sweep import Sweep

    sweep = Sweep(form, context, "building the table", encoding)
    complete = levels.finish(sweep, context.limits.depth)
    assert sweep.recorder
    counts, entries = sweep.counts, sweep.recorder.entries.data
    numbering = sweep.space.table_numbering
    del sweep  # its bitmaps make room for a copy of the entries
    if isinstance(numbering, ReducedLayout):
        entries = memoryview(b"".join([entries, numbering.appendix]))
    described = header(name, counts, complete, encoding, numbering)
    return Contents(described, Payload(entries), numbering)


def _sparse_table(puzzle: Puzzle[Any], found: "KeySet", context: Context) -> Contents:
    context.notice(f"building the table of {puzzle.name}")
    complete = levels.finish(found, context.limits.depth)
    encoding = Encoding("exact", 8 * entry_bytes(1, _EXACT.width(len(found.counts) - 1)))
    payload = Payload(found.table_payload(encoding.least))
    numbering = (
        SortedClasses(data.pieces, len(found.classes.views), found.store.count, payload)
        if found.classes and (data := as_data(puzzle))
        else Sorted(found.key, found.store.count, payload)
    )
    described = header(puzzle.name, found.counts, complete, encoding, numbering)
    return Contents(described, payload, numbering)


def _python_table(puzzle: Puzzle[Any], tree: Tree, context: Context) -> Contents:
    complete = levels.finish(tree, context.limits.depth)
    numbering, keys = _python_numbering(puzzle, states := tree.states())
    width = _EXACT.width(len(tree.counts) - 1)
    entries = bytearray(entry_bytes(numbering.size, width) + PADDING) + keys
    payload, numbered = Payload(entries), enumerate(states, 1)
    # A dictionary is many times as fast as a binary search for each state.
    finder = (
        Listed(sorted(states, key=numbering.key.pack))
        if isinstance(numbering, Sorted)
        else numbering
    )
    for depth, count in enumerate(tree.counts):
        for done, state in islice(numbered, count):
            index = finder.index(state)
            assert index is not None
            if read_entry(payload, width, index):
                raise PermsearchError(
                    f"the ranker of {puzzle.name} gives two states the rank {index}, one of them "
                    f"{puzzle.format(state)}"
                )
            write_entry(entries, width, index, _EXACT.code(depth))
            if done % 256 == 0:
                context.report("packing the table", depth, done, len(tree.links))
    described = header(puzzle.name, tree.counts, complete, _EXACT, numbering)
    return Contents(described, payload, numbering, storable=not isinstance(numbering, Listed))


def _python_numbering(puzzle: Puzzle[Any], states: list[Any]) -> tuple[Numbering, bytes]:
    """A dense numbering if it wastes little, and the keys that a sparse one must store."""
    roomy = max(1 << 22, 64 * len(states))
    if puzzle.has_key:
        return Listed(states, puzzle.key), b""
    if (data := as_data(puzzle)) is None:
        ranker = puzzle.ranker
        return Ranked(ranker) if ranker and ranker.size <= roomy else Listed(states), b""
    if index_size(shapes(data)) <= roomy:
        return plan(data), b""
    key = Key.of(data.pieces)
    keys = b"".join(sorted(map(key.pack, states)))
    return Sorted(key, len(states), Payload(keys)), keys
