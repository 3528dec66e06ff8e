"""Choosing between a strategy's two engines."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from permsearch import kernels
from permsearch.model.context import Context, OutOfEffort
from permsearch.model.errors import MemoryLimitError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.tables.engine import compilable, compiled

Search = Callable[[Any, Any, Context], Result]


def python_effort() -> int:
    """The states that Python generates in the time it takes to start on the compiled engine."""
    return 2_000 if kernels.loaded() else 150_000


def trial(search: Callable[[], Result | None], context: Context, effort: float) -> Result | None:
    """The result of `search`, or None if it runs out of memory or generates over `effort` states.

    The work of a search that gave up is left out of the counts.
    """
    outer, counts = context.effort, (context.expanded, context.generated)
    context.effort = min(outer, context.generated + effort)
    try:
        return search()
    except (OutOfEffort, MemoryLimitError):
        if context.generated >= outer:
            raise
        context.expanded, context.generated = counts
        return None
    finally:
        context.effort = outer


def on_either_engine(
    python: Search, twin: str, puzzle: Puzzle[Any], start: Any, context: Context
) -> Result:
    """Run a search, or its compiled `twin`, named as `module:function` so that it loads late.

    Left to choose, Python goes first, so that a small job never waits for a compiler.
    """
    data = compilable(puzzle, context)
    if data is None:
        return python(puzzle, start, context)
    if context.engine == "auto" and (
        result := trial(lambda: python(puzzle, start, context), context, python_effort())
    ):
        return result
    module, function = twin.split(":")
    with compiled(context):
        search: Search = getattr(import_module(f"permsearch.search.{module}"), function)
        return search(data, start, context)
