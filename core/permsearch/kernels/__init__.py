"""Numba loops over plain arrays. Import them inside functions: Numba is slow to load."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from importlib import import_module

#: Called just before a kernel is compiled rather than read from the disk cache.
on_compile: ContextVar[Callable[[], None] | None] = ContextVar("on_compile", default=None)


def loaded() -> bool:
    """Whether the cost of loading Numba has been paid."""
    return "permsearch.kernels.options" in sys.modules


def warm_up() -> None:
    """Load or compile every search kernel now, so that no later timing includes it."""
    from permsearch.kernels.options import Typed

    for module in ("blocks", "deepening", "entries", "indices", "keys"):
        for value in vars(import_module(f"{__name__}.{module}")).values():
            if isinstance(value, Typed):
                value.load()
