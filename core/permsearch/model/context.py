"""What travels with one search: its limits, its counters and a way to report progress."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from permsearch.model.errors import InputError, LimitError, MemoryLimitError
from permsearch.model.limits import Limits, available_cores, available_memory, format_size

if TYPE_CHECKING:
    from permsearch.model.result import Result

ENGINES = ("auto", "python", "compiled")
_REPORT_EVERY = 0.1  # seconds
_CHECK_EVERY = 64  # expansions


@frozen
class Progress:
    """A report on long work: `done` states or nodes so far, of `total` where that is known.

    A `notice` is said once and deserves a line of its own.
    """

    message: str
    depth: int | None = None
    done: int = 0
    total: int | None = None
    seconds: float = 0.0
    notice: bool = False


class OutOfEffort(Exception):
    """A trial search has generated as many states as it was allowed."""


class Context:
    """The running account of one search. Its methods raise `LimitError` at a limit."""

    def __init__(
        self,
        limits: Limits | None = None,
        engine: str = "auto",
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise InputError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
        self.limits = limits or Limits()
        self.engine = engine  # the one asked for
        self.engine_used = "python"
        self.strategy = ""  # the name that results carry
        self.progress = progress
        self.expanded = 0
        self.generated = 0
        self.lower_bound = 0
        self.effort: float = math.inf  # the value of `generated` at which a trial gives up
        self._started = self._reported = monotonic()

    @property
    def seconds(self) -> float:
        """The time since the search began."""
        return monotonic() - self._started

    @property
    def memory(self) -> int:
        """The budget for the search's own data, in bytes."""
        return self.limits.memory or available_memory() // 2

    @property
    def threads(self) -> int:
        """How many threads the search may run."""
        return self.limits.threads or available_cores()

    def expand(self, children: int, memory: int = 0) -> None:
        """Count one expanded state and its children, while holding about `memory` bytes."""
        self.expanded += 1
        self.generated += children
        if self.expanded % _CHECK_EVERY == 0:
            self.require(memory, "the search")
            self.check()

    def reach(self, depth: int) -> None:
        """Record that no solution is shorter than `depth`."""
        self.lower_bound = max(self.lower_bound, depth)
        if self.limits.depth is not None and depth > self.limits.depth:
            raise LimitError(f"no solution within the depth limit of {self.limits.depth}")

    @contextmanager
    def beyond_depth(self) -> Iterator[None]:
        """Lift the depth limit, for building a table that serves later queries too."""
        limits, self.limits = self.limits, evolve(self.limits, depth=None)
        try:
            yield
        finally:
            self.limits = limits

    def require(self, size: int, what: str, advice: str = "") -> None:
        """Refuse `what` if its `size` in bytes is over the memory budget."""
        if size > self.memory:
            raise MemoryLimitError(
                f"{what} needs {format_size(size)}, over the memory limit of "
                f"{format_size(self.memory)}{advice}"
            )

    def check(self) -> None:
        """Report a search's progress, and stop if it is out of time."""
        self.report("searching", self.lower_bound, self.generated)
        if self.generated >= self.effort:
            raise OutOfEffort

    def report(self, task: str, depth: int | None, done: int, total: int | None = None) -> None:
        """Report the progress of any `task`, and stop if it is out of time."""
        now = monotonic()
        if self.limits.time is not None and self.seconds > self.limits.time:
            raise LimitError(f"stopped at the time limit of {self.limits.time:g} s")
        if self.progress and now - self._reported >= _REPORT_EVERY:
            self._reported = now
            self.progress(Progress(task, depth, done, total, now - self._started))

    def notice(self, message: str) -> None:
        """Tell the user something once."""
        if self.progress:
            self.progress(Progress(message, seconds=self.seconds, notice=True))

    def solved(self, moves: Iterable[str], optimal: bool = True) -> Result:
        """The result for a solution given as move names."""
        names = tuple(moves)
        return self._result(
            "solved", len(names) if optimal else self.lower_bound, "", names, optimal
        )

    def unsolvable(
        self, reason: str = "the search ran out of states without reaching a goal"
    ) -> Result:
        """The result for a proof that there is no solution."""
        return self._result("unsolvable", None, reason)

    def stopped(self, reason: str) -> Result:
        """The result for a search that gave up."""
        return self._result("limit", self.lower_bound, reason)

    def _result(
        self,
        status: str,
        lower_bound: int | None,
        reason: str,
        moves: tuple[str, ...] = (),
        optimal: bool = False,
    ) -> Result:
        from permsearch.model.result import Result  # late: a table look-up never needs one

        return Result(
            status=status,
            moves=moves,
            optimal=optimal,
            lower_bound=lower_bound,
            reason=reason,
            strategy=self.strategy,
            engine=self.engine_used,
            expanded=self.expanded,
            generated=self.generated,
            seconds=self.seconds,
        )
