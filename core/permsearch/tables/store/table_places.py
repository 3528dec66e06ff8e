"""Where a distance table is stored. One that is reduced by symmetry has a name of its own.

So a release that knows no such table never opens one, and a table that it stored is still found.
"""

import os
from collections.abc import Callable
from typing import Any

from attrs import evolve

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.tables.store import cache
from permsearch.tables.store.cache import Contents
from permsearch.tables.store.fingerprints import fingerprint, table_key

REDUCED = "reduced distances"  # the kind in its header


def key_of(puzzle: Puzzle[Any], depth: int | None, reduced: bool) -> str | None:
    """The fingerprint of a table, complete or down to `depth`."""
    if not reduced:
        return table_key(puzzle, depth)
    return fingerprint(puzzle, REDUCED if depth is None else f"{REDUCED} to {depth}")


def is_stored(puzzle: Puzzle[Any], symmetry: bool) -> bool:
    """Whether a complete table is stored. It may be a reduced one if `symmetry` is allowed."""
    return any(
        cache.find(key_of(puzzle, None, reduced)) for reduced in (False, True)[: 1 + symmetry]
    )


def obtain(
    puzzle: Puzzle[Any], build: Callable[[Context], Contents], context: Context, suspect: bool
) -> Contents:
    """As `cache.obtain`. Only the built table tells which name is its own."""
    whole = key_of(puzzle, context.limits.depth, reduced=False)
    if whole is None or not context.limits.symmetry or _exists(whole):
        plain = context.child(limits=evolve(context.limits, symmetry=False))
        try:
            return cache.obtain(whole, lambda: build(plain), context, suspect)
        finally:
            context.adopt(plain)
    reduced = key_of(puzzle, context.limits.depth, reduced=True)

    def under_its_own_name() -> Contents:
        if _exists(reduced):  # perhaps only since this process began to wait for the lock
            found = cache.obtain(reduced, lambda: build(context), context, suspect)
        elif (built := build(context)).header["kind"] == REDUCED:
            found = cache.obtain(reduced, lambda: built, context)
        else:
            return built
        return found._replace(storable=False)

    return (
        under_its_own_name()
        if _exists(reduced)
        else cache.obtain(whole, under_its_own_name, context)
    )


def _exists(key: str | None) -> bool:
    return key is not None and os.path.exists(cache.path_of(key))
