"""Telling the time that Numba spends compiling from the time that kernels run."""

from collections.abc import Callable
from typing import Any

from numba.core import event


def watch_compiler(start: Callable[[], None], end: Callable[[], None]) -> None:
    """Call `start` and `end` around all compiling and loading of kernels. The calls nest."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            start()

        def on_end(self, _: Any) -> None:
            end()

    event.register("numba:compiler_lock", Listener())
