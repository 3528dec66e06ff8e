"""Plain permutations. One acts on a row by `new[i] = old[permutation[i]]`."""

from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import factorial, prod
from operator import itemgetter, ne
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
#: A permutation, or a row of numbers no larger than the degree, as `Arrays.pack` makes it.
Packed = Any

# Product replacement: the elements in the pool, and the steps before the first one is used. The
# pool is of the customary size. Neither number bears on correctness.
_POOL, _MIXING = 10, 40


def parity(permutation: Sequence[int]) -> int:
    """1 if `permutation` is odd, else 0."""
    images, swaps = list(permutation), 0
    for place, image in enumerate(images):
        while image != place:
            images[image], image = image, images[image]
            swaps += 1
    return swaps & 1


def sorting_parity(row: Sequence[int]) -> int:
    """1 if sorting `row`, and keeping equal entries in order, is an odd permutation."""
    return parity(sorted(range(len(row)), key=row.__getitem__))


@lru_cache(maxsize=64)
def identity(degree: int) -> tuple[int, ...]:
    """The points in order. Permutations that share its integers take a fifth of the memory."""
    return tuple(range(degree))


@lru_cache(maxsize=64)
def zeros(degree: int) -> tuple[int, ...]:
    """One tuple for all that twist nothing."""
    return (0,) * degree


def support(permutation: Sequence[int]) -> list[int]:
    """The points that `permutation` moves."""
    points = identity(len(permutation))
    return list(compress(points, map(ne, permutation, points)))


def inverted(permutation: Sequence[int]) -> tuple[int, ...]:
    """The permutation that undoes `permutation`."""
    inverse = tuple(sorted(identity(len(permutation)), key=permutation.__getitem__))
    return permutation if inverse == permutation else inverse


def cycles(permutation: Sequence[int], points: Iterable[int]) -> Iterator[list[int]]:
    """The cycles through `points`, fixed points included."""
    seen: set[int] = set()
    for start in points:
        if start not in seen:
            cycle, point = [start], permutation[start]
            while point != start:
                cycle.append(point)
                point = permutation[point]
            seen.update(cycle)
            yield cycle


def gather(indices: Sequence[int], row: Sequence[T]) -> tuple[T, ...]:
    """`row[i]` for each of `indices`."""
    return itemgetter(*indices)(row) if len(indices) > 1 else tuple(row[i] for i in indices)


def multinomial(counts: Collection[int]) -> int:
    """How many distinct orders there are of items that occur so many times each."""
    return factorial(sum(counts)) // prod(map(factorial, counts))


def distinct_orders(items: Iterable[int]) -> Iterator[tuple[int, ...]]:
    """The distinct orders of `items`, in lexicographic order."""
    row = sorted(items)
    while True:
        yield tuple(row)
        # The next order raises the last entry that has a larger one after it, and sorts the rest.
        pivot = next((n for n in reversed(range(len(row) - 1)) if row[n] < row[n + 1]), None)
        if pivot is None:
            return
        row[pivot + 1 :] = row[:pivot:-1]
        larger = bisect(row, row[pivot], pivot + 1)
        row[pivot], row[larger] = row[larger], row[pivot]


class Arrays(NamedTuple):
    """The quickest arithmetic that needs no compiler, for one degree.

    Below 256 points a permutation is a `bytes.translate` table, and a product is one call into C.
    """

    pack: Callable[[Sequence[int]], Packed]
    gather: Callable[[Packed, Packed], Packed]
    invert: Callable[[Packed], Packed]
    identity: Packed

    @staticmethod
    def cost_of(degree: int) -> int:
        """What one product counts against a budget. See budgets.py."""
        return degree // 12 if degree > 255 else 1

    @classmethod
    def of(cls, degree: int) -> "Arrays":
        """The arithmetic for permutations of `range(degree)`."""
        if degree > 255:
            return cls(tuple, gather, inverted, tuple(range(degree)))
        still = bytes(range(256))
        return cls(
            lambda row: bytes(row) + still[degree:],
            bytes.translate,
            lambda table: bytes.maketrans(table, still),
            still,
        )


def random_elements(generators: Sequence[T], multiply: Callable[[T, T], T]) -> Iterator[T]:
    """Endless, repeatable, roughly uniform elements of a group, by product replacement.

    Only speed may depend on how uniform they are.
    """
    from random import Random  # every command imports this module

    random = Random(0)
    pool = [generators[number % len(generators)] for number in range(_POOL)]
    for generator in generators[_POOL:]:
        for number in random.sample(range(_POOL), 2):
            pool[number] = multiply(pool[number], generator)
    element, steps = pool[0], 0
    while True:
        one, other = random.sample(range(_POOL), 2)
        pool[one] = multiply(pool[one], pool[other])
        element, steps = multiply(element, pool[one]), steps + 1
        if steps > _MIXING:
            yield element
