"""Which ranks to try, how to compare their states, and how to find the smallest failing rank."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import accumulate, chain, count, islice, takewhile
from math import comb, gcd, isqrt
from operator import mul
from random import Random
from typing import Any

import numpy as np

from permsearch.model.clock import clock
from permsearch.testing.trial import Broken, Trial, shown

#: Raises `Broken` if something is wrong at this rank.
Test = Callable[[int], None]

_ENDS = 100  # ranks tried at each end, where off-by-one faults lie
#: Integers wrap at these widths, and floats lose their last digit.
_WORD_BITS = (7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128)
_LARGEST_BASE = 36  # digits and letters
_LARGEST_SET = 70  # C(67, 33) is the last central binomial that fits 64 bits
_FLOAT_FAULTS = range(2**53, 2**63 - 1)  # a first failure here is too early for an overflow
_SHORT_SCAN = 2_000  # lowest ranks, all tried first when shrinking: most faults show early


def _plain(state: Any) -> Any:
    state = state.tolist() if hasattr(state, "tolist") else state
    return tuple(map(_plain, state)) if isinstance(state, list | tuple) else state


def same(state: Any, other: Any) -> bool:
    """Whether two states are equal, if lists, tuples and arrays count as one kind."""
    with suppress(ValueError):  # arrays are compared entry by entry
        if (state == other) is True:
            return True
    return bool(_plain(state) == _plain(other))


def like(sample: Any, state: Any) -> Any:
    """A caller's `state` in the container that the ranker uses, as in its `sample`."""
    containers = (tuple, list, set, frozenset, np.ndarray)
    if type(state) is type(sample) or not {type(state), type(sample)} <= set(containers):
        return state
    items = sorted(state) if isinstance(state, set | frozenset) else _plain(state)
    if isinstance(sample, set | frozenset) and len(set(items)) < len(items):
        return state  # a set would hide that it repeats an item
    return np.array(items) if isinstance(sample, np.ndarray) else type(sample)(items)


def rank_of(trial: Trial, state: Any) -> Any:
    """The rank of `state`, which must be the same state afterwards."""
    if type(state) in (tuple, str, int, frozenset):
        try:
            hash(state)  # so nothing in it can change, and a copy would be most of the work
        except TypeError:
            pass
        else:
            return trial.ranker.rank(state)
    copy = deepcopy(state)
    if not same(copy, state):  # it has no equality to go by
        return trial.ranker.rank(state)
    index = trial.ranker.rank(copy)
    if not same(copy, state):
        raise Broken(
            f"rank changed its argument from {trial.show(state)} to {trial.show(copy)}: "
            "let it work on a copy"
        )
    return index


def _named(index: int) -> str:
    """A rank in a message."""
    return f"rank {shown(index)}"


def _boundaries(size: int) -> Iterator[int]:
    """Ranks at which a digit of some number system rolls over, the likeliest first."""

    def below(numbers: Iterator[int]) -> Iterator[int]:
        return takewhile(lambda number: number <= size, numbers)

    yield from below(1 << bits for bits in _WORD_BITS)
    yield from below(accumulate(count(1), mul))
    for base in range(2, _LARGEST_BASE + 1):
        yield from below(map(base.__pow__, count(1)))
    for n in range(2, _LARGEST_SET):  # where the first digit changes, whatever its radix
        yield from range(0, size, size // n) if size and size % n == 0 else ()
    for n in range(_LARGEST_SET):
        yield from below(comb(n, k) for k in range(1, n // 2 + 1))


def edge_cases(size: int) -> Iterator[int]:
    """Where rankers break: at both ends, and beside each boundary, counted from either end."""
    ends = (index for gap in range(min(size, _ENDS)) for index in (gap, size - 1 - gap))
    beside = (
        index + offset
        for boundary in _boundaries(size)
        for index in (boundary, size - boundary)
        for offset in (0, -1, 1)
    )
    return (index for index in chain(ends, beside) if 0 <= index < size)


def _scattered(size: int, random: Random) -> Iterator[int]:
    """Every rank once, in an order of which any beginning is spread evenly over all of them.

    The stride is near the golden section of `size`, and shares no factor with it.
    """
    golden = (isqrt(5 * size * size) - size) // 2
    stride = next(n for n in count(golden + random.randrange(isqrt(size))) if gcd(n, size) == 1)
    index = random.randrange(size)
    for _ in range(size):
        yield index
        index = (index + stride) % size


def on_ranks(
    trial: Trial, size: int, test: Test, after_edge_cases: Callable[[], None] = lambda: None
) -> None:
    """Try the edge cases, then every other rank for as long as the law's time lasts."""
    most = min(size, trial.options.get("max_states", size))
    tried: set[int] = set()
    edges = edge_cases(size)

    def untried(deadline: float) -> Iterator[int]:
        for index in edges:
            if index not in tried:
                tried.add(index)
                yield index
            if clock() > deadline or len(tried) > most // 2:
                break

    def in_order() -> Iterator[int]:
        yield from untried(trial.halfway())
        after_edge_cases()
        yield from untried(trial.deadline)  # a slow ranker has some left
        yield from (index for index in _scattered(size, Random(trial.seed)) if index not in tried)

    done = 0
    for index in in_order():
        if done == most or (done and clock() > trial.deadline):
            break
        try:
            trial.attempt(test, index, _named)
        except Broken as failure:
            raise _smallest(trial, test, index, failure) from None
        done += 1
    if done == size:
        trial.remarks.append("every rank")
    else:
        why = f"max_states, {most:,}" if done == most else f"the time limit of {trial.seconds:g} s"
        trial.remarks.append(f"{done:,} of {_counted(size)} ranks; stopped at {why}")


def on_edge_cases(trial: Trial, size: int, test: Test) -> None:
    """Try a slow test on a few ranks: both ends, some boundaries and some random ones.

    They do not count among the law's cases.
    """
    deadline, spread = trial.halfway(), _scattered(size, Random(trial.seed))
    boundaries = islice(edge_cases(size), 2 * _ENDS, None)
    mixed = chain.from_iterable(zip(boundaries, spread, strict=False))
    for index in islice(chain([0, size - 1], mixed, spread), 2 + 2 * trial.examples):
        if clock() > deadline:
            break
        try:
            test(index)
        except Broken as failure:
            raise _smallest(trial, test, index, failure) from None


def _counted(size: int) -> str:
    return f"{size:,}" if size.bit_length() <= 128 else f"over 2**{(size - 1).bit_length() - 1}"


def _smallest(trial: Trial, test: Test, index: int, failure: Broken) -> Broken:
    """Shrink a failure to the smallest failing rank that `trial.seconds` more can find."""
    started, attempts = clock(), 0

    def improves(other: int) -> bool:
        nonlocal index, failure, attempts
        if not 0 <= other < index or clock() > started + trial.seconds:
            return False
        attempts += 1
        try:
            trial.attempt(test, other, _named)
        except Broken as smaller:
            index, failure = other, smaller
        return index == other

    any(map(improves, range(_SHORT_SCAN)))
    for boundary in takewhile(lambda _: clock() < started + trial.seconds, _boundaries(index)):
        for other in (boundary - 1, boundary, boundary + 1, index % max(boundary, 1)):
            improves(other)
    for bit in reversed(range(index.bit_length())):
        improves(index - (1 << bit))
    # Only a scan proves that none is smaller, so make one if it can end in time.
    proven, elapsed = index <= _SHORT_SCAN, clock() - started
    if not proven and index <= attempts * trial.seconds / max(elapsed, 1e-9):
        any(map(improves, range(_SHORT_SCAN, index)))
        proven = True
    if proven and clock() <= started + trial.seconds:
        return Broken(f"{failure}; no smaller rank fails") if index else failure
    floats = ", and past 2**53, where floats lose digits: look for a / that should be //"
    return Broken(f"{failure}; the smallest failing rank found{floats * (index in _FLOAT_FAULTS)}")


def error_note(found: object, wanted: int) -> str:
    """What the difference between two ranks suggests, if it is a power of two or a multiple."""
    error = found - wanted if isinstance(found, int) and wanted not in _FLOAT_FAULTS else 0
    bits = (error & -error).bit_length() - 1
    if abs(error) == 1 << max(bits, 1):
        cause = "an overflow or a lost bit"
        return (
            f": the error is {'-' * (error < 0)}2**{bits}, a power of two, which suggests {cause}"
        )
    if bits >= 16:
        return f": the error is a multiple of 2**{bits}, which suggests an overflow"
    return ""
