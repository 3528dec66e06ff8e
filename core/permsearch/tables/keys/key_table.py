"""The payload of a table whose states are found by their keys."""

import numpy as np

from permsearch.model.context import Context
from permsearch.tables.keys.keyset import KeySet
from permsearch.tables.store.encodings import PADDING


def payload(found: KeySet, width: int, context: Context) -> memoryview:
    """Exact entries of `width` bits, a multiple of 8, and at the end the keys, both in key order.

    The tables of a set's classes lie between them.
    """
    store, tables = found.store, found.classes.stored() if found.classes else b""
    keys = store.keys.view(f"V{found.key.length}").reshape(-1)
    context.require(store.memory + store.count * (found.key.length + 16), "the table")
    depths = np.repeat(np.arange(len(found.levels), dtype="<u4"), list(map(len, found.levels)))
    size = store.count * width // 8
    data = np.zeros(size + PADDING + len(tables) + keys.nbytes, np.uint8)
    data[size + PADDING :][: len(tables)] = np.frombuffer(tables, np.uint8)
    entries = data[:size].reshape(store.count, -1)
    ordered = data[-keys.nbytes :].view(keys.dtype)
    # Sort one bucket of leading bytes at a time, so that no single call runs for long.
    leading, done = store.keys.view(">u2")[:, 0].astype(np.uint16), 0
    coarse = np.argsort(leading, kind="stable")
    for end in np.cumsum(np.bincount(leading)).tolist():
        if end > done:
            rows = coarse[done:end]
            rows = rows[np.argsort(keys[rows])]
            ordered[done:end] = keys[rows]
            entries[done:end] = (depths[rows] + 1).view(np.uint8).reshape(-1, 4)[:, : width // 8]
            done = end
            context.report("sorting the table", None, done, store.count)
    return data.data
