"""How long work on a group may take: budgets in products, and the limits of the running query.

A budget counts products of permutations, so that what is proven does not depend on the machine.
`Puzzle.count`, `solvability` and `random_state` take no context. A caller that has one says
`with heeding(context)`, and the stabiliser chains that are built meanwhile stop at its limits.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from threading import RLock

from permsearch.model.context import Context
from permsearch.model.machine import GROUP_PRODUCTS_A_SECOND

MOMENT = GROUP_PRODUCTS_A_SECOND // 20  # goes unnoticed; limits are checked this often
VERDICT = GROUP_PRODUCTS_A_SECOND // 2  # a search may wait so long to learn that it is hopeless
QUICK = GROUP_PRODUCTS_A_SECOND * 2  # for a count that nobody asked for
LONGEST = GROUP_PRODUCTS_A_SECOND * 30  # for a count that somebody did
_UNCOUNTED_BYTES = 16 << 20  # the most that a verdict's chain takes, and less than Python itself

_running: ContextVar[Context | None] = ContextVar("running", default=None)


@contextmanager
def heeding(context: Context) -> Iterator[None]:
    """Within the block, work on groups reports to `context`, and may raise its `LimitError`."""
    token = _running.set(context)
    try:
        yield
    finally:
        _running.reset(token)


def heed_limits(products: int, size: int) -> None:
    """Report a chain's progress, and stop if time is up or its `size` in bytes is too much."""
    if context := _running.get():
        if size > _UNCOUNTED_BYTES:
            context.require(size, "the group's stabiliser chain")
        context.report("finding the group's order", None, products)


def holding(lock: RLock) -> AbstractContextManager[object]:
    """Holds `lock`. The wait for it heeds the limits."""
    context = _running.get()
    return context.holding(lock) if context else lock
