"""The clock by which searches are compared and budgeted. A user's time limit uses the real one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

#: The seconds that each kernel took to load or compile.
load_times: list[float] = []
_paused: ContextVar[float] = ContextVar("paused", default=0.0)


def clock() -> float:
    """Seconds that stand still while kernels are loaded, and while the calling search is paused."""
    return monotonic() - sum(load_times) - _paused.get()


@contextmanager
def paused() -> Iterator[None]:
    """Stop the calling search's clock, while another search has its turn."""
    began = clock()
    try:
        yield
    finally:
        _paused.set(_paused.get() + clock() - began)
