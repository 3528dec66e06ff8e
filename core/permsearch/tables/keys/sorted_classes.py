"""The numbering of a sparse table that holds one key for each class of symmetric states."""

from collections.abc import Sequence
from functools import reduce
from operator import xor
from struct import iter_unpack
from typing import Any

from permsearch.permutation.pieces import Board, Pieces
from permsearch.tables.numbering.numberings import Key, Sorted
from permsearch.tables.store.files import Payload


class SortedClasses(Sorted):
    """By the key of a state's least image, as `tables.keys.key_classes_kernel` defines it.

    Two tables stand before the keys in the payload, so the file needs no symmetry found again.
    A *content* is `slot * values + value`. `placed[view, content]` is the slot where a view puts
    it, above the 16 bits of its value there. `tags[content, view]` is its share of the tag.
    """

    def __init__(self, pieces: Pieces, views: int, size: int, payload: Payload) -> None:
        super().__init__(Key.of(pieces), size, payload)
        self.views, self.key, self.values = views, self._key, pieces.value_count
        self._contents = pieces.slots * self.values

    def _tables(self) -> tuple[memoryview, memoryview]:
        cells = self.views * self._contents
        both = self._payload.read(self._start - 5 * cells, self._start)
        return both[: 4 * cells], both[4 * cells :]

    @property
    def placed(self) -> memoryview:
        """[view, content], as little-endian 32-bit numbers."""
        return self._tables()[0]

    def index(self, state: Board) -> int | None:
        placed, tags = self._tables()
        contents, views = [slot * self.values + v for slot, v in enumerate(state)], self.views
        rows = (int.from_bytes(tags[views * c : views * (c + 1)], "little") for c in contents)
        tag_of = reduce(xor, rows).to_bytes(views, "little")
        least = min(tag_of)
        images = (
            _image(placed[4 * view * self._contents :], contents)
            for view, tag in enumerate(tag_of)
            if tag == least
        )
        return super().index(min(images, key=lambda image: image[::-1]))

    def describe(self) -> dict[str, Any]:
        return {"type": "key classes", "size": self.size, "views": self.views}


def _image(placed: memoryview, contents: Sequence[int]) -> Board:
    pairs = iter_unpack("<HH", b"".join(placed[4 * c : 4 * c + 4] for c in contents))
    return tuple(value for _, value in sorted((slot, value) for value, slot in pairs))
