"""Everything that permsearch raises on purpose."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike

OUT_OF_MEMORY = "the system ran out of memory: try a lower memory limit"


class PermsearchError(Exception):
    """The base of all our errors. Its message is written for the user."""


class InputError(PermsearchError, ValueError):
    """A state, move, definition, file or option that cannot be accepted."""


class RuleError(InputError):
    """A puzzle's own code gave what no search can use, such as a move without a name."""


class LimitError(PermsearchError):
    """The work stopped at a limit of depth, time or memory, or would have passed one."""


class DepthLimitError(LimitError):
    """It is proven that no solution lies within the depth limit."""


class MemoryLimitError(LimitError):
    """The limit was memory, so a thriftier method may still succeed."""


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


@contextmanager
def writing(path: str | PathLike[str] | None) -> Iterator[None]:
    """Name `path` in any error of the system's. One from a failed write names no file by itself."""
    try:
        yield
    except OSError as error:
        error.filename = str(path) if path else error.filename
        raise


def raised(error: BaseException) -> str:
    """An unexpected exception on one line, with the last line of the user's code that it passed."""
    import sysconfig
    import traceback

    ours = os.path.dirname(os.path.dirname(__file__)) + os.sep
    libraries = ("<", ours, *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([each for each in frames if not each.filename.startswith(libraries)] or frames)[-1]
    what = f"{type(error).__name__}: {' '.join(str(error).split())}"
    return f"{what} (in {frame.name}, {frame.filename} line {frame.lineno})"


def excerpt(text: str) -> str:
    """`text` quoted for a message, and cut short if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`: the nearest known one, or some of them."""
    from difflib import get_close_matches

    names = list(known)
    lowered = {name.lower(): name for name in reversed(names)}
    if nearest := get_close_matches(word[:100].lower(), lowered, n=1):
        return f"did you mean {lowered[nearest[0]]}?"
    listed = ", ".join(names[:30]) + ", ..." * (len(names) > 30)
    return f"choose from {listed}" if names else "there are none"
