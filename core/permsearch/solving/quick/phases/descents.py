"""The IDA* kernel, as both phases run it: in short slices, for paths of any length."""

import threading
from typing import Self
from weakref import WeakKeyDictionary

from permsearch.heuristics.patterns.database_sets import database_sets
from permsearch.model.context import Context
from permsearch.model.heuristic import Heuristic
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.deepening import Descent
from permsearch.search.compiled.move_pruning import move_pruning

_SLICE_NODES = 15_000  # about a millisecond, which is how late a query may end
_SPARE_DEPTH = 8  # so that a stack serves several passes

#: Stacks that earlier queries gave back, by their tables and the solutions that they want.
_idle: WeakKeyDictionary[Heuristic, dict[int, list[Descent]]] = WeakKeyDictionary()
_lock = threading.Lock()


class Descents:
    """One thread's IDA* for one phase, with a stack that grows as needed.

    After a `with` block, the stack serves a later query.
    """

    def __init__(self, puzzle: PermutationPuzzle, context: Context, wanted: int = 1) -> None:
        """A slice ends early once it has the solutions `wanted`."""
        self._heuristic = database_sets(puzzle).heuristic(context)
        self._puzzle, self._context, self._wanted = puzzle, context, wanted
        self._idle = _idle.setdefault(self._heuristic, {}).setdefault(wanted, [])
        self._descent: Descent | None = None

    def __enter__(self) -> Self:
        with _lock:
            self._descent = self._idle.pop() if self._idle else None
        return self

    def __exit__(self, *_: object) -> None:
        if self._descent:
            self._descent.count_work(self._context)
            self._idle.append(self._descent)

    def for_length(self, length: int) -> Descent:
        """The kernel's driver, with a stack for paths of at least this `length`."""
        if self._descent is None or self._descent.longest < length:
            context = self._context
            self._descent = Descent(
                move_pruning(self._puzzle, context),
                self._heuristic.compiled_databases,
                length + _SPARE_DEPTH,
                context,
                copies=2 * context.threads,
                wanted=self._wanted,
            )
        return self._descent

    def advance(self, descent: Descent) -> None:
        """Search one slice further, and count its nodes."""
        descent.advance(_SLICE_NODES)
        with _lock:
            descent.count_work(self._context)
