"""The numbering of a table that keeps one block of each class. It needs no NumPy."""

from collections.abc import Iterator
from struct import Struct
from typing import Any, Self

from permsearch.permutation.pieces import Board
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.store.files import Payload

_NUMBER = Struct("<I")


def symmetry_bits(symmetries: int) -> int:
    """How many low bits of a block's code name its symmetry."""
    return (symmetries - 1).bit_length()


class ReducedLayout:
    """A state has the index that its image has among the kept blocks of a layout.

    Three little-endian arrays end the payload:

    - 32 bits for each block: the number of the kept block of its class, above the number of the
      symmetry that takes it there;
    - 32 bits for each kept block: its number in the layout;
    - 16 bits for each symmetry, slot and 1 + `values` columns: where the slot's piece goes, and
      then what each value becomes.
    """

    def __init__(
        self, layout: Layout, blocks: int, symmetries: int, values: int, payload: Payload
    ) -> None:
        self.layout, self.blocks, self.symmetries = layout, blocks, symmetries
        self.size, self._values, self._payload = blocks * layout.block_size, values, payload
        self._row = Struct(f"<{1 + values}H")
        self._maps_at = len(payload.data) - symmetries * layout.slots * self._row.size
        self._kept_at = self._maps_at - _NUMBER.size * blocks
        self._codes_at = self._kept_at - _NUMBER.size * (layout.size // layout.block_size)
        self._maps: dict[int, list[tuple[int, ...]]] = {}

    @property
    def appendix(self) -> memoryview:
        """The three arrays, verified."""
        return self._payload.read(self._codes_at, len(self._payload.data))

    def _number(self, start: int, number: int) -> int:
        at = start + _NUMBER.size * number
        return int(_NUMBER.unpack(self._payload.read(at, at + _NUMBER.size))[0])

    def symmetry(self, number: int) -> list[tuple[int, ...]]:
        """For each slot: where its piece goes, and then what each value becomes."""
        if number not in self._maps:
            length = self.layout.slots * self._row.size
            at = self._maps_at + number * length
            self._maps[number] = list(self._row.iter_unpack(self._payload.read(at, at + length)))
        return self._maps[number]

    def _class_of(self, state: Board) -> tuple[int, int] | None:
        """The kept block, and the symmetry that takes `state` there."""
        if (index := self.layout.index(state)) is None:
            return None
        code = self._number(self._codes_at, index // self.layout.block_size)
        return divmod(code, 1 << symmetry_bits(self.symmetries))

    def index(self, state: Board) -> int | None:
        """The entry of `state`, or None if it differs in something that no move changes."""
        if (found := self._class_of(state)) is None:
            return None
        image = list(state)
        for value, row in zip(state, self.symmetry(found[1]), strict=True):
            image[row[0]] = row[1 + value]
        index = self.layout.index(tuple(image))
        assert index is not None
        return found[0] * self.layout.block_size + index % self.layout.block_size

    def state(self, index: int) -> Board:
        """The one state of that entry which lies in a kept block."""
        block, inside = divmod(index, self.layout.block_size)
        return self.layout.state(
            self._number(self._kept_at, block) * self.layout.block_size + inside
        )

    def states(self, index: int) -> Iterator[Board]:
        """All the states of that entry."""
        image, block = self.state(index), index // self.layout.block_size
        for number in range(self.symmetries):
            # A twist that is ignored repeats a value, and the first of those is the true one.
            state = tuple(row.index(image[row[0]], 1) - 1 for row in self.symmetry(number))
            if self._class_of(state) == (block, number):
                yield state

    def describe(self) -> dict[str, Any]:
        """The numbering as JSON, for a file's header."""
        sizes = {"blocks": self.blocks, "symmetries": self.symmetries, "values": self._values}
        return {"type": "reduced layout", "layout": self.layout.describe(), **sizes}

    @classmethod
    def described(cls, data: dict[str, Any], payload: Payload) -> Self:
        """The numbering that `describe` wrote, over a payload that ends with its `appendix`."""
        sizes = data["blocks"], data["symmetries"], data["values"]
        return cls(Layout.described(data["layout"]), *sizes, payload)
