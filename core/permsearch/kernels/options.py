"""How every kernel is compiled.

Kernels release the GIL and run on ordinary threads. Numba's own `prange` is not used, since it
does not survive a fork or concurrent callers. Kernels check no bounds: callers validate first.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import xxhash
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

from permsearch.kernels import on_compile
from permsearch.kernels.passes import LongLoops, ShortLoops

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
R = TypeVar("R")
_BARE = {"_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": ShortLoops}

# Numba notices a change only in the file that defines a kernel, and ignores bounds checking.
_STAMP = xxhash.xxh3_128(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    + os.environ.get("NUMBA_BOUNDSCHECK", "").encode()
).hexdigest()


class _Cache(FunctionCache):  # type: ignore[misc]
    """A disk cache that goes stale with any kernel's source, and whose faults cost only time."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return (*super()._index_key(signature, codegen), _STAMP)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            found = self._load(signature, target_context)
        except Exception:  # a truncated file can fail in any way
            found = None
            with suppress(OSError):
                self.flush()
        if found is None and (listener := on_compile.get()):
            listener()
        return found

    def _load(self, signature: Any, target_context: Any) -> Any:
        return super().load_overload(signature, target_context)

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, data)


class _BareCache(_Cache):
    """Loads without starting Numba's compiler and allocator, which saves a third of a second."""

    def _load(self, signature: Any, target_context: Any) -> Any:
        return self._load_overload(signature, target_context)


def _jit(function: Callable[..., Any], cache: type[_Cache], **options: Any) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError, OSError):
        compiled._cache = cache(function)
    return compiled


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the code on disk if any folder is writable."""
    return cast(F, _jit(function, _Cache))


class Typed(Generic[P, R]):
    """A kernel with one signature, which allocates nothing and so counts no references."""

    def __init__(self, function: Callable[P, R], **options: Any) -> None:
        self._function = function
        self._compiled = _jit(function, _BareCache, **_BARE | options)
        self._ready = False

    def load(self) -> None:
        """Compile the kernel, or read it from the disk cache."""
        if self._ready:
            return
        with global_compiler_lock:
            if not self._ready:
                hints = self._function.__annotations__
                self._compiled.compile(tuple(_type(hints[n]) for n in hints if n != "return"))
                self._compiled.disable_compile()  # other types are a fault, not a new variant
                self._ready = True

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        self.load()
        return cast(R, self._compiled(*args, **kwargs))


def vectorised(function: Callable[P, R]) -> Typed[P, R]:
    """A `Typed` kernel whose loops are long."""
    return Typed(function, pipeline_class=LongLoops)


def _type(hint: Any) -> Any:
    """The Numba type for `int`, an array alias from `arrays`, or a named tuple of those."""
    if hint is int:
        return numba.int64
    if hasattr(hint, "_fields"):
        members = [_type(member) for member in hint.__annotations__.values()]
        return numba.types.BaseTuple.from_types(members, hint)
    dtype, dimensions, *readonly = hint.__metadata__
    return numba.types.Array(getattr(numba, dtype), dimensions, "C", readonly=bool(readonly))


def inlined(function: F) -> F:
    """A helper that only `Typed` kernels call."""
    inline = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, **_BARE)
    return cast(F, inline(function))
