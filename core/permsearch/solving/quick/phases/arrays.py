"""The arrays that the first phase shares with its kernel. Needs no Numba."""

from typing import NamedTuple

from permsearch.jit.arrays import Array, Bytes2, Ints1, Ints2, Longs1, Longs2, Shorts2

#: A key's lowest bits, which choose its bucket.
BUCKETS = 1 << 14
#: The columns of `Batch.rows`. From MOVES on come the cases of the path, and then its tail's.
VIEW, COST, PATH_LENGTH, TOTAL_LENGTH, MOVES = range(5)


class Positions(NamedTuple):
    """One start through some views, each with some tails of one length."""

    views: Ints1  # [position]: the number of its view
    tails: Ints2  # [position, move]
    states: Shorts2  # [position, slot], of the whole puzzle
    cosets: Shorts2  # [position, slot]: the same as states of the first phase

    def part(self, rows: Array) -> "Positions":
        """Those with these numbers."""
        return Positions._make(each.take(rows, axis=0) for each in self)


class Twins(NamedTuple):
    """The cases that can take each other's place as a tail's first, with the same first phases.

    The last row of both arrays is for the empty tail.
    """

    following: Ints1  # [case + 1]: the next of its twins, or -1
    values: Shorts2  # [case + 1, (slot, value)] -> the value in that twin's second phase


class Endings(NamedTuple):
    """The last few moves of all first phases, in a hash table by the coset that they solve."""

    slot_keys: Longs2  # [slot, value in the whole puzzle]: a coset's key is the XOR of these
    first: Ints1  # [bucket + 1]: its first ending
    keys: Longs1  # [ending]
    cases: Ints2  # [ending, move]
    may_follow: Bytes2  # [case, next case]


class Batch(NamedTuple):
    """First phases that wait for their second."""

    filled: Longs1  # one element: how many there are
    rows: Longs2  # [path, column]
    ends: Shorts2  # [path, slot]: where it leads, as a state of the second phase
    trail: Shorts2  # [move + 1, slot]: room for the states along one path
