"""The states that a comparison runs on."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from permsearch import api
from permsearch.model.context import Progress
from permsearch.model.errors import InputError, PermsearchError
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query

DEFAULT_COUNT = 10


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
        own = puzzle if query.goal is None else puzzle.variant(goals=[query.goal])
        start = own.state(query.start)
        text = own.format(start)
    except InputError as error:
        return Instance(str(query.start), query, puzzle, fault=str(error))
    if query.goal is None:
        return Instance(text, Query(query.start if isinstance(start, str) else start), own, start)
    goal = query.goal if isinstance(query.goal, str) else own.format(next(iter(own.goals)))
    return Instance(f"{text} -> {goal}", query, own, start)


def drawn(
    puzzle: Puzzle[Any],
    count: int,
    seed: int,
    distances: Sequence[int | None],
    limits: Limits,
    progress: Callable[[Progress], None] | None,
) -> Iterator[Any]:
    """`count` random states for each of `distances`, where None is any distance."""
    if count < 1:
        raise InputError(f"the number of random states must be at least 1, not {count}")
    for distance in distances:
        states = api.random_states(
            puzzle, count, seed=seed, distance=distance, limits=limits, progress=progress
        )
        # A state that is itself text would be parsed, so it must be the text that parses to it.
        yield from (puzzle.format(state) if isinstance(state, str) else state for state in states)


def default(
    puzzle: Puzzle[Any], seed: int, limits: Limits, progress: Callable[[Progress], None] | None
) -> list[Any]:
    """The puzzle's examples, then random states where they can be drawn."""
    examples = [each for each in puzzle.examples if not instance(puzzle, each).fault]
    try:
        return [*examples, *drawn(puzzle, DEFAULT_COUNT, seed, [None], limits, progress)]
    except PermsearchError as error:
        if not examples:
            raise type(error)(
                f"give some states to compare on: {puzzle.name} has no examples, and drawing "
                f"random states failed: {error}"
            ) from None
        if progress:
            progress(Progress(f"using only the examples; no random states: {error}", notice=True))
        return examples
