"""The ways in which a table finds a state's entry. All but the layouts are in this file."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor
from struct import iter_unpack
from typing import Any, NamedTuple, Protocol

from permsearch.model.errors import PermsearchError
from permsearch.model.interfaces import Ranker
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data, over_arrays
from permsearch.permutation.pieces import ANY, Board, Pieces
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.relabelling import Relabelling
from permsearch.tables.numbering.layout import Layout
from permsearch.tables.store.files import Payload


class Numbering(Protocol):
    """A one-to-one map into `range(size)` from at least the solvable states."""

    @property
    def size(self) -> int: ...

    def index(self, state: Any) -> int | None: ...

    def state(self, index: int) -> Any: ...

    def describe(self) -> dict[str, Any]: ...


class Ranked:
    """By a hand-written ranker."""

    def __init__(self, ranker: Ranker[Any]) -> None:
        self.size, self._ranker, self.state = ranker.size, ranker, ranker.unrank

    def index(self, state: Any) -> int:
        rank = self._ranker.rank(state)
        if not 0 <= rank < self.size:
            raise PermsearchError(
                f"the ranker gives {state!r} the rank {rank}, outside its size of {self.size}"
            )
        return rank

    def describe(self) -> dict[str, Any]:
        return {"type": "ranker"}


class Listed:
    """By a dictionary, for a hand-written puzzle with no use for a ranker. It cannot be stored."""

    def __init__(self, states: list[Any], key: Callable[[Any], Any] = lambda state: state) -> None:
        self.size, self._states, self._key = len(states), states, key
        self._numbers = {key(state): number for number, state in enumerate(states)}

    def index(self, state: Any) -> int | None:
        return self._numbers.get(self._key(state))

    def state(self, index: int) -> Any:
        return self._states[index]

    def describe(self) -> dict[str, Any]:
        return {"type": "list"}


class Key(NamedTuple):
    """Slot values side by side in 64-bit words. None straddles two words."""

    word: tuple[int, ...]
    shift: tuple[int, ...]
    mask: tuple[int, ...]

    @classmethod
    def of(cls, pieces: Pieces) -> "Key":
        """The key that holds any arrangement of `pieces`."""
        return cls.holding([pieces.values(slot) for slot in range(pieces.slots)])

    @classmethod
    def holding(cls, values: Sequence[int]) -> "Key":
        """The key in which slot i holds `range(values[i])`."""
        fields, word, shift = [], 0, 0
        for count in values:
            bits = (count - 1).bit_length()
            if shift + max(bits, 1) > 64:
                word, shift = word + 1, 0
            fields.append((word, shift, (1 << bits) - 1))
            shift += bits
        return cls(*zip(*fields, strict=True))

    @property
    def length(self) -> int:
        """In bytes."""
        return 8 * (self.word[-1] + 1)

    def pack(self, state: Board) -> bytes:
        """The words, little-endian."""
        fields = zip(state, self.word, self.shift, strict=True)
        number = sum(value << 64 * word + shift for value, word, shift in fields)
        return number.to_bytes(self.length, "little")

    def unpack(self, key: bytes) -> Board:
        """The state in a key."""
        number = int.from_bytes(key, "little")
        return tuple(number >> 64 * w + shift & mask for w, shift, mask in zip(*self, strict=True))


class Sorted:
    """By binary search among the sorted keys that end the payload, for a sparse space."""

    def __init__(self, key: Key, size: int, payload: Payload) -> None:
        self.size, self.key, self._payload = size, key, payload
        self._start = len(payload.data) - size * key.length

    @property
    def keys(self) -> memoryview:
        """All the keys, verified."""
        return self._payload.read(self._start, len(self._payload.data))

    def _at(self, index: int) -> bytes:
        start = self._start + index * self.key.length
        return bytes(self._payload.read(start, start + self.key.length))

    def index(self, state: Board) -> int | None:
        wanted = self.key.pack(state)
        found = bisect_left(range(self.size), wanted, key=self._at)
        return found if found < self.size and self._at(found) == wanted else None

    def state(self, index: int) -> Board:
        return self.key.unpack(self._at(index))

    def describe(self) -> dict[str, Any]:
        return {"type": "keys", "size": self.size}


class SortedClasses(Sorted):
    """By the key of a state's least image, as `tables.keys.key_classes_kernel` defines it.

    Two tables stand before the keys in the payload, so the file needs no symmetry found again.
    A *content* is `slot * values + value`. `placed[view, content]` is the slot where a view puts
    it, above the 16 bits of its value there. `tags[content, view]` is its share of the tag.
    """

    def __init__(self, pieces: Pieces, views: int, size: int, payload: Payload) -> None:
        super().__init__(Key.of(pieces), size, payload)
        self.views, self.values = views, pieces.value_count
        self._contents = pieces.slots * self.values

    def _tables(self) -> tuple[memoryview, memoryview]:
        cells = self.views * self._contents
        both = self._payload.read(self._start - 5 * cells, self._start)
        return both[: 4 * cells], both[4 * cells :]

    @property
    def placed(self) -> memoryview:
        """[view, content], as little-endian 32-bit numbers."""
        return self._tables()[0]

    @property
    def tags(self) -> memoryview:
        """[content, view], as bytes."""
        return self._tables()[1]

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


def keeping(puzzle: PermutationPuzzle, base: list[int]) -> Relabelling:
    """Merge all pieces but those that the goal has in the slots of `base`."""
    pieces, goal = puzzle.pieces, puzzle.goal_patterns[0]
    kept = {(pieces.orbit_of[slot], goal[slot] // pieces.slot_moduli[slot]) for slot in base}
    merge = [
        [(str(label + 1) if (orbit, label) in kept else "0", 1) for label in range(len(labels))]
        for orbit, labels in enumerate(pieces.labels)
    ]
    return Relabelling.merging(pieces, merge)


class Projected:
    """By the places of a few pieces, in a group so small that they determine all the others."""

    def __init__(self, puzzle: PermutationPuzzle, base: list[int], layout: Layout) -> None:
        self.size, self._puzzle, self._base, self.layout = layout.size, puzzle, base, layout
        self.merge = keeping(puzzle, base)

    def index(self, state: Board) -> int | None:
        solvable = self._puzzle.solvability(state).solvable
        return self.layout.index(self.merge(state)) if solvable else None

    def state(self, index: int) -> Board:
        moduli = self._puzzle.pieces.slot_moduli
        tokens = self.merge.target.tokens(self.layout.state(index))
        pairs = zip((int(token.label) for token in tokens), moduli, strict=True)
        partial = tuple((label - 1) * modulus if label else ANY for label, modulus in pairs)
        return self._puzzle._analysis.complete(partial)

    def describe(self) -> dict[str, Any]:
        return {"type": "base", "base": self._base, "layout": self.layout.describe()}


def described(data: dict[str, Any], puzzle: Puzzle[Any], payload: Payload) -> Numbering:
    """The numbering that a stored header describes."""
    if data["type"] == "layout":
        return Layout.described(data)
    if arrays := over_arrays(puzzle):
        return Sorted(arrays.array_rules.key, data["size"], payload)
    if (form := as_data(puzzle)) is None:
        assert puzzle.ranker is not None
        return Ranked(puzzle.ranker)
    if data["type"] == "base":
        return Projected(form, data["base"], Layout.described(data["layout"]))
    if data["type"] == "key classes":
        return SortedClasses(form.pieces, data["views"], data["size"], payload)
    return Sorted(Key.of(form.pieces), data["size"], payload)
