"""The nodes of a search that remembers its states as packed keys, on one thread."""

import numpy as np

from permsearch.heuristics.terms.arrays import Store
from permsearch.jit.arrays import Steps
from permsearch.jit.options import Typed, inlined
from permsearch.tables.keys.key_store_kernel import intern, prefetch_cell


@inlined
def _value(store: Store, node: int, slot: int) -> int:
    field = store.fields[slot]
    return int(store.keys[node, field.word] >> field.shift & field.mask)


@inlined
def unpack(store: Store, node: int) -> None:
    """Write the state of `node` into `store.state`."""
    for slot in range(len(store.state)):
        store.state[slot] = _value(store, node, slot)


@inlined
def write_child(steps: Steps, store: Store, parent: int, case: int, row: int) -> None:
    """Write a child's key in a spare `row`, and prefetch its cell of the hash table.

    Callers write many children before they look any up, so that the cache misses overlap.
    """
    keys = store.keys
    for word in range(keys.shape[1]):
        keys[row, word] = keys[parent, word]
    for change in range(steps.first_change[case], steps.first_change[case + 1]):
        field = store.fields[steps.changes[change, 0]]
        value = steps.turned[
            steps.changes[change, 2], _value(store, parent, steps.changes[change, 1])
        ]
        others = keys[row, field.word] & ~(field.mask << field.shift)
        keys[row, field.word] = others | np.int64(value) << field.shift
    prefetch_cell(store.cells, keys[row])


@inlined
def find_or_add(store: Store, row: int) -> int:
    """The number of the node whose key is in a spare `row`. A new key gets the next number."""
    count = store.used[0]
    for word in range(store.keys.shape[1]):
        store.keys[count, word] = store.keys[row, word]
    node = intern(store.keys, store.cells, count)
    store.used[0] += node == count
    return node


@Typed
def rehash(store: Store, first: int, end: int) -> None:
    """Enter the nodes `first:end` in the hash table."""
    for node in range(first, end):
        prefetch_cell(store.cells, store.keys[min(node + 16, end - 1)])
        intern(store.keys, store.cells, node)
