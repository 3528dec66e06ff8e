"""Packed keys up to symmetry: one key stands for all the states that are its images."""

import math
from collections.abc import Sequence

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.intrinsics import TAGS
from permsearch.model.context import Context
from permsearch.model.derived import derived
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.symmetries import View, inverted, symmetric
from permsearch.tables.keys.key_classes_kernel import BATCH, Images, Scratch, least_images
from permsearch.tables.numbering.numberings import Key
from permsearch.tables.sizes import ball, keyed_bytes, known_count

_FEW_CHILDREN = 1 << 20  # these are made in the time that finding the symmetries takes
_MOST_CONTENTS = 1 << 17  # slots times values: past this, the tables are far from the cache


class KeyClasses:
    """The classes under a group of symmetries, and under inversion if that is given."""

    def __init__(self, key: Key, symmetries: Sequence[View], inverse: View | None) -> None:
        self.views = [*symmetries, *(inverse.then(each) for each in symmetries if inverse)]
        self._images, self._inverse = _images(key, self.views), inverse and _images(key, [inverse])
        #: How many states of a class are expanded, to reach every class beside it.
        self.sides = 2 if inverse else 1

    def reduce(self, keys: Array, sizes: Array) -> None:
        """Replace each key by that of its class, and write the class's size."""
        _replace(self._images, keys, sizes)

    def to_expand(self, keys: Array) -> Array:
        """The keys and their inverses: a move after the inverse is a move before the state."""
        if self._inverse is None:
            return keys
        both = np.concatenate([keys, keys])
        _replace(self._inverse, both[len(keys) :], np.empty(len(keys), np.int32))
        return both

    def members(self, state: Board) -> list[Board]:
        """The states of its class."""
        return sorted({view.of(state) for view in self.views})

    def stored(self) -> bytes:
        """The two tables of `SortedClasses`."""
        placed, tags = _tables(self.views)
        return placed.astype("<i4").tobytes() + tags.T.tobytes()


def classes_that_pay(puzzle: PermutationPuzzle, context: Context) -> KeyClasses | None:
    """The classes for a search to the context's depth limit, if they save time or are needed.

    Inversion halves the keys but not the children, so without a symmetry it saves only memory.
    """
    if not context.limits.symmetry:
        return None
    reach, count = ball(puzzle, context.limits.depth), known_count(puzzle) or math.inf
    tight = keyed_bytes(puzzle, min(reach, count)) > context.spare_memory
    if not tight and min(reach, count * len(puzzle.moves)) < _FEW_CHILDREN:
        return None
    classes = _classes(puzzle)
    return classes if classes and (tight or len(classes.views) > classes.sides) else None


@derived
def _classes(puzzle: PermutationPuzzle) -> KeyClasses | None:
    if puzzle.pieces.slots * puzzle.pieces.value_count > _MOST_CONTENTS:
        return None
    symmetries, inverse = symmetric(puzzle), inverted(puzzle)
    if len(symmetries) == 1 and inverse is None:
        return None
    return KeyClasses(Key.of(puzzle.pieces), symmetries, inverse)


def _replace(images: Images, keys: Array, sizes: Array) -> None:
    (views, contents), slots = images.placed.shape, len(images.word)
    scratch = Scratch(
        words=np.empty((keys.shape[1], BATCH), np.int64),
        contents=np.full((-(-slots // 4) * 4, BATCH), contents - 1, np.int32),
        tags=np.empty((BATCH * -(-views // TAGS), TAGS), np.uint8),
        least=np.empty(BATCH, np.int32),
        rows=np.empty(BATCH * views + 1, np.int32),
        views=np.empty(BATCH * views + 1, np.int32),
        values=np.empty(slots * BATCH, np.uint16),
    )
    least_images(images, keys, sizes, scratch)


def _tables(views: Sequence[View]) -> tuple[Array, Array]:
    """[view, content]: where it is placed, and its share of the image's tag."""
    slots, values = (np.stack(each).reshape(len(views), -1) for each in zip(*views, strict=True))
    noise = np.random.PCG64(0).random_raw(slots.shape[1]).astype(np.uint8)
    return slots << 16 | values, noise[slots * views[0].values.shape[1] + values]


def _images(key: Key, views: Sequence[View]) -> Images:
    placed, tags = (np.pad(table, [(0, 0), (0, 1)]) for table in _tables(views))
    # Spare lanes repeat the last view, so that they bring no new least tag.
    tags = np.pad(tags, [(0, -len(views) % TAGS), (0, 0)], "edge")
    vectors = tags.reshape(-1, TAGS, tags.shape[1]).transpose(0, 2, 1).reshape(-1, TAGS)
    return Images(
        np.array(key.word, np.int32),
        np.array(key.shift, np.int32),
        np.array(key.mask),
        views[0].values.shape[1],
        placed.astype(np.int32),
        _aligned(vectors),
    )


def _aligned(vectors: Array) -> Array:
    """A copy in which no row lies across two cache lines."""
    room = np.empty(vectors.size + TAGS, np.uint8)
    copy = room[-room.ctypes.data % TAGS :][: vectors.size].reshape(vectors.shape)
    copy[:] = vectors
    return copy
