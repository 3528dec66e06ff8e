"""What a strategy's process is given."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from permsearch.comparing.entrants import Entrant
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query

Event = dict[str, Any]
JOB, EVENTS, LOG = "job", "events", "log"  # the files in a run's private folder


@frozen
class SolveJob:
    """One entrant's queries. The limits are sent apart, since a Dask worker may lower them."""

    puzzle: Puzzle[Any]
    entrant: Entrant
    queries: Sequence[Query]
    engine: str


@frozen
class DrawJob:
    """Random states to draw. That may build a table, which must stay out of the user's store."""

    puzzle: Puzzle[Any]
    count: int
    seed: int
    distances: Sequence[int | None]
    limits: Limits
