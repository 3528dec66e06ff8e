"""How every kernel is compiled.

Kernels release the GIL and run on ordinary threads. Numba's own `prange` is not used, since it
does not survive a fork or concurrent callers. Kernels check no bounds: callers validate first.
"""

from collections.abc import Callable
from time import monotonic
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock

from permsearch import jit
from permsearch.jit.machine_code import CodeCache
from permsearch.jit.passes import LongLoops, ShortLoops
from permsearch.model.errors import PermsearchError

if numba.config.DISABLE_JIT:  # kernels use machine instructions that Python does not have
    raise PermsearchError("the compiled engine cannot run with NUMBA_DISABLE_JIT set: unset it")

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
R = TypeVar("R")
_BARE = {"_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": ShortLoops}


def _jit(function: Callable[..., Any], bare: bool, **options: Any) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = CodeCache(function, bare)
    return compiled


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the code on disk if any folder is writable."""
    return cast(F, _jit(function, bare=False))


class Typed(Generic[P, R]):
    """A kernel with one signature, which allocates nothing and so counts no references."""

    instances: ClassVar[list["Typed[..., Any]"]] = []

    def __init__(self, function: Callable[P, R], **options: Any) -> None:
        self._function = function
        self._compiled = _jit(function, bare=True, **_BARE | options)
        self._ready = False
        self.instances.append(self)

    def load(self) -> None:
        """Compile the kernel, or read it from the disk cache."""
        if self._ready:
            return
        with global_compiler_lock:
            if not self._ready:
                hints, began = self._function.__annotations__, monotonic()
                self._compiled.compile(tuple(_type(hints[n]) for n in hints if n != "return"))
                self._compiled.disable_compile()  # other types are a fault, not a new variant
                self._ready = True
                jit.load_times.append(monotonic() - began)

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
    return numba.types.Array(
        numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=bool(readonly)
    )


def inlined(function: F) -> F:
    """A helper that only `Typed` kernels call."""
    inline = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, **_BARE)
    return cast(F, inline(function))
