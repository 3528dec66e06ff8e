"""What the laws are given: a puzzle, anything that ranks, a family of rankers, or their names."""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from permsearch.api import load
from permsearch.model.errors import InputError, raised
from permsearch.model.interfaces import Ranker
from permsearch.model.puzzle import Puzzle
from permsearch.registry import parameters
from permsearch.registry.files import file_spec
from permsearch.registry.plugins import resolve


class Family(NamedTuple):
    """A function or class that makes a ranker from some sizes, such as n and k."""

    make: Callable[..., Any]
    name: str


Subject = Puzzle[Any] | Ranker[Any] | Family


def is_ranker(thing: object) -> bool:
    """Whether `thing`, or what this class makes, has `rank` and `unrank`."""
    return callable(getattr(thing, "rank", None)) and callable(getattr(thing, "unrank", None))


def as_ranker(thing: Any) -> Ranker[Any]:
    """Anything that has `rank`, `unrank` and a `size`, as a `Ranker`."""
    if isinstance(thing, Ranker):
        return thing
    size: Any = getattr(thing, "size", None)
    return Ranker.from_functions(thing.rank, thing.unrank, size() if callable(size) else size)


def required(function: Callable[..., Any]) -> list[str]:
    """The names of the parameters that `function` must be given."""
    return [each.name for each in parameters.listed(function) if each.default is each.empty]


def _is_subject(thing: object) -> bool:
    kind = thing if isinstance(thing, type) else type(thing)
    return issubclass(kind, Puzzle) or is_ranker(thing)


def subject_of(given: Any, sized: bool = False) -> Subject:
    """What the laws are tried on. If sizes were given, it is `sized`, and so a family."""
    if file := file_spec(given):
        if hasattr(file.module(), "puzzle") and not file.name:
            return load(given)
        found = ranker_named(given, sized, _is_subject)
        return load(given) if isinstance(found, Puzzle) else found
    if isinstance(given, str | os.PathLike):
        return load(given)
    if isinstance(given, Family):
        return given
    if not callable(given) and not _is_subject(given):
        raise InputError(
            f"the laws apply to a Puzzle, or to what has rank, unrank and size, not to {given!r}"
        )
    return _made(label(given), given, "", sized)


def label(subject: Any) -> str:
    """What a subject is called, in the name of a test."""
    if isinstance(subject, str | os.PathLike):
        return os.fspath(subject)
    if isinstance(subject, Puzzle | Family):
        return subject.name
    name: str = getattr(subject, "__name__", type(subject).__name__)
    return name.strip("_<>")


def ranker_named(spec: Any, sized: bool, suits: Callable[[Any], bool] = is_ranker) -> Subject:
    """The ranker or the family in a file or a module. A file may itself be the ranker."""
    file = file_spec(spec)
    if file and not file.name and {"rank", "unrank", "size"} <= vars(file.module()).keys():
        return _made(str(file), file.module(), file.parameters, sized)
    with file.naming_the_line() if file else nullcontext():
        return _made(*_named(spec, "ranker", suits), sized)


def _made(name: str, found: Any, text: str, sized: bool) -> Subject:
    is_factory = isinstance(found, type) or (callable(found) and not _is_subject(found))
    if is_factory and not text and (sized or required(found)):
        return Family(found, name)
    made = parameters.made(name, found, text, "ranker", _is_subject)
    return made if isinstance(made, Puzzle) else as_ranker(made)


def option_named(spec: str, noun: str) -> Any:
    """The `valid` or the `reference` in a file or a module, with any parameters filled in."""
    name, found, text = _named(spec, noun, lambda _: False)
    if not text:
        return found
    if not callable(found):
        raise InputError(f"{name} is no function or class, so it cannot take {text!r}")
    takes = partial(found, None) if noun == "valid" else found  # which is given the state first
    return partial(found, **parameters.bind(name, takes, text).arguments)


def _named(spec: Any, noun: str, suits: Callable[[Any], bool]) -> tuple[str, Any, str]:
    """The name, the thing and the parameters in `FILE.py:NAME:...` or `MODULE:NAME:...`."""
    if file := file_spec(spec):
        return str(file), file.find(noun, suits), file.parameters
    module, name, text = [*spec.split(":", 2), "", ""][:3]
    if not module or not name:
        raise InputError(f"the {noun} {spec!r}: write it as FILE.py:NAME or MODULE:NAME")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return f"{module}:{name}", resolve(f"{module}:{name}"), text
    except Exception as error:
        raise InputError(f"the {noun} {spec}: {raised(error)}") from None
