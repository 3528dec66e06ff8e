"""Tables of small codes, packed low bit first with no gaps."""

from permsearch.jit.arrays import Bytes1, Ints1, ReadLongs2
from permsearch.jit.intrinsics import lowest_bit
from permsearch.jit.options import Typed, inlined


@inlined
def _write(entries: Bytes1, position: int, code: int) -> None:
    """Touches only the bytes that change: the next may be another thread's."""
    byte, bits = position >> 3, code << (position & 7)
    while bits:
        entries[byte] |= bits & 255
        byte, bits = byte + 1, bits >> 8


@Typed
def record(
    before: ReadLongs2,
    after: ReadLongs2,
    fresh: Bytes1,
    word_bits: int,
    word_length: int,
    entries: Bytes1,
    width: int,
    code: int,
) -> None:
    """Write `code`, in `width` bits, for each state that is in `after` but not in `before`.

    A word of the bitmaps holds `word_bits` states in `word_length` 64-bit elements.
    """
    words = before.shape[1] // word_length
    for block in range(len(before)):
        for word in range(words if fresh[block] else 0):
            for part in range(word_length):
                element = word * word_length + part
                new = after[block, element] & ~before[block, element]
                base = (block * words + word) * word_bits + 64 * part
                while new:
                    _write(entries, (base + lowest_bit(new)) * width, code)
                    new &= new - 1


@Typed
def recode(
    source: Bytes1, old_width: int, codes: Ints1, target: Bytes1, new_width: int, count: int
) -> None:
    """Copy `count` entries to another width, each translated through `codes`."""
    read = written = held = pending = held_bits = pending_bits = 0
    mask = (1 << old_width) - 1
    for _ in range(count):
        while held_bits < old_width:
            held |= (source[read] & 255) << held_bits
            read, held_bits = read + 1, held_bits + 8
        pending |= codes[held & mask] << pending_bits
        held, held_bits = held >> old_width, held_bits - old_width
        pending_bits += new_width
        while pending_bits >= 8:
            target[written] = pending & 255
            written, pending, pending_bits = written + 1, pending >> 8, pending_bits - 8
    if pending_bits:
        target[written] = pending
