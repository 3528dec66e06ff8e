"""When a rule over arrays is compiled, and when it stays in Python. Needs no NumPy or Numba."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from permsearch import jit
from permsearch.model import machine
from permsearch.model.context import Context
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.search.astar import AStar
from permsearch.search.beam import Beam
from permsearch.search.bfs import Bfs
from permsearch.search.bidirectional import Bidirectional
from permsearch.search.dijkstra import Dijkstra
from permsearch.search.greedy import Greedy
from permsearch.search.idastar import IdaStar
from permsearch.search.iddfs import Iddfs
from permsearch.tables.levels import finish
from permsearch.tables.tree import Tree

if TYPE_CHECKING:
    from permsearch.arrays.puzzle import ArrayPuzzle
    from permsearch.arrays.rules import Slots
    from permsearch.tables.keys.keyset import KeySet

T = TypeVar("T")
#: The strategies that have a compiled engine for a rule over arrays.
COMPILED = (Bfs, Bidirectional, Dijkstra, AStar, IdaStar, Iddfs, Greedy, Beam)

# In Python, a state costs about as much as a node of `machine.PYTHON_NODE` for each child, and
# this share of one for each move that is tried.
_TRIED_MOVE = 0.25


def outgrown(puzzle: ArrayPuzzle) -> Callable[[Context], bool]:
    """Whether a search in Python has cost about as much as starting the compiled engine would."""
    most = machine.NODES_WHILE_KERNEL_STARTS if jit.loaded() else machine.NODES_WHILE_NUMBA_LOADS
    rules = puzzle.array_rules
    tried, weight = _TRIED_MOVE * len(rules.names), 2 * machine.node_weight(len(rules.values))
    return lambda stage: (
        (stage.generated + tried * stage.expanded) * weight >= most
        or stage.claimed > stage.memory // 4
    )


def _if_compilable(puzzle: ArrayPuzzle, context: Context, work: Callable[[], T]) -> T | None:
    """The outcome of compiled `work`. If Numba refuses a function, None and one line on why."""
    with jit.running(context):
        from permsearch.jit.user_code import NotCompilableError

        try:
            return work()
        except NotCompilableError as error:
            message = f"running in Python, since Numba cannot compile {error}"
    context.engine_used = "python"
    puzzle._derived.get(message, partial(context.notice, message))
    return None


def search(
    strategy: Strategy, puzzle: ArrayPuzzle, start: Slots, context: Context
) -> Result | None:
    """The compiled engine's answer, or None if it lacks the strategy or cannot be compiled."""

    def compiled() -> Result:
        from permsearch.arrays import searches

        return searches.search(strategy, puzzle, start, context)

    return _if_compilable(puzzle, context, compiled) if isinstance(strategy, COMPILED) else None


def levels(puzzle: ArrayPuzzle, context: Context) -> KeySet | None:
    """The compiled levels behind the goals, unless Python must or may as well count them."""
    if context.engine == "python":
        return None
    if context.engine == "auto":
        with context.stage(until=outgrown(puzzle), probe=True) as trial:
            finish(Tree.behind(puzzle, trial), context.limits.depth)
            return None

    def compiled() -> KeySet:
        from permsearch.arrays.compiled import CompiledRules

        return CompiledRules(puzzle.array_rules).key_set(puzzle.goals, context)

    return _if_compilable(puzzle, context, compiled)
