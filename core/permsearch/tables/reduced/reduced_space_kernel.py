"""The block method over one block of each symmetry class. It extends `blocks_kernel.py`."""

from permsearch.jit.arrays import (
    Bytes1,
    Ints1,
    Ints3,
    Longs1,
    Longs2,
    Longs3,
    ReadInts1,
    ReadLongs2,
    Shorts2,
    Steps,
    Unsigned1,
)
from permsearch.jit.intrinsics import CONTROL_BYTES, lowest_bit, popcount, prefetch, shuffle_into
from permsearch.jit.options import Typed, inlined
from permsearch.jit.stepping import legal, step
from permsearch.tables.bitmaps.indices_kernel import rank, unrank
from permsearch.tables.numbering.arrays import Digits
from permsearch.tables.reduced.arrays import AxisMaps, BlockMaps

UNCLASSED = 0xFFFFFFFF  # the code of a block that has no class yet
ROW_BITS = 16  # a link holds each axis's two rows in one number, the second above the first
_ROW = (1 << ROW_BITS) - 1


@Typed
def classify(
    digits: Digits,
    undoing: Steps,
    codes: Unsigned1,
    symmetry_bits: int,
    capacity: int,
    first: int,
    number: int,
    found: Longs2,
    images: Longs1,
    scratch: Shorts2,
    tallies: Longs2,
) -> int:
    """Keep each UNCLASSED block from `first` on, and give its images their codes.

    Classes are numbered from `number`. Each fills a row of `found` with its kept block and its
    size, and the call ends when those run out. Returns how many it filled.
    """
    state, image, count = scratch[0], scratch[1], 0
    for block in range(first, len(codes)):
        if count == len(found):
            break
        if codes[block] != UNCLASSED:
            continue
        unrank(digits, block * capacity, state)
        for symmetry in range(len(images)):
            step(undoing, symmetry, state, image)
            images[symmetry] = rank(digits, image, tallies) // capacity
            prefetch(codes, images[symmetry])
        size = 0
        for symmetry in range(len(images)):
            if codes[images[symmetry]] == UNCLASSED:
                codes[images[symmetry]] = (number + count) << symmetry_bits | symmetry
                size += 1
        found[count, 0], found[count, 1] = block, size
        count += 1
    return count


@Typed
def follow(
    digits: Digits,
    steps: Steps,
    symmetries: Steps,
    codes: Unsigned1,
    symmetry_bits: int,
    capacity: int,
    firsts: Longs1,
    found: Longs3,
    scratch: Shorts2,
    tallies: Longs2,
) -> None:
    """Take each state of `firsts` through each legal move, and then into a kept block.

    `found[:, state, move]` gets that block's code, the case, and the index that was reached. The
    codes of all the moves are fetched before any is used, since each is a cache miss.
    """
    state, child, image = scratch[0], scratch[1], scratch[2]
    for row in range(len(firsts)):
        unrank(digits, firsts[row], state)
        for case in range(len(steps.move_of)):
            if legal(steps, case, state):
                step(steps, case, state, child)
                move, block = steps.move_of[case], rank(digits, child, tallies) // capacity
                found[0, row, move], found[1, row, move] = block, case
                prefetch(codes, block)
        for move in range(found.shape[2]):
            if found[0, row, move] >= 0:
                code = found[0, row, move] = codes[found[0, row, move]]
                step(steps, found[1, row, move], state, child)
                step(symmetries, code & (1 << symmetry_bits) - 1, child, image)
                found[2, row, move] = rank(digits, image, tallies)


@inlined
def _image(maps: AxisMaps, rows: int, value: int) -> int:
    return int(maps.second[rows >> ROW_BITS, maps.first[rows & _ROW, value]])


@inlined
def _origin(undone: AxisMaps, rows: int, value: int) -> int:
    return int(undone.first[rows & _ROW, undone.second[rows >> ROW_BITS, value]])


@inlined
def _in_use(bits: int, part: int) -> int:
    """The bits of a word's 64-bit `part` that are states. A damaged shard may have others set."""
    left = bits - 64 * part
    return (1 << left) - 1 if left < 64 else -1


@inlined
def _push_each(maps: BlockMaps, link: Ints1, source: Longs1, target: Longs1, length: int) -> None:
    """Set the bit of `target` that leads to each state of `source`."""
    word_rows, bit_rows, bits = link[1], link[2], maps.bits.first.shape[1]
    for word in range(maps.words.first.shape[1]):
        for part in range((bits + 63) >> 6):
            held = source[word * length + part]
            if not held:
                continue
            held &= _in_use(bits, part)
            start = _origin(maps.words_undone, word_rows, word) * length
            while held:
                bit = _origin(maps.bits_undone, bit_rows, 64 * part + lowest_bit(held))
                target[start + (bit >> 6)] |= 1 << (bit & 63)
                held &= held - 1


@inlined
def _pull_each(maps: BlockMaps, link: Ints1, source: Longs1, target: Longs1, length: int) -> int:
    """Look in `source` for each state that `target` lacks, and return how many were there."""
    word_rows, bit_rows, bits, gained = link[1], link[2], maps.bits.first.shape[1], 0
    for word in range(maps.words.first.shape[1]):
        start = _image(maps.words, word_rows, word) * length
        for part in range((bits + 63) >> 6):
            lacking, found = ~target[word * length + part] & _in_use(bits, part), 0
            while lacking:
                place = lowest_bit(lacking)
                bit = _image(maps.bits, bit_rows, 64 * part + place)
                found |= (source[start + (bit >> 6)] >> (bit & 63) & 1) << place
                lacking &= lacking - 1
            target[word * length + part] |= found
            gained += popcount(found)
    return gained


@inlined
def _shuffle(
    maps: BlockMaps, link: Ints1, source: Longs1, target: Longs1, order: Ints1, controls: Bytes1
) -> None:
    """Compose the link's permutations into `order` and `controls`, and apply them to every word."""
    word_rows, bit_rows, bits = link[1], link[2], maps.bits.first.shape[1]
    lanes = (bits + 127) >> 7
    for word in range(len(order)):
        order[word] = _image(maps.words, word_rows, word)
    for place in range(len(controls) >> 3):
        for byte in range(8):
            controls[8 * place + byte] = 0
    for bit in range(bits):
        drawn = _image(maps.bits, bit_rows, bit)
        place = ((bit >> 7) * lanes + (drawn >> 7)) * CONTROL_BYTES + (bit & 127)
        controls[place], controls[place + 128] = (drawn & 127) >> 3, 1 << (drawn & 7)
    for lane in range(lanes):
        for drawn in range(lanes):
            control = controls[(lane * lanes + drawn) * CONTROL_BYTES :]
            shuffle_into(
                target[2 * lane :], source[2 * drawn :], order, len(order), 2 * lanes, control
            )


@Typed
def pull_classes(
    maps: BlockMaps,
    links: Ints3,
    source: ReadLongs2,
    source_filled: ReadInts1,
    fresh: Bytes1,
    first_source: int,
    target: Longs2,
    filled: Ints1,
    first_target: int,
    shuffle_cost: int,
    order: Ints1,
    controls: Bytes1,
) -> None:
    """Add to each block of `target` the states that are one move from a state in `source`.

    The arrays are those of `blocks_kernel.pull`, but a link leads through a move and a symmetry.

    A shuffle is dear here: the link's permutations must be composed first, and a word may have many
    lanes. It costs as much as `shuffle_cost` single states. So where the source holds no more than
    that, or the target lacks no more, those states are taken one at a time.
    """
    words, elements = maps.words.first.shape[1], target.shape[1]
    capacity, length = words * maps.bits.first.shape[1], elements // words
    for block in range(len(target)):
        row, own, touched = target[block], first_target + block - first_source, False
        if 0 <= own < len(source) and fresh[own]:
            for element in range(elements):
                row[element] |= source[own, element]
        lacking = capacity - filled[block]
        for move in range(links.shape[1] if lacking else 0):
            other = links[block, move, 0] - first_source
            if 0 <= other < len(source) and fresh[other]:
                for element in range(0, min(elements, 64), 8):
                    prefetch(source, other * elements + element)
        for move in range(links.shape[1]):
            link = links[block, move]
            other = link[0] - first_source
            if not (lacking and 0 <= other < len(source) and fresh[other]):
                continue
            touched = True
            if shuffle_cost < min(source_filled[other], lacking):
                _shuffle(maps, link, source[other], row, order, controls)
            elif source_filled[other] < lacking:
                _push_each(maps, link, source[other], row, length)
            else:
                lacking -= _pull_each(maps, link, source[other], row, length)
                continue
            if 8 * source_filled[other] > lacking:  # it may have filled enough to change the choice
                lacking = capacity - _count(row)
        if touched:
            filled[block] = _count(row)


@inlined
def _count(row: Longs1) -> int:
    count = 0
    for element in range(len(row)):
        count += popcount(row[element])
    return count
