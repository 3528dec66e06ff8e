"""How every kernel is compiled.

Kernels release the GIL and run on ordinary threads. Numba's own `prange` is not used, since it
does not survive a fork or concurrent callers. Kernels check no bounds: callers validate first.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])

# Numba notices a change only in the file that defines a kernel, and ignores bounds checking.
_STAMP = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    + os.environ.get("NUMBA_BOUNDSCHECK", "").encode()
).hexdigest()


class _Cache(FunctionCache):  # type: ignore[misc]
    """A disk cache that goes stale with any kernel's source, and whose faults cost only time."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return (*super()._index_key(signature, codegen), _STAMP)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(signature, target_context)
        except Exception:  # a truncated file can fail in any way
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, data)


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the code on disk if any folder is writable."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError, OSError):
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A helper that only kernels call."""
    return cast(F, numba.njit(error_model="numpy", forceinline=True, _nrt=False)(function))
