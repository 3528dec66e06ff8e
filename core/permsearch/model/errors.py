"""Everything that permsearch raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class PermsearchError(Exception):
    """The base of all our errors. Its message is written for the user."""


class InputError(PermsearchError, ValueError):
    """A state, move, definition, file or option that cannot be accepted."""


class LimitError(PermsearchError):
    """The work stopped at a limit of depth, time or memory, or would have passed one."""


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the way to install it."""
    try:
        yield
    except ImportError as error:
        raise PermsearchError(
            f"this needs the {extra} extra ({error.name or error} is missing): "
            f"run pip install '.[{extra}]' in a checkout of permsearch"
        ) from None
