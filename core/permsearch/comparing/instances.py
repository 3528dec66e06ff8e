"""The states that a comparison runs on."""

from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple, SupportsIndex

from permsearch.comparing import isolation
from permsearch.comparing.job import Draw
from permsearch.model.context import Progress
from permsearch.model.errors import InputError, PermsearchError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query
from permsearch.model.text import is_text_list
from permsearch.permutation.as_data import as_data
from permsearch.solving.normalise import normalise


class Instance(NamedTuple):
    """A `query` as the strategies get it, with the `puzzle` and `start` to replay it on."""

    text: str
    query: Query
    puzzle: Puzzle[Any]
    start: Any = None
    fault: str = ""  # why it is no state of the puzzle


def instance(puzzle: Puzzle[Any], given: Any) -> Instance:
    """A state, text or query. One that is bad, or is a reader's `InputError`, has a fault."""
    query = given if isinstance(given, Query) else Query(given)
    if isinstance(given, InputError):
        return Instance("", query, puzzle, fault=str(given))
    try:
        normalised = normalise(puzzle, query.start, query.goal, query.wrong)
        own = (
            normalised.original
            if normalised.goal is None
            else normalised.original.variant(goals=[normalised.goal])
        )
        text = own.format(normalised.start)
    except InputError as error:
        return Instance(str(query.start), query, puzzle, fault=str(error))
    if query.goal is not None:
        text = f"{text} -> {_written(puzzle, query.goal)}"
    return Instance(text, query, own, normalised.start)


def _written(puzzle: Puzzle[Any], goal: Any) -> str:
    if isinstance(goal, str):
        return goal
    return " ".join(goal) if as_data(puzzle) and is_text_list(goal) else puzzle.format(goal)


def drawn(job: Draw, progress: Callable[[Progress], None] | None) -> list[str]:
    """Random states, as text."""
    if not isinstance(job.count, SupportsIndex) or job.count < 1:
        raise InputError(f"the number of random states must be at least 1, not {job.count!r}")
    started = monotonic()

    def tick() -> None:
        if progress:
            progress(Progress("drawing random states", seconds=monotonic() - started))

    return isolation.draw(job, tick)


def default(job: Draw, progress: Callable[[Progress], None] | None) -> list[str]:
    """The puzzle's examples, then random states where they can be drawn."""
    puzzle = job.puzzle
    examples = [each for each in puzzle.examples if not instance(puzzle, each).fault]
    try:
        return [*examples, *drawn(job, progress)]
    except PermsearchError as error:
        if not examples:
            raise type(error)(
                f"give some states to compare on: {puzzle.name} has no examples, and drawing "
                f"random states failed: {error}"
            ) from None
        if progress:
            progress(Progress(f"using only the examples; no random states: {error}", notice=True))
        return examples
