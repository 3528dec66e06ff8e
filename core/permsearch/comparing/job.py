"""What a strategy's process is given, and how that gets there."""

import io
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from types import FunctionType
from typing import Any

from attrs import frozen

from permsearch.comparing.entrants import Entrant
from permsearch.model.errors import InputError
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Query

Event = dict[str, Any]
JOB, EVENTS, LOG = "job", "events", "log"  # the files in a run's private folder

_packing = threading.Lock()  # cloudpickle's list of modules to copy is global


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


def pack(job: object) -> bytes:
    """`job` pickled, with the code of any script or notebook cell that another process lacks."""
    import cloudpickle

    seen = {"__main__"}  # which cloudpickle copies anyway
    file = io.BytesIO()

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, type | FunctionType) and value.__module__ not in seen:
                seen.add(value.__module__)
                module = sys.modules.get(value.__module__)
                if module and not _importable(value.__module__):
                    cloudpickle.register_pickle_by_value(module)
                    undo.callback(cloudpickle.unregister_pickle_by_value, module)
            return super().reducer_override(value)

    with _packing, ExitStack() as undo:
        seen.update(cloudpickle.list_registry_pickle_by_value())
        try:
            Pickler(file).dump(job)
        except Exception as error:  # pickling runs the objects' own code
            what = type(job.entrant.strategy if isinstance(job, SolveJob) else job).__name__
            raise InputError(f"{what} cannot be sent to another process: {error}") from error
    return file.getvalue()


def _importable(name: str) -> bool:
    """False for a module that was loaded from a path, and that no import would find."""
    top = name.partition(".")[0]
    return any(finder.find_spec(top, None) for finder in sys.meta_path)
