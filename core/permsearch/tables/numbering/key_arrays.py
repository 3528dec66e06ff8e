"""A table of sorted keys for many states at once, in NumPy alone. `Sorted` is the reference.

Keys are arrays of [key, word], and states of [state, slot].
"""

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.tables.numbering.numberings import Key, Sorted, SortedClasses


def stored(numbering: Sorted) -> Array:
    """The table's keys."""
    return np.frombuffer(numbering.keys, "<i8").reshape(numbering.size, -1)


def unpacked(key: Key, keys: Array) -> Array:
    """The states in some keys."""
    states: Array = keys[:, key.word] >> np.array(key.shift) & np.array(key.mask)
    return states.astype(np.uint16)


def search(numbering: Sorted, states: Array) -> tuple[Array, Array]:
    """For each state an index, and whether it is held there. Otherwise it is not in the table."""
    key = numbering.key
    if isinstance(numbering, SortedClasses):
        keys = _least_images(numbering, states)
    else:
        weights = np.zeros((len(key.word), key.length // 8), np.int64)
        weights[range(len(weights)), key.word] = 1 << np.array(key.shift)
        keys = (states @ weights).astype("<i8")
    held = stored(numbering)
    order = np.argsort(keys.view(">u8")[:, 0])  # searches in order share their way, and the cache
    indices = np.empty(len(keys), np.int64)
    indices[order] = _as_bytes(held).searchsorted(_as_bytes(keys[order]))
    indices = indices.clip(max=numbering.size - 1)
    return indices, (held[indices] == keys).all(axis=1)


def members(numbering: SortedClasses, indices: Array) -> Array:
    """The keys of all the states of these classes, each once."""
    contents = _contents(numbering, unpacked(numbering.key, stored(numbering)[indices]))
    images = np.concatenate([_images(numbering, contents, view) for view in range(numbering.views)])
    return np.unique(_as_bytes(images)).view("<i8").reshape(-1, images.shape[1])


def _as_bytes(keys: Array) -> Array:
    return keys.view(f"V{8 * keys.shape[1]}").reshape(-1)


def _contents(numbering: SortedClasses, states: Array) -> Array:
    contents: Array = states + np.arange(states.shape[1]) * numbering.values
    return contents


def _images(numbering: SortedClasses, contents: Array, views: Array | int) -> Array:
    """The key of each row of `contents` under its own view, or under one for all."""
    key, placed = numbering.key, np.frombuffer(numbering.placed, "<i4")
    moved = placed.take(contents.T + views * (len(placed) // numbering.views))
    slots, values = moved >> 16, (moved & 0xFFFF).astype(np.int64)
    fields, words = values << np.take(key.shift, slots), np.take(key.word, slots)
    sums = [(fields * (words == word)).sum(axis=0) for word in range(key.length // 8)]
    return np.stack(sums, axis=1).astype("<i8")


def _least_images(numbering: SortedClasses, states: Array) -> Array:
    """Of each state's images with the least tag, the key that is least as a number."""
    contents = _contents(numbering, states)
    shares = np.frombuffer(numbering.tags, np.uint8).reshape(-1, numbering.views)
    tags = np.zeros((len(states), numbering.views), np.uint8)
    for column in contents.T:
        tags ^= shares.take(column, axis=0)
    rows, views = np.nonzero(tags == tags.min(axis=1, keepdims=True))
    images = _images(numbering, contents[rows], views)
    order = np.lexsort([*images.view("<u8").T, rows])
    least: Array = images[order[rows.searchsorted(np.arange(len(states)))]]
    return least
