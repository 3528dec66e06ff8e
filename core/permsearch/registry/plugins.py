"""Asking a plugin what it offers, and checking the answer."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from pluggy import PluginManager

from permsearch.model.errors import PermsearchError, suggestion
from permsearch.registry import hooks


def resolve(reference: str) -> Any:
    """What `module` or `module:attribute` names."""
    module, _, attributes = reference.partition("[")[0].partition(":")
    found = import_module(module.strip())
    for attribute in filter(None, attributes.strip().split(".")):
        found = getattr(found, attribute)
    return found


def offers(plugin: object) -> Iterator[tuple[str, str, object]]:
    """The kind, name and thing of all that `plugin` registers. Raises whatever is wrong with it.

    Each plugin has a manager to itself, since one faulty hook would abort a shared call.
    """
    manager = PluginManager(hooks.GROUP)
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    known = [f"{hooks.GROUP}_{kind}" for kind in hooks.KINDS]
    implemented = {caller.name: caller for caller in manager.get_hookcallers(plugin) or ()}
    for name, caller in implemented.items():
        if name not in known and not all(impl.optionalhook for impl in caller.get_hookimpls()):
            raise PermsearchError(f"{name} is not a hook: {suggestion(name, known)}")
    for kind, name in zip(hooks.KINDS, known, strict=True):
        if name in implemented:
            for answer in implemented[name]() or [None]:
                yield from _checked(kind, name, answer)
        elif callable(getattr(plugin, name, None)):
            raise PermsearchError(f"{name} lacks the decorator @permsearch.hookimpl")
    if not implemented:
        raise PermsearchError(f"it implements no hook: {suggestion('', known)}")


def _checked(kind: str, hook: str, answer: object) -> Iterator[tuple[str, str, object]]:
    if not isinstance(answer, Mapping):
        raise PermsearchError(f"{hook} returned {type(answer).__name__}, not a dict of names")
    pattern, example = (r"(\.[\w-]+)+", ".toml") if kind == "formats" else (r"\w[\w+-]*", "my-name")
    for name, thing in answer.items():
        if not isinstance(name, str) or not re.fullmatch(pattern, name):
            raise PermsearchError(f"{hook} returned the name {name!r}: write it like {example!r}")
        if not callable(thing) and not (isinstance(thing, str) and ":" in thing):
            raise PermsearchError(
                f"{hook} returned {type(thing).__name__} for {name}, "
                'not a function, a class or "module:attribute"'
            )
        yield kind, name.lower() if kind == "formats" else name, thing
