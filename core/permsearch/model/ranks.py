"""Ranks, one at a time and in batches, and the batch methods that every `Ranker` has."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from permsearch.model.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from permsearch.model.interfaces import Ranker

Array: TypeAlias = "NDArray[Any]"  # named without importing NumPy, which only batches need
WORD = 1 << 64  # how many ranks a machine word can hold, and so a batch


def shown(number: int) -> str:
    """A number for a message. Python refuses to print those of thousands of digits."""
    return str(number) if number.bit_length() < 400 else f"a number of {number.bit_length()} bits"


def checked_rank(index: Any, size: int) -> int:
    """`index` as an integer in `range(size)`."""
    try:
        number = operator.index(index)
    except TypeError:
        raise InputError(f"a rank is an integer, not {index!r}") from None
    if not 0 <= number < size:
        raise InputError(
            f"rank {shown(number)} is out of range: ranks run from 0 to {shown(size - 1)}"
        )
    return number


def require_64_bits(size: int) -> None:
    """Refuse a batch whose ranks would not fit 64 bits."""
    if size > WORD:
        raise InputError(
            f"batches need ranks that fit 64 bits, and these take {(size - 1).bit_length()}: "
            "use rank and unrank"
        )


def checked_ranks(indices: ArrayLike, size: int) -> Array:
    """`indices` as a fresh uint64 vector with values in `range(size)`."""
    import numpy as np

    require_64_bits(size)
    if not isinstance(indices, np.ndarray) and isinstance(indices, Iterable):
        # NumPy would turn a list with numbers on both sides of 2**63 into floats.
        return np.array([checked_rank(index, size) for index in indices], np.uint64)
    ranks = np.asarray(indices)
    if ranks.ndim != 1 or (ranks.size and ranks.dtype.kind not in "iu"):
        raise InputError(
            f"a batch of ranks is a vector of integers, not {ranks.dtype} of shape {ranks.shape}"
        )
    for extreme in (ranks.min(), ranks.max()) if ranks.size else ():
        checked_rank(extreme, size)
    return ranks.astype(np.uint64)


def signed(ranks: Array, size: int) -> Array:
    """Ranks as int64 where they fit, since NumPy mixes uint64 and int64 into floats."""
    return ranks.view("int64") if size <= WORD // 2 else ranks


def rank_each(ranker: Ranker[Any], states: Iterable[Any]) -> Array:
    """`rank` of each state. A row becomes a tuple of Python's own numbers, which cannot wrap."""
    import numpy as np

    require_64_bits(ranker.size)
    if not isinstance(states, Iterable) or getattr(states, "ndim", 1) == 0:
        raise InputError(f"a batch of states is an array or a list, not {states!r}")
    ranks = []
    for row, state in enumerate(states):
        try:
            ranks.append(checked_rank(ranker.rank(_plain(state)), ranker.size))
        except InputError as error:
            raise InputError(f"row {row}: {error}") from None
    return signed(np.array(ranks, np.uint64), ranker.size)


def _plain(state: Any) -> Any:
    if type(state).__module__ == "numpy":
        state = state.tolist()
    return tuple(map(_plain, state)) if type(state) in (list, tuple) else state


def unrank_each(ranker: Ranker[Any], indices: ArrayLike) -> Array:
    """`unrank` of each index: int64 rows if the states are tuples that fit, or else objects."""
    import numpy as np

    states = list(map(ranker.unrank, checked_ranks(indices, ranker.size).tolist()))
    samples = states or [ranker.unrank(0)]  # an empty batch has the width of any other
    if all(map(_is_row, samples)) and len(set(map(len, samples))) == 1:
        return np.array(samples, np.int64)[: len(states)]
    return np.fromiter(states, object, len(states))


def _is_row(state: Any) -> bool:
    return type(state) is tuple and all(type(n) is int and n.bit_length() < 64 for n in state)
