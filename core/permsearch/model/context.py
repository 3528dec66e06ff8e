"""What travels with one search: its limits, its counters and a way to report progress."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from permsearch.model.clock import clock
from permsearch.model.derived import Kept, make_room
from permsearch.model.errors import DepthLimitError, InputError, LimitError, MemoryLimitError
from permsearch.model.heuristic import ChosenHeuristic, Heuristic, from_function
from permsearch.model.limits import Limits, available_cores, available_memory, format_size
from permsearch.model.result import Result

if TYPE_CHECKING:
    from threading import Lock, RLock

    from permsearch.model.puzzle import Puzzle
    from permsearch.tracing.tracer import Tracer

ENGINES = ("auto", "python", "compiled")
_REPORT_EVERY = 0.1  # seconds
# One expansion may take a microsecond or a second, so limits are checked after whichever of these
# comes first. A check costs as much as ten quick expansions, so a large search spaces them further.
_CHECK_EXPANSIONS, _CHECK_BYTES, _CHECK_SECONDS = 64, 1 << 16, 0.01
_CHECK_SHARE = 16  # or after a sixteenth more expansions, or a sixteenth of the spare memory
_ROUNDING = 1e-13  # of a sum of a thousand floats, at most, as a share of it

HeuristicSource = Callable[["Puzzle[Any]", "Context"], Heuristic]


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


def own_heuristic(puzzle: Puzzle[Any], _: Context) -> Heuristic:
    """The puzzle's `heuristic` method."""
    return from_function("own", puzzle.heuristic, puzzle)


class _BudgetSpent(Exception):
    """Unwinds a search to the end of the stage that is its argument."""


class Context:
    """The limits, counters and progress of one search. Its methods raise `LimitError` at a limit.

    A sub-search runs in a `stage`, with counters and a budget of its own under the same limits.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        engine: str = "auto",
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise InputError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function that takes a Progress, not {progress!r}")
        self.limits = limits or Limits()
        self._most_nodes = sys.maxsize if self.limits.nodes is None else self.limits.nodes
        #: The depth limit for a sum of floats, which rounding must not put over it.
        self.cost_limit = self.depth_limit * (1 + _ROUNDING)
        self.engine = engine  # the one asked for
        self.engine_used = "python"
        self.strategy = ""  # the name that results carry
        self.heuristic_used: str | None = None
        self._pieces: tuple[str, ...] = ()  # of that heuristic
        #: False once the search has been given a heuristic that may overestimate.
        self.may_prove = True
        #: True once no faster engine or stronger heuristic is to come, so that a forecast can hold.
        self.settled = False
        self.progress = progress
        #: Whom a search that is being traced tells about its frontier. A child has none.
        self.tracer: Tracer | None = None
        self.expanded = 0
        self.generated = 0
        self.lower_bound = 0  # a whole number, unless the costs are fractions
        #: The bytes that it, or a child, last said that it needs.
        self.claimed = 0
        #: The large derived values that this query uses, shared with its children.
        self.in_use: set[Kept[Any]] = set()
        self._parent: Context | None = None
        self._heuristic: HeuristicSource = own_heuristic
        self._watcher: Callable[[Context], None] | None = None
        self._memory_left: Callable[[], int] | None = None
        self._started = self._reported = monotonic()
        # The next check is due after so many expansions, at so many bytes, or at this time.
        self._due_expanded, self._due_bytes = _CHECK_EXPANSIONS, _CHECK_BYTES
        self._due_time = self._started + _CHECK_SECONDS

    def child(
        self,
        *,
        strategy: str = "",
        engine: str = "",
        limits: Limits | None = None,
        heuristic: HeuristicSource | None = None,
        watcher: Callable[[Context], None] | None = None,
        memory: Callable[[], int] | None = None,
    ) -> Context:
        """A context for a sub-search. What is not given is inherited, but for the counters.

        `watcher` is called with the child at each of its reports, and may raise to stop it.
        `memory` gives its budget, where that changes as it runs. `limits` starts a search with no
        lower bound, for another state or none.
        """
        child = Context(limits or self.limits, engine or self.engine, self.progress)
        child.strategy = strategy or self.strategy
        child.lower_bound = 0 if limits else self.lower_bound
        child.in_use, child._parent = self.in_use, self
        child._heuristic, child._watcher = heuristic or self._heuristic, watcher
        child._memory_left = memory
        return child

    @contextmanager
    def stage(
        self,
        *,
        nodes: float = math.inf,
        seconds: float = math.inf,
        until: Callable[[Context], bool] | None = None,
        heuristic: Heuristic | None = None,
        limits: Limits | None = None,
        probe: bool = False,
    ) -> Iterator[Context]:
        """A sub-search with a budget. Once that is spent, the program goes on after the block.

            with context.stage(nodes=10_000) as stage:
                return cheap.search(puzzle, start, stage)
            return thorough.search(puzzle, start, context)

        The budget is spent at the first report at which the stage has generated over `nodes`, has
        run over `seconds`, or satisfies `until`. Its counts are added to this context's as it goes.
        Its lower bound and the names of its strategy, engine and heuristic become this context's
        too, unless it is a `probe`: a search of another state, or one that is only a try.
        """
        deadline, expanded, generated = clock() + seconds, 0, 0

        def hand_up() -> None:
            nonlocal expanded, generated
            self.expanded += stage.expanded - expanded
            self.generated += stage.generated - generated
            expanded, generated = stage.expanded, stage.generated
            if not probe:
                self._follow(stage)

        def watch(_: Context) -> None:
            hand_up()
            if generated > nodes or clock() > deadline or (until and until(stage)):
                raise _BudgetSpent(stage)

        source = (lambda *_: heuristic) if heuristic else None
        stage = self.child(limits=limits, heuristic=source, watcher=watch)
        try:
            yield stage
        except _BudgetSpent as spent:
            if spent.args[0] is not stage:
                raise
        finally:
            hand_up()

    def adopt(self, child: Context) -> None:
        """Take a child's work as this search's own, in place of any other."""
        self.expanded, self.generated = child.expanded, child.generated
        self._follow(child)

    def _follow(self, child: Context) -> None:
        self.strategy, self.engine_used = child.strategy, child.engine_used
        self.heuristic_used, self._pieces = child.heuristic_used, child._pieces
        self.lower_bound = max(self.lower_bound, child.lower_bound)

    @contextmanager
    def building(self) -> Iterator[Context]:
        """A child with no limit on depth or nodes, to build a table for later queries too."""
        *_, outermost = self._lineage()
        with outermost._timing_a_build():
            yield self.child(limits=evolve(self.limits, depth=None, nodes=None))

    def _timing_a_build(self) -> AbstractContextManager[None]:
        """Lets the outermost context time builds apart from searches."""
        return nullcontext()

    @contextmanager
    def holding(self, lock: Lock | RLock) -> Iterator[None]:
        """Hold a lock that is shared with other threads. The wait for it heeds the limits."""
        while not lock.acquire(timeout=_CHECK_SECONDS):
            self.report("waiting for another thread's tables", None, 0)
        try:
            yield
        finally:
            lock.release()

    @property
    def seconds(self) -> float:
        """The time since the query began."""
        return self._parent.seconds if self._parent else monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        """Until the time limit, which may be never."""
        return math.inf if self.limits.time is None else self.limits.time - self.seconds

    @property
    def memory(self) -> int:
        """The budget for the search's own data, in bytes."""
        if self._memory_left:
            return self._memory_left()
        if self._parent:
            return self._parent.memory
        return self.limits.memory or available_memory() // 2

    @property
    def spare_memory(self) -> int:
        """The budget, less the tables that the query is using."""
        return self.memory - sum(place.size for place in self.in_use)

    @property
    def depth_limit(self) -> float:
        """The most that a solution may cost, which may be infinite."""
        return math.inf if self.limits.depth is None else self.limits.depth

    @property
    def threads(self) -> int:
        """How many threads the search may run."""
        return self.limits.threads or available_cores()

    def heuristic(self, puzzle: Puzzle[Any]) -> Heuristic:
        """The heuristic that this search is to use for `puzzle`: a function of the state.

        If it is not `admissible`, the search proves no bound, and no solution shortest.
        """
        heuristic = self._heuristic(puzzle, self)
        self.heuristic_used, self._pieces = heuristic.name, heuristic.pieces
        self.may_prove = self.may_prove and heuristic.admissible
        return heuristic

    @property
    def chosen_heuristic(self) -> ChosenHeuristic | None:
        """The heuristic that the user asked for, or None if the choice is the planner's."""
        return self._heuristic if isinstance(self._heuristic, ChosenHeuristic) else None

    def expand(
        self, children: int, memory: int = 0, report: Callable[[], None] | None = None
    ) -> None:
        """Count one expanded state and its children, while holding about `memory` bytes.

        Now and then it calls `check`, or the `report` of a task that is no search for a solution.
        """
        self.expanded += 1
        self.generated += children
        if (
            self.expanded >= self._due_expanded
            or self.generated > self._most_nodes
            or memory > self._due_bytes
            or monotonic() > self._due_time
        ):
            self.require(memory, "the search")
            if self.expanded >= self._due_expanded:  # so these fall alike on every machine
                self._due_expanded = self.expanded + max(
                    _CHECK_EXPANSIONS, self.expanded // _CHECK_SHARE
                )
            room = min(memory, self.spare_memory - memory)
            self._due_bytes = memory + max(_CHECK_BYTES, room // _CHECK_SHARE)
            (report or self.check)()

    def reach(self, depth: Any) -> None:
        """Record that no solution costs less than `depth`."""
        if self.may_prove and depth > self.lower_bound:
            self.lower_bound = depth
        if depth > self.cost_limit:
            limit = f"within the depth limit of {self.limits.depth}"
            if self.may_prove:
                raise DepthLimitError(f"no solution {limit}")
            raise LimitError(f"found no solution {limit}, by a heuristic that may overestimate")

    def require(self, size: int, what: str, advice: str = "") -> None:
        """Make room for `what`, or refuse it if its `size` in bytes is over the memory budget."""
        room = self.spare_memory - size
        if size and room < 0:
            raise MemoryLimitError(
                f"{what} needs {format_size(self.memory - room)}, over the memory limit of "
                f"{format_size(self.memory)}{advice}"
            )
        make_room(room, self.in_use)
        for context in self._lineage():
            context.claimed = size

    def require_nodes(self, generated: int) -> None:
        """Stop a search that has `generated` more nodes than its limit."""
        if generated > self._most_nodes:
            raise LimitError(f"stopped at the limit of {self._most_nodes:,} nodes")

    def check(self) -> None:
        """Report a search's progress, and stop if it is out of time."""
        self.report("searching", self.lower_bound, self.generated)

    def report(self, task: str, depth: int | None, done: int, total: int | None = None) -> None:
        """Report the progress of any `task`, and stop if it is out of time or nodes.

        A task with a `depth` is a search, and what it has `done` counts as nodes.
        """
        now = monotonic()
        self._due_time = now + _CHECK_SECONDS
        for context in self._lineage():  # a child cannot lift a time limit
            if context.limits.time is not None and context.seconds > context.limits.time:
                raise LimitError(f"stopped at the time limit of {context.limits.time:g} s")
        for context in self._lineage():
            if context._watcher:
                context._watcher(context)
        if self.limits.nodes is not None:  # after the watchers, by which stages hand up counts
            counts = [each.generated for each in self._lineage()]
            self.require_nodes(max(*counts, 0 if depth is None else done))
        if self.progress and now - context._reported >= _REPORT_EVERY:
            context._reported = now
            self.progress(Progress(task, depth, done, total, now - context._started))

    def _lineage(self) -> Iterator[Context]:
        """This context, its parent, and so on up to the query's."""
        context: Context | None = self
        while context:
            yield context
            context = context._parent

    def notice(self, message: str) -> None:
        """Tell the user something once."""
        if self.progress:
            self.progress(Progress(message, seconds=self.seconds, notice=True))

    def solved(self, moves: Iterable[str], optimal: bool = True) -> Result:
        """The result for a solution given as move names."""
        names = tuple(moves)
        optimal = (optimal and self.may_prove) or not names
        bound = len(names) if optimal else self.lower_bound
        return self._result(status="solved", moves=names, optimal=optimal, lower_bound=bound)

    def unsolvable(
        self, reason: str = "the search ran out of states without reaching a goal"
    ) -> Result:
        """The result for a proof that there is no solution."""
        return self._result(status="unsolvable", reason=reason)

    def stopped(self, reason: str) -> Result:
        """The result for a search that gave up."""
        return self._result(status="limit", lower_bound=self.lower_bound, reason=reason)

    def _result(self, **outcome: Any) -> Result:
        return Result(
            **outcome,
            strategy=self.strategy,
            engine=self.engine_used,
            heuristic=self.heuristic_used,
            pieces=self._pieces,
            expanded=self.expanded,
            generated=self.generated,
            seconds=self.seconds,
        )
