"""Pickling work for another process, with the code that the process could not import."""

import io
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

from permsearch.model.errors import InputError

_packing = threading.Lock()  # cloudpickle's list of modules to copy is global
_CACHED = type(lru_cache(len))  # the class of a function under `functools.cache`


def pack(work: object, what: str, far: bool = False) -> bytes:
    """`work` pickled, with the code of any script or notebook cell that it uses.

    If it goes `far`, to what may be another machine, so does the code from a `FILE.py`.
    """
    import cloudpickle

    file = io.BytesIO()

    def copied(name: str) -> bool:
        """Whether the code of this module travels. The first call arranges for it to."""
        if name not in decided:
            module = sys.modules.get(name)
            own = far and module is not None and "__permsearch_file__" in vars(module)
            decided[name] = module is not None and (own or not _importable(name))
            if decided[name]:
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return decided[name]

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, type | FunctionType | ModuleType):
                copied(value.__name__ if isinstance(value, ModuleType) else value.__module__)
            elif isinstance(value, _CACHED) and copied(value.__module__):  # or it goes by name
                return _cached, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    with _packing, ExitStack() as undo:
        decided = dict.fromkeys(["__main__", *cloudpickle.list_registry_pickle_by_value()], True)
        try:
            Pickler(file).dump(work)
        except Exception as error:  # pickling runs the objects' own code
            raise InputError(f"{what} cannot be sent to another process: {error}") from error
    return file.getvalue()


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _importable(name: str) -> bool:
    """False for a module that was loaded from a path, and that no import would find."""
    top = name.partition(".")[0]
    return any(finder.find_spec(top, None) for finder in sys.meta_path)
