"""How a depth becomes a code. Code 0 always means that the state was not reached."""

from typing import NamedTuple

from permsearch.tables.store.files import Payload

SMALL = 1 << 24  # a table of up to this many entries is exact, and takes whole bytes
PADDING = 8  # bytes after the last entry, so that a read may run over


class Encoding(NamedTuple):
    """`exact` stores depth + 1. `mod3` stores depth % 3 + 1, which is enough to walk downhill
    where every move has an inverse, since a neighbour's depth then differs by at most 1.
    """

    name: str
    least: int  # bits

    @classmethod
    def choose(cls, size: int, reversible: bool) -> "Encoding":
        """The encoding for a table of `size` entries."""
        if size <= SMALL:
            return cls("exact", 8)
        return cls("mod3" if reversible else "exact", 2)

    def for_room(self, size: int, spare_bytes: int) -> "Encoding":
        """Exact bytes in place of this, if they are few and the memory is there.

        A look-up then reads one entry, where it would walk all the way to the goal.
        """
        return Encoding("exact", 8) if size <= min(4 * SMALL, spare_bytes) else self

    def code(self, depth: int) -> int:
        """What is stored for a state at `depth`."""
        return (depth % 3 if self.name == "mod3" else depth) + 1

    def width(self, deepest: int) -> int:
        """The bits that an entry takes in a table that goes down to `deepest`."""
        return self.least if self.name == "mod3" else max(self.least, (deepest + 1).bit_length())


def entry_bytes(count: int, width: int) -> int:
    """The bytes that `count` entries fill."""
    return -(-count * width // 8)


def read_entry(payload: Payload, width: int, index: int) -> int:
    """One code. Entries are packed low bit first, with no gaps."""
    byte, bit = divmod(index * width, 8)
    data = payload.read(byte, byte + (bit + width + 7) // 8)
    return int.from_bytes(data, "little") >> bit & (1 << width) - 1


def write_entry(entries: bytearray, width: int, index: int, code: int) -> None:
    """Set one entry that is still 0."""
    byte, bit = divmod(index * width, 8)
    held = int.from_bytes(entries[byte : byte + PADDING], "little")
    entries[byte : byte + PADDING] = (held | code << bit).to_bytes(PADDING, "little")
