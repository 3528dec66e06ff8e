"""A look-up in a reduced table, from a state's digits alone.

`ReducedLayout` applies a symmetry to the state and ranks the image, which is too slow for a search.
Here a block's code leads to its class, and to the tables that send its bits and words there:

    block, word, bit = digits(state)
    kept, route = divmod(codes[block], 2 ** shift)
    a, b, c, d = routes[route]
    entry = (kept * words + maps[d + maps[c + word]]) * bits + maps[b + maps[a + bit]]
"""

from typing import Any, NamedTuple, Self

import numpy as np
from attrs import evolve

from permsearch.jit.arrays import AXIS_BITS, Array
from permsearch.tables.numbering.layout import Layout, PieceGroup


def spread(layout: Layout) -> Layout:
    """`layout` with strides that put an index's bit, word and block in separate bit fields."""

    def moved(stride: int) -> int:
        if stride >= layout.block_size:
            return stride // layout.block_size << 2 * AXIS_BITS
        return stride // layout.bits.size << AXIS_BITS if stride >= layout.bits.size else stride

    def of(group: PieceGroup) -> PieceGroup:
        return PieceGroup(*group[:4], *map(moved, group[4:]))

    parts = (
        part._replace(groups=tuple(map(of, part.groups)), twist=moved(part.twist))
        for part in layout.parts
    )
    return evolve(layout, parts=tuple(parts))


class BlockClasses(NamedTuple):
    """The tables of that look-up, for a `layout` of which `kept` blocks are stored."""

    layout: Layout
    kept: int
    codes: Array  # [block]
    routes: Array  # [route, 4]: where in `maps` the two tables of the bits and of the words begin
    maps: Array

    @classmethod
    def of(cls, layout: Layout, classes: Array, rows: list[Array], tables: list[Array]) -> Self:
        """Each block has one of the `classes`, and a row in each of the four `tables`."""
        keys = np.ravel_multi_index(tuple(rows), [len(table) for table in tables])
        _, firsts, routes = np.unique(keys, return_index=True, return_inverse=True)
        starts, maps, cells = [], [], 0
        for row, table in zip(rows, tables, strict=True):
            used, numbers = np.unique(row[firsts], return_inverse=True)
            starts.append(cells + numbers * table.shape[1])
            maps.append(table[used].ravel())
            cells += len(maps[-1])
        codes = classes << (len(firsts) - 1).bit_length() | routes
        assert codes.max() < 1 << 32
        arrays = codes.astype("<u4"), np.stack(starts, axis=1).astype("<i4"), np.concatenate(maps)
        return cls(layout, int(classes.max()) + 1, *arrays)

    @property
    def size(self) -> int:
        """How many entries the table has."""
        return self.kept * self.layout.block_size

    @property
    def shift(self) -> int:
        """How many low bits of a code name its route."""
        return (len(self.routes) - 1).bit_length()

    def entries(self, digits: Array) -> Array:
        """The entries of the states with these indices in `spread(layout)`."""
        mask, layout, maps = (1 << AXIS_BITS) - 1, self.layout, self.maps
        codes = self.codes[digits >> 2 * AXIS_BITS].astype(np.int64)
        kept, route = np.divmod(codes, 1 << self.shift)
        a, b, c, d = self.routes[route].T
        bit = maps[b + maps[a + (digits & mask)]]
        word = maps[d + maps[c + (digits >> AXIS_BITS & mask)]]
        found: Array = (kept * layout.words.size + word) * layout.bits.size + bit
        return found

    @property
    def appendix(self) -> list[Array]:
        """The three arrays as bytes, to end a payload. They must begin on a multiple of 4."""
        return [each.ravel().view(np.uint8) for each in (self.codes, self.routes, self.maps)]

    def describe(self) -> dict[str, Any]:
        """The numbering as JSON, for a file's header."""
        sizes = {"kept": self.kept, "routes": len(self.routes), "cells": len(self.maps)}
        return {"type": "block classes", "layout": self.layout.describe(), **sizes}

    @classmethod
    def described(cls, data: dict[str, Any], payload: Array) -> Self:
        """What `describe` wrote, over a payload that ends with the `appendix`."""
        layout = Layout.described(data["layout"])
        lengths = 4 * (layout.size // layout.block_size), 16 * data["routes"], 2 * data["cells"]
        codes, routes, maps = np.split(payload[-sum(lengths) :], np.cumsum(lengths[:2]))
        arrays = codes.view("<u4"), routes.view("<i4").reshape(-1, 4), maps.view("<u2")
        return cls(layout, data["kept"], *arrays)
