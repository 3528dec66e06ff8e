"""Holding a hand-written puzzle's stored table to the rules that the puzzle has now.

Its file is named by a `version`, which is easy to forget to change. So when it is loaded, the
search from the goals is made again and compared with it. That is exact, but as slow as building.
So the check of a large table ends early if that file has passed it before under the same *digest*:
a hash of all the code and data that can be reached from the puzzle. A digest that changes for no
good reason, as with a counter of calls, costs only another check.
"""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from xxhash import xxh3_128

from permsearch.model.context import Context
from permsearch.model.derived import derived
from permsearch.model.puzzle import Puzzle
from permsearch.tables.numbering.numberings import Ranked
from permsearch.tables.store import cache
from permsearch.tables.store.cache import Contents
from permsearch.tables.store.encodings import read_entry
from permsearch.tables.store.files import DamagedFileError, StoredFile
from permsearch.tables.tree import footprint

_ALWAYS_CHECKED = 100  # edges: about a millisecond, and enough to run rules that load lazily
_LIBRARIES = {*sys.stdlib_module_names, "permsearch", "numpy", "numba"}  # no rules lie in these
_ATOMS = {type(None), bool, float, complex, str}
# What Python itself keeps in a class or a module, and may change as it runs.
_BOOKKEEPING = {"__builtins__", "__loader__", "__spec__", "__slotnames__", "_abc_impl"}
_STALE = "it disagrees with the puzzle's present rules"


def checked(
    puzzle: Puzzle[Any], fetch: Callable[[cache.Check], Contents], context: Context
) -> Contents:
    """The table from `fetch`, which builds it anew if the stored one fails the check it gets."""
    found = fetch(partial(_check, puzzle, context))
    if isinstance(found.payload, StoredFile) and _identity(found) not in _passed(puzzle):
        _passed(puzzle).add(_identity(found))  # it was built just now
        _write(_note(puzzle, found, context))
    return found


@derived
def _passed(puzzle: Puzzle[Any]) -> set[bytes]:
    """The files that this process has held to the puzzle."""
    return set()


def _identity(contents: Contents) -> bytes:
    assert isinstance(contents.payload, StoredFile)
    return bytes(contents.payload.checksums)


def _check(puzzle: Puzzle[Any], context: Context, contents: Contents) -> None:
    if _identity(contents) in _passed(puzzle):
        return
    edges = _checked_edges(puzzle, contents, context)
    if len(list(islice(edges, _ALWAYS_CHECKED))) == _ALWAYS_CHECKED:
        note = _note(puzzle, contents, context)
        if not note.exists():
            for _ in edges:
                pass
            _write(note)
    _passed(puzzle).add(_identity(contents))


def _checked_edges(puzzle: Puzzle[Any], contents: Contents, context: Context) -> Iterator[None]:
    """Search from the goals, yield at each edge, and raise where the table disagrees.

    No state may lie deeper in the table than the search finds it. If each level has its stored
    count too, the table holds no other state, and none at a lesser depth.
    """
    assert puzzle.ranker
    header, numbering, done = contents.header, Ranked(puzzle.ranker), 0
    found: Iterator[Any] = iter(puzzle.goals)
    for depth, count in enumerate(header["counts"] + [0] * header["complete"]):
        level = set()
        for state in found:
            code = read_entry(contents.payload, header["width"], numbering.index(state))
            if not 0 < code <= depth + 1:
                raise DamagedFileError(_STALE)
            if code == depth + 1:
                level.add(state)
            if (done := done + 1) % 1024 == 0:
                context.require(len(level) * footprint(state), "checking the stored table")
            context.report("checking the stored table", depth, done)
            yield
        if len(level) != count:
            raise DamagedFileError(_STALE)
        found = (parent for state in level for _, parent in puzzle.predecessors(state))


def _note(puzzle: Puzzle[Any], contents: Contents, context: Context) -> Path:
    """The empty file which says that these contents have passed under the puzzle's digest."""
    report = partial(context.report, "checking the stored table", None, 0)
    name = digest_of(puzzle, _identity(contents), report)
    return cache.folder() / "checked" / f"{name}.rules"


def digest_of(root: Any, salt: bytes = b"", report: Callable[[], None] = lambda: None) -> str:
    """A hash of `salt`, and of all the code and data that can be reached from `root`."""
    digest, stack = xxh3_128(salt), [root]
    met: dict[int, tuple[int, Any]] = {}  # each value is held, so that its id is not used again
    while stack:
        value = stack.pop()
        if type(value) is int or type(value) in _ATOMS:
            text = hex(value) if type(value) is int else ascii(value)  # `str` refuses a long int
        elif type(value) is bytes:  # which may be a large array's
            text = xxh3_128(value).hexdigest()
        elif id(value) in met:
            text = f"again {met[id(value)][0]}"
        else:
            met[id(value)] = len(met), value
            stack += (parts := _parts(value))
            text = f"{type(value).__name__} of {len(parts)}"
            report()
        digest.update(f"{text};".encode())
    return digest.hexdigest()


def _write(note: Path) -> None:
    with suppress(OSError):
        note.parent.mkdir(exist_ok=True)
        note.touch()


def _parts(value: Any) -> list[Any]:
    """All that the behaviour of `value` can depend on, one step away."""
    if type(value) in (list, tuple):
        return list(value)
    if type(value) is dict:
        return [part for item in value.items() for part in item]
    if type(value) in (set, frozenset):
        return sorted(value, key=repr)  # the order of strings differs from process to process
    if isinstance(value, CodeType):
        code = value.co_code, value.co_exceptiontable, value.co_varnames, value.co_argcount
        return [*code, *value.co_consts, *value.co_names]
    if isinstance(value, FunctionType):
        held = [gc.get_referents(cell) for cell in value.__closure__ or ()]
        if _in_library(value.__globals__.get("__name__")):
            return [value.__qualname__, held]
        defaults = [value.__defaults__, value.__kwdefaults__]
        return [value.__code__, held, defaults, vars(value), _globals_used(value)]
    if isinstance(value, type | ModuleType):
        if _in_library(value.__module__ if isinstance(value, type) else value.__name__):
            return [value.__name__]
        own = {name: each for name, each in vars(value).items() if name not in _BOOKKEEPING}
        return [own, *getattr(value, "__bases__", ())]
    if _in_library(type(value).__module__) and hasattr(value, "py_func"):  # made by `numba.njit`
        return [value.py_func, value.targetoptions]
    return [type(value), *_state(value)]


def _in_library(module: str | None) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


def _globals_used(function: FunctionType) -> list[Any]:
    """The globals that a function names, and what it names in other modules, as `sys.argv`."""
    codes = [function.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    names = [name for code in codes for name in code.co_names]
    used = [function.__globals__.get(name) for name in names]
    modules = [each for each in [*used, *map(sys.modules.get, names)] if type(each) is ModuleType]
    return [*used, *(vars(module).get(name) for module in modules for name in names)]


def _state(value: Any) -> list[Any]:
    """What an object holds, less what we have cached in it."""
    if isinstance(value, Puzzle):
        ours = {name for name, each in vars(Puzzle).items() if isinstance(each, cached_property)}
        state = object.__getstate__(value)
        own = {name: each for name, each in vars(value).items() if name not in ours}
        return [own, state[1] if isinstance(state, tuple) else None]  # the second is `__slots__`
    with suppress(Exception):  # any object may refuse to be pickled, in any way
        if isinstance(pickled := value.__reduce_ex__(4), tuple):
            listed = [list(each) if isinstance(each, Iterator) else each for each in pickled]
            return [*listed, getattr(value, "__dict__", None)]
        return [pickled, *gc.get_referents(value)]  # the name of a global, such as `math.floor`
    return gc.get_referents(value)
