"""The disk cache of compiled kernels. A file is named by all that its code was compiled from.

Numba's own cache notices a change only in the file that defines a kernel, and writes its index
before its data, so a failed write can leave the index pointing at older code. With no index, and a
name that no other code can have, a missing or damaged file costs only the time to compile again.
"""

import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from permsearch import jit

_IMPORT = re.compile(r"^ *from (permsearch[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_ROOT = Path(__file__).parents[2]
_CHECKSUM = 16  # the bytes of a 128-bit digest


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the dotted names that it imports. Both are empty if it is no module."""
    path = _ROOT.joinpath(*module.split("."))
    for file in (path.with_suffix(".py"), path / "__init__.py"):
        with suppress(FileNotFoundError):
            text, imported = file.read_bytes(), []
            for origin, names in _IMPORT.findall(text.decode()):
                imported += [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
            return text, imported
    return b"", []


@cache
def _sources_hash(module: str) -> str:
    """The hash of a module and of all those of ours that it imports, directly or not.

    This package's `__init__` is left out with its imports: it runs kernels, and none calls it.
    """
    modules = [module]
    for name in modules:
        modules += sorted(set(_source(name)[1]) - {*modules, __package__})
    return xxh3_128_hexdigest(b"\0".join(_source(name)[0] for name in modules))


class CodeCache(caching.FunctionCache):  # type: ignore[misc]
    """Keeps a kernel in the folder that Numba chooses, or nowhere if none can be written.

    A `bare` kernel needs neither Numba's compiler nor its allocator, and loading it without them
    saves a third of a second.
    """

    def __init__(self, function: Callable[..., Any], bare: bool) -> None:
        self._name, self._bare = function.__name__, bare
        self._sources = _sources_hash(function.__module__)
        self._cache_path: str | None = None
        with suppress(RuntimeError, OSError):
            self._impl = self._impl_class(function)
            self._cache_path = self._impl.locator.get_cache_path()

    def _path(self, signature: Any, codegen: Any) -> Path:
        settings = numba.config.BOUNDSCHECK, numba.config.OPT, numba.__version__, sys.version
        origin = self._name, self._sources, str(signature), codegen.magic_tuple(), settings
        digest = xxh3_128_hexdigest(repr(origin).encode())
        return Path(self._cache_path or "", f"{self._name}-{digest}.code")

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        jit.require_address_space(jit.ROOM_TO_LOAD, "loading a kernel")
        if not self._bare:
            target_context.refresh()
        path, data = self._path(signature, target_context.codegen()), b""
        with suppress(OSError):
            data = path.read_bytes() if self._cache_path else b""
        if data[:_CHECKSUM] == xxh3_128_digest(path.name.encode() + data[_CHECKSUM:]):
            return self._impl.rebuild(target_context, pickle.loads(data[_CHECKSUM:]))
        jit.require_address_space(jit.ROOM_TO_COMPILE, "compiling a kernel")
        if announce := jit.on_compile.get():
            announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._cache_path or not self._impl.check_cachable(compiled):
            return
        path, data = self._path(signature, compiled.codegen), self._impl.reduce(compiled)
        draft, data = path.with_suffix(f".{os.urandom(4).hex()}"), serialize.dumps(data)
        with suppress(OSError):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(xxh3_128_digest(path.name.encode() + data) + data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
