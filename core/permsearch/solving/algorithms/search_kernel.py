"""The cycles of products, and which of their powers and commutators move few pieces.

A product is read once, and that tells which of its powers and commutators are worth making. Making
them all would cost a hundred times as much.
"""

from typing import NamedTuple

from permsearch.jit.arrays import Ints1, Ints2, Longs1, Longs2, Shorts1, Shorts2
from permsearch.jit.intrinsics import shift_down
from permsearch.jit.options import Typed, inlined
from permsearch.solving.quick.words.products_kernel import MIXER, Elements, Points, permute

#: Powers below this are looked at. Higher ones make words too long to learn.
EXPONENTS = 32


class Slots(NamedTuple):
    """The slots of the pieces that a group moves. A slot's points are consecutive."""

    points: Points
    base: Ints1  # [slot] -> its first point
    modulus: Ints1  # [slot]
    orbit: Ints1  # [slot]


class Screening(NamedTuple):
    """What `screen` learns of each product."""

    powers: Longs1  # [product]: bit e is set if the power e disturbs only a few pieces
    partners: Longs2  # [product, word]: a bit for each partner that shares one or two slots with it
    places: Longs1  # [product]: a hash of where it takes the pieces, whatever their twists
    outside: Longs2  # [product, region]: a hash of where it takes the slots outside the region


@inlined
def _mixed(number: int) -> int:
    """Hashes are added up, so doubling a number must not double its hash: hence the offset."""
    mixed = (number + MIXER) * MIXER
    mixed = (mixed ^ shift_down(mixed, 29)) * MIXER
    return int(mixed ^ shift_down(mixed, 32))


@inlined
def _next_cycle(slots: Slots, image: Shorts1, slot: int) -> tuple[int, int]:
    """The length and net twist of the cycle through `slot`, which is erased from `image`."""
    twist, length, at = 0, 0, slot
    while at != slot or not length:
        base = slots.base[at]
        point, image[base] = image[base], base
        at = slots.points.level[point]
        twist, length = twist + point - slots.base[at], length + 1
    return length, twist % slots.modulus[slot]


@inlined
def _product(elements: Elements, slots: Slots, recipe: Ints1, scratch: Shorts2) -> int:
    """Leave the slots that it disturbs in `scratch[1]`, and their bases' images in `scratch[0]`."""
    count = 0
    for pair in range(permute(elements, slots.points, recipe, scratch)):
        point = scratch[1, pair]
        if slots.points.is_base[point]:
            scratch[0, point], scratch[1, count] = scratch[2, pair], slots.points.level[point]
            count += 1
    return count


@Typed
def cycle_types(
    elements: Elements, slots: Slots, recipes: Ints2, scratch: Shorts2, hashes: Longs1
) -> None:
    """Hash the orbit, length and net twist of each recipe's cycles. An inverse has the same hash.

    `scratch` has three rows with room for all the points `FACTORS + 1` times. The first counts up.
    """
    for number in range(len(recipes)):
        forward, backward = 0, 0
        for slot in scratch[1, : _product(elements, slots, recipes[number], scratch)]:
            length, twist = _next_cycle(slots, scratch[0], slot)
            if length > 1 or twist:
                cycle = slots.orbit[slot] << 40 | length << 20
                forward += _mixed(cycle | twist)
                backward += _mixed(cycle | (slots.modulus[slot] - twist if twist else 0))
        hashes[number] = min(forward, backward)


@Typed
def screen(
    elements: Elements,
    slots: Slots,
    recipes: Ints2,
    few: int,
    movers: Longs2,
    outside: Longs2,
    scratch: Shorts2,
    screening: Screening,
) -> None:
    """Fill in the `screening` of each recipe.

    `movers[word, slot]` has a bit for each partner that disturbs the slot. `outside[region, slot]`
    is 0 within the region, and elsewhere random. The first region is empty. `scratch` has the
    three rows that `cycle_types` needs, and a fourth of at least `EXPONENTS`.
    """
    image, restored = scratch[0], scratch[3]
    for number in range(len(recipes)):
        disturbed = scratch[1, : _product(elements, slots, recipes[number], scratch)]
        for word in range(len(movers)):
            once, twice, thrice = 0, 0, 0
            for slot in disturbed:
                bits = movers[word, slot]
                once, twice, thrice = once | bits, twice | once & bits, thrice | twice & bits
            screening.partners[number, word] = once & ~thrice
        hashed = 0
        for slot in disturbed:
            target = slots.points.level[image[slots.base[slot]]]
            hashed += (_mixed(target) - _mixed(slot)) * outside[0, slot]
        screening.places[number] = hashed
        for region in range(len(outside)):
            hashed = 0
            for slot in disturbed:
                base = slots.base[slot]
                hashed += (_mixed(image[base]) - _mixed(base)) * outside[region, slot]
            screening.outside[number, region] = hashed
        for exponent in range(EXPONENTS):
            restored[exponent] = 0  # how many pieces that power puts back
        for slot in disturbed:
            length, twist = _next_cycle(slots, image, slot)
            order, total = length, twist
            while total and order < EXPONENTS:
                order, total = order + length, (total + twist) % slots.modulus[slot]
            for exponent in range(order, EXPONENTS if order > 1 else 0, order):
                restored[exponent] += length
        powers = 0
        for exponent in range(1, EXPONENTS):
            powers |= (0 < len(disturbed) - restored[exponent] <= few) << exponent
        screening.powers[number] = powers
