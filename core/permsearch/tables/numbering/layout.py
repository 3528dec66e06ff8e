"""How a table numbers the states of a puzzle given as data.

Slots fall into *parts*, which no move mixes. A part's pieces fall into *groups*: either copies of
one label, or a few distinct labels. An index is a sum of digits, each times its own stride:

- a group's *placement*: which of the slots left by earlier groups it holds, in colex order;
- a group's *order*: the Lehmer code of its members' relative positions;
- *twists* in slot order: of the whole part where all its pieces twist alike, else of each group.

The lowest digits make up a *word* of `bits` states, the next a *block* of `words` words. They are
chosen so that a move sends a whole block to one other block. A stride of 0 marks an absent digit.
"""

from functools import cached_property
from math import comb, factorial
from typing import Any, NamedTuple, Self

from attrs import frozen

from permsearch.permutation.pieces import Board


class PieceGroup(NamedTuple):
    """Pieces that share their digits. The last three fields are strides.

    Its field names, and those of `Part`, are written into stored files.
    """

    labels: tuple[int, ...]
    copies: int  # of all its labels together
    modulus: int  # of its own twist digit; 1 if it has none
    places: int  # how many placements there are
    place: int = 0
    order: int = 0
    twist: int = 0


class Part(NamedTuple):
    """Slots that exchange pieces only with each other."""

    slots: tuple[int, ...]
    radix: int  # the orbit's modulus: a value is label * radix + twist
    groups: tuple[PieceGroup, ...]
    modulus: int  # of the part's twist digit; 1 if it has none
    twist_sum: int  # if not -1, no move changes it, so the last slot's twist is left out
    twist: int = 0


class Axis(NamedTuple):
    """The bits of a word, or the words of a block: an order digit above some free digits.

    What a move does to the order digit depends on the block. What it does to the others does not.
    """

    members: int = 1
    free: int = 1

    @property
    def size(self) -> int:
        """How many values the axis has."""
        return factorial(self.members) * self.free


@frozen(slots=False)
class Layout:
    """A numbering of all the states that keep what the moves cannot change."""

    parts: tuple[Part, ...]
    fixed: tuple[tuple[int, int], ...]  # slots and the value that each always holds
    size: int
    bits: Axis
    words: Axis

    @property
    def block_size(self) -> int:
        """The number of states in a block."""
        return self.bits.size * self.words.size

    @property
    def slots(self) -> int:
        """The length of a state."""
        return len(self.fixed) + sum(len(part.slots) for part in self.parts)

    @cached_property
    def kinds(self) -> list[dict[int, tuple[int, int, int]]]:
        """For each part, the group, member and twist of every value that it can hold."""
        return [
            {
                label * part.radix + twist: (number, member, twist)
                for number, group in enumerate(part.groups)
                for member, label in enumerate(group.labels)
                for twist in range(part.modulus * group.modulus)
            }
            for part in self.parts
        ]

    @property
    def halves(self) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """The low and the high half of the parts' slots, each with a value for every group.

        Those are all that it can hold, if there are no twists or orders.
        """
        slots = [
            (slot, [group.labels[0] * part.radix for group in reversed(part.groups)])
            for part in self.parts
            for slot in part.slots
        ]
        return dict(slots[: len(slots) // 2]), dict(slots[len(slots) // 2 :])

    @property
    def sound(self) -> bool:
        """Whether it is a bijection: each label lies in one group, the groups fill their part, and
        each digit's stride is the number of values of all the digits below it.
        """
        digits: list[tuple[int, int]] = []
        for part in self.parts:
            labels, free = [n for group in part.groups for n in group.labels], len(part.slots)
            digits.append((part.twist, part.modulus ** (free - (part.twist_sum >= 0))))
            for group in part.groups:
                if group.copies > free or group.places != comb(free, group.copies):
                    return False
                free -= group.copies
                digits.append((group.place, group.places))
                digits.append((group.order, factorial(len(group.labels))))
                digits.append((group.twist, group.modulus**group.copies))
            if free or len(set(labels)) < len(labels):
                return False
        below = 1
        for stride, values in sorted(digit for digit in digits if digit[1] > 1):
            if stride != below:
                return False
            below *= values
        return below == self.size

    def index(self, state: Board) -> int | None:
        """The number of `state`, or None if it differs in something that no move changes."""
        if any(state[slot] != value for slot, value in self.fixed):
            return None
        index = 0
        for part, kinds in zip(self.parts, self.kinds, strict=True):
            met, members, twists = [0] * len(part.groups), [0] * len(part.groups), []
            for slot in part.slots:
                if state[slot] not in kinds:
                    return None
                number, member, twist = kinds[state[slot]]
                labels, copies, modulus, _, place, order, turn = part.groups[number]
                if met[number] == copies or (order and members[number] >> member & 1):
                    return None
                if place:
                    index += comb(sum(met[number:]), met[number] + 1) * place
                if order:
                    overtaken = (members[number] >> member).bit_count()
                    index += overtaken * factorial(len(labels) - 1 - member) * order
                    members[number] |= 1 << member
                if turn:
                    index += twist * modulus ** met[number] * turn
                met[number] += 1
                twists.append(twist)
            if (
                part.twist_sum >= 0
                and (twists.pop() + sum(twists)) % part.modulus != part.twist_sum
            ):
                return None
            if part.twist:
                index += part.twist * sum(t * part.modulus**n for n, t in enumerate(twists))
        return index

    def state(self, index: int) -> Board:
        """The state with that number."""
        values = dict(self.fixed)
        for part in self.parts:
            free = list(part.slots)
            for group in part.groups:
                values.update(_placed(group, part.radix, free, index))
                free = [slot for slot in free if slot not in values]
            if part.modulus > 1:
                digit = index // part.twist if part.twist else 0
                twists = [digit // part.modulus**n % part.modulus for n in range(len(part.slots))]
                if part.twist_sum >= 0:
                    twists[-1] = (part.twist_sum - sum(twists[:-1])) % part.modulus
                for slot, twist in zip(part.slots, twists, strict=True):
                    values[slot] += twist
        return tuple(values[slot] for slot in range(len(values)))

    def describe(self) -> dict[str, Any]:
        """The layout as JSON, for a file's header."""
        parts = [
            part._asdict() | {"groups": [group._asdict() for group in part.groups]}
            for part in self.parts
        ]
        axes = {"bits": self.bits, "words": self.words}
        return {"type": "layout", "parts": parts, "fixed": self.fixed, "size": self.size, **axes}

    @classmethod
    def described(cls, data: dict[str, Any]) -> Self:
        """The layout that `describe` wrote."""

        def part(given: dict[str, Any]) -> Part:
            groups = (
                PieceGroup(**each | {"labels": tuple(each["labels"])}) for each in given["groups"]
            )
            return Part(**given)._replace(slots=tuple(given["slots"]), groups=tuple(groups))

        fixed = tuple((slot, value) for slot, value in data["fixed"])
        axes = Axis(*data["bits"]), Axis(*data["words"])
        return cls(tuple(map(part, data["parts"])), fixed, data["size"], *axes)


def _placed(group: PieceGroup, radix: int, free: list[int], index: int) -> dict[int, int]:
    """The slots among `free` that a group holds at `index`, with their values."""
    placement = index // group.place % group.places if group.place else 0
    slots: list[int] = []
    for position in reversed(range(len(free))):
        left = group.copies - len(slots)
        if left and comb(position, left) <= placement:
            placement -= comb(position, left)
            slots.insert(0, free[position])
    labels = dict.fromkeys(slots, group.labels[0])
    if group.order:
        order, unused = index // group.order % factorial(group.copies), slots.copy()
        for label in group.labels:
            position, order = divmod(order, factorial(len(unused) - 1))
            labels[unused.pop(position)] = label
    twists = index // group.twist if group.twist else 0
    return {
        slot: labels[slot] * radix + twists // group.modulus**n % group.modulus
        for n, slot in enumerate(slots)
    }
