"""A sum of terms as the kernels take it. Needs no Numba."""

from typing import Annotated, NamedTuple

import numpy as np

from permsearch.jit.arrays import Array, Ints1, record

#: One term of what a case adds to the sum, read from the state before it:
#: `entries[offset + state[high] * stride + state[low]]`. The stride of a single slot's term is 0.
TERM = record(offset=np.int32, stride=np.uint16, high=np.uint16, low=np.uint16)


class CompiledTerms(NamedTuple):
    """A sum of terms, as what each case adds to it. Case `c` has at least one term.

    The heuristic is `excess * multiplier / divisor`, rounded up, where `excess` is the sum less
    the most that it can be at a goal.
    """

    first: Ints1  # [case + 1]
    terms: Annotated[Array, TERM, 1]
    entries: Ints1
    multiplier: int
    divisor: int
