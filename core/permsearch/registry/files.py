"""Code that is not installed: `FILE.py`, `FILE.py:NAME` and `FILE.py:NAME:PARAMETERS`."""

from __future__ import annotations

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from zlib import crc32

from permsearch.model.errors import InputError, LimitError, PermsearchError, suggestion
from permsearch.registry import parameters

# The path has no colon but a drive's, so a parameter as in `NAME:other.py` never names code.
_SPEC = re.compile(
    r"(?P<path>(?:[a-z]:[\\/])?[^:]*\.py)\s*"
    r"(?::\s*(?P<name>(?:[^\W\d]\w*)?)\s*(?=:|$))?"
    r"(?::(?P<parameters>.*))?",
    re.IGNORECASE | re.DOTALL,
)
#: The module that each file was last run as, and its text at the time.
_runs: dict[Path, tuple[ModuleType, bytes]] = {}


class FileSpec(NamedTuple):
    """A Python file, a name in it or none, and the text of any parameters."""

    path: Path
    name: str = ""
    parameters: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.name}" if self.name else str(self.path)

    def find(self, noun: str, suits: Callable[[Any], bool]) -> Any:
        """What it names. With no name: what is called `noun`, or the only thing that `suits`."""
        module = self.module()
        public = {name: it for name, it in vars(module).items() if not name.startswith("_")}
        own = {
            name: it
            for name, it in public.items()
            if not inspect.ismodule(it)
            and (not _is_code(it) or it.__module__ == module.__name__)  # not merely imported
        }
        if self.name:
            if not hasattr(module, self.name):
                raise InputError(f"{self.path} has no {self.name}: {suggestion(self.name, own)}")
            return getattr(module, self.name)
        if noun in public and not inspect.ismodule(public[noun]):
            return public[noun]
        suitable = [name for name, it in own.items() if suits(it) and not inspect.isabstract(it)]
        suitable = [name for name in suitable if not _is_code(own[name])] or suitable
        if len(suitable) != 1:
            several = f"which {noun} is meant? It has {', '.join(suitable)}"
            fault = several if suitable else f"nothing in it is called {noun}, or is one"
            raise InputError(f"{self.path}: {fault}: write {self.path}:NAME")
        return own[suitable[0]]

    def make(self, noun: str, is_one: Callable[[Any], bool]) -> Any:
        """The puzzle, strategy or ranker that it names, or that the factory which it names makes.

        `is_one` accepts such a thing, and its class.
        """
        with self.naming_the_line():
            return parameters.made(
                str(self), self.find(noun, is_one), self.parameters, noun, is_one
            )

    def module(self) -> ModuleType:
        """The file as a module. It is run once, and again whenever its text has changed."""
        path = self.path.expanduser().resolve()
        try:
            source = path.read_bytes()
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from error
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # last, so that no neighbour hides a library
        name = _module_name(path)
        last, last_source = _runs.get(path, (None, b""))
        if name not in sys.modules or (sys.modules[name] is last and source != last_source):
            with self.naming_the_line():
                _runs[path] = _run(name, path, source), source
        _mark_neighbours(path.parent)
        return sys.modules[name]

    @contextmanager
    def naming_the_line(self) -> Iterator[None]:
        """Report whatever the file's code raises as bad input, with the line that raised it."""
        try:
            yield
        except LimitError:
            raise
        except (Exception, SystemExit) as error:
            if (line := _line(error, self.path.expanduser().resolve())) is None:
                raise
            said = _said(error).removeprefix(f"{self}: ")
            raise InputError(f"{self.path}, line {line}: {said}") from None


def file_spec(spec: object) -> FileSpec | None:
    """`spec` taken apart, if it names a Python file. A `Path` is a file's name and nothing more."""
    if isinstance(spec, os.PathLike):
        return FileSpec(Path(spec)) if Path(spec).suffix.lower() == ".py" else None
    if not isinstance(spec, str) or not (match := _SPEC.fullmatch(spec.strip())):
        return None
    return FileSpec(Path(match["path"]), match["name"] or "", match["parameters"] or "")


def _is_code(thing: object) -> bool:
    return inspect.isclass(thing) or inspect.isroutine(thing)


def _module_name(path: Path) -> str:
    """The name under which its neighbours import it, unless that name is another module's."""
    invalidate_caches()
    with suppress(ValueError):
        spec = find_spec(path.stem) if path.stem.isidentifier() else None
        if spec and spec.origin and Path(spec.origin).resolve() == path:
            return path.stem
    return f"permsearch_file_{crc32(bytes(path)):08x}"


def _run(name: str, path: Path, source: bytes) -> ModuleType:
    """Import from the text itself: cached bytecode misses an edit made within the same second."""
    spec = spec_from_file_location(name, path.with_suffix(".py"))
    assert spec
    sys.modules[name] = module = module_from_spec(spec)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _mark_neighbours(folder: Path) -> None:
    """Mark the modules in `folder` as the user's own, whose code must travel to a cluster."""
    for name, module in list(sys.modules.items()):
        file = (
            vars(module).get("__file__") if "." not in name and inspect.ismodule(module) else None
        )
        if file and os.path.dirname(file) == str(folder):
            vars(module)["__permsearch_file__"] = True


def _line(error: BaseException | None, path: Path) -> int | None:
    """The last line of the file that led to `error`, or to its cause."""
    from traceback import extract_tb

    if error is None:
        return None
    if isinstance(error, SyntaxError) and error.filename in (str(path), None):
        return error.lineno or 1
    lines = [
        frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    return lines[-1] if lines else _line(error.__cause__, path)


def _said(error: BaseException) -> str:
    if isinstance(error, PermsearchError):
        return str(error)
    if isinstance(error, SystemExit):
        return 'it exits: put its program under `if __name__ == "__main__":`'
    text = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    return f"{type(error).__name__}: {text}"
