"""Products of group elements in batches, and lists of the cheapest ones.

Elements list only the points that they move, so a product costs as much as its factors disturb,
however large the puzzle is.
"""

from typing import NamedTuple

from permsearch.jit.arrays import Ints1, Ints2, Longs1, Longs2, Shorts1, Shorts2
from permsearch.jit.intrinsics import shift_down
from permsearch.jit.options import Typed, inlined
from permsearch.solving.quick.words.alphabet_kernel import JoinRules, append, word_cost

MIXER = 0x2545F4914F6CDD1D  # an odd multiplier for hashing
_DIGIT_BITS, _DIGITS = 6, 10  # of a PREFIX, which must fit in 63 bits


class Points(NamedTuple):
    """What the kernels know of each point."""

    level: Ints1  # [point]
    rank: Ints1  # [point] -> its place among the points of its orbit
    cell_offset: Ints1  # [point]: the level's cell for a point y is cell_offset[base] + rank[y]
    is_base: Ints1  # [point] -> 0 or 1
    movers: Longs1  # [point] -> bit `n % 64` for each generator n that moves it
    undone: Shorts2  # [factor, point] -> its image under the inverse, for no letter and each letter


class Elements(NamedTuple):
    """Elements with their words. Row `r` owns `first_pair[r]:first_pair[r + 1]`, and so on."""

    first_pair: Longs1  # [row + 1]
    pairs: Shorts2  # [pair, (point, image)], for the points that move
    first_letter: Longs1  # [row + 1]
    letters: Shorts1


#: The columns of a recipe. It is the product of its factors, repeated. A factor is twice a row of
#: `Elements`, plus 1 for its inverse. Row 0 is the identity.
FACTORS = REPEATS = 4

#: The columns of a summary, which describes the element of a recipe.
LEVEL = 0  # the first that it disturbs; -1 for the identity, and for a word that is too long
CELL = 1  # of that level: which point it brings to the base
COST = 2
HASH = 3
PAIRS = 4  # how many points it moves
LENGTH = 5  # in letters
PIECES = 6  # how many pieces it moves or twists
PREFIX = 7  # the points that it brings to the next few bases, as digits
MOVERS = 8  # `Points.movers`, over all the points that it moves
KIND = 9  # left 0 here: the algorithm finder puts a hash of the cycle type in it
SUMMARY = 10


@inlined
def _spell(elements: Elements, joins: JoinRules, recipe: Ints1, word: Shorts1) -> int:
    """Write the recipe's word, and return its length, or -1 if it does not fit."""
    length = 0
    for _ in range(recipe[REPEATS]):
        for factor in range(FACTORS):
            row, inverted = recipe[factor] >> 1, recipe[factor] & 1
            first, end = elements.first_letter[row], elements.first_letter[row + 1]
            if length + end - first > len(word):
                return -1
            for step in range(end - first):
                letter = elements.letters[end - 1 - step if inverted else first + step]
                letter = joins.inverse[letter] if inverted else letter
                length = append(joins, word, length, letter)
    return length


@inlined
def permute(elements: Elements, facts: Points, recipe: Ints1, scratch: Shorts2) -> int:
    """Write the points that the recipe moves, and their images. Returns how many there are.

    `origin` says which point's piece lies at each point. It is the identity before and after.
    A conjugate of a factor by one letter is applied in one step, by renaming the factor's points.
    """
    origin, points, images, pairs = scratch[0], scratch[1], scratch[2], elements.pairs
    touched = 0
    for repeat in range(recipe[REPEATS]):
        factor = 0
        while factor < FACTORS:
            code, name = recipe[factor], facts.undone[0]
            if factor + 2 < FACTORS and code < len(facts.undone) and recipe[factor + 2] == code ^ 1:
                code, name, factor = recipe[factor + 1], facts.undone[code], factor + 2
            factor += 1
            first, inverted = elements.first_pair[code >> 1], code & 1
            size = elements.first_pair[(code >> 1) + 1] - first
            for pair in range(size):
                points[pair] = origin[name[pairs[first + pair, inverted]]]
            for pair in range(size):
                images[touched + pair] = image = name[pairs[first + pair, 1 - inverted]]
                origin[image] = points[pair]
            touched += 0 if repeat else size
    count = 0
    for place in range(touched):
        image = images[place]
        points[count], images[count] = origin[image], image
        count += origin[image] != image
        origin[image] = image
    return count


@inlined
def _describe(facts: Points, scratch: Shorts2, count: int, summary: Longs1) -> None:
    """Fill in what `summary` says of the permutation that `permute` left in `scratch`."""
    points, images = scratch[1], scratch[2]
    least, hashed, pieces, movers = len(facts.level), 0, 0, 0
    for pair in range(count):
        least = min(least, images[pair])
    level, prefix = facts.level[least], 0
    for pair in range(count):
        point, image = points[pair], images[pair]
        if facts.is_base[image]:
            mixed = (point << 16 | image) * MIXER
            hashed += (mixed ^ shift_down(mixed, 29)) * MIXER
            pieces += 1
            movers |= facts.movers[image]
            ahead = facts.level[image] - level
            digit = (facts.rank[point] - facts.rank[image]) & ((1 << _DIGIT_BITS) - 1)
            prefix |= digit << _DIGIT_BITS * (_DIGITS - 1 - ahead) if ahead < _DIGITS else 0
            if image == least:
                summary[CELL] = facts.cell_offset[least] + facts.rank[point]
    summary[LEVEL], summary[HASH], summary[PAIRS], summary[PIECES] = level, hashed, count, pieces
    summary[PREFIX], summary[MOVERS] = prefix, movers


@Typed
def multiply(
    elements: Elements,
    joins: JoinRules,
    facts: Points,
    recipes: Ints2,
    summaries: Longs2,
    first_row: int,
    scratch: Shorts2,
    word: Shorts1,
) -> None:
    """Summarise each recipe. Unless `first_row` is 0, also write them as the rows from there on.

    Those rows' bounds must be set already, from an earlier summary. `scratch` has three rows, each
    with room for all the points `FACTORS + 1` times.
    """
    for point in range(len(facts.level)):
        scratch[0, point] = point
    for number in range(len(recipes)):
        recipe, summary = recipes[number], summaries[number]
        length = _spell(elements, joins, recipe, word)
        count = permute(elements, facts, recipe, scratch) if length > 0 else 0
        if not count:
            summary[LEVEL] = -1
            continue
        _describe(facts, scratch, count, summary)
        summary[COST], summary[LENGTH] = word_cost(joins, word, length), length
        if first_row:
            first = elements.first_pair[first_row + number]
            for pair in range(count):
                elements.pairs[first + pair, 0] = scratch[1, pair]
                elements.pairs[first + pair, 1] = scratch[2, pair]
            first = elements.first_letter[first_row + number]
            for place in range(length):
                elements.letters[first + place] = word[place]


@Typed
def admit(
    costs: Longs2,
    hashes: Longs2,
    rows: Ints2,
    keys: Longs1,
    summaries: Longs2,
    first_row: int,
    letters_a_list: int,
) -> None:
    """Enter element n as row `first_row + n` in the list `keys[n]`, if it is new and cheap enough.

    The lists are [key, place], sorted by cost. A key of -1 is none. A long word must come so early
    that those before it hold about `letters_a_list` letters at most.
    """
    room = costs.shape[1]
    for number in range(len(keys)):
        key, cost, hashed = keys[number], summaries[number, COST], summaries[number, HASH]
        if key < 0:
            continue
        last = min(room - 1, letters_a_list // summaries[number, LENGTH])
        if cost >= costs[key, last]:
            continue
        place = 0
        while place < room - 1 and rows[key, place] and hashes[key, place] != hashed:
            place += 1
        if cost >= costs[key, place]:
            continue
        while place and costs[key, place - 1] > cost:
            costs[key, place], rows[key, place] = costs[key, place - 1], rows[key, place - 1]
            hashes[key, place] = hashes[key, place - 1]
            place -= 1
        costs[key, place], hashes[key, place], rows[key, place] = cost, hashed, first_row + number


@Typed
def compact(first: Longs1, items: Shorts2, kept: Longs1) -> None:
    """Move down the rows `kept`, which ascend. Row `r` owns `items[first[r]:first[r + 1]]`."""
    size = 0
    for row in range(len(kept)):
        start, end = first[kept[row]], first[kept[row] + 1]
        first[row] = size
        for item in range(start, end):
            for column in range(items.shape[1]):
                items[size, column] = items[item, column]
            size += 1
    first[len(kept)] = size


@Typed
def write_out(
    elements: Elements, rows: Longs1, base: int, images: Shorts2, letters: Shorts1
) -> None:
    """Write each row's images of the points from `base` on, and all their words end to end."""
    length = 0
    for number in range(len(rows)):
        row = rows[number]
        for point in range(images.shape[1]):
            images[number, point] = base + point
        for pair in range(elements.first_pair[row], elements.first_pair[row + 1]):
            images[number, elements.pairs[pair, 0] - base] = elements.pairs[pair, 1]
        for place in range(elements.first_letter[row], elements.first_letter[row + 1]):
            letters[length] = elements.letters[place]
            length += 1
