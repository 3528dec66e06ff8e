"""Finding the installed plugins, asking each what it offers, and checking the answer."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.metadata import distributions
from typing import Any, NamedTuple

from pluggy import PluginManager

from permsearch.model.errors import PermsearchError, suggestion
from permsearch.registry import hooks


class Plugin(NamedTuple):
    """An entry point: its name, the distribution that declares it, and what it points to."""

    name: str
    distribution: str
    target: str

    def __str__(self) -> str:
        return f"{self.name} ({self.distribution})"

    @property
    def ours(self) -> bool:
        """Whether it comes with permsearch."""
        return self.distribution == "permsearch"


BUILT_IN = Plugin("built-in", "permsearch", "permsearch.registry.builtin")


def installed() -> list[Plugin]:
    """The built-in plugin, ours, and then the others by name.

    A distribution hides any of the same name further along the path. Each is read by itself, since
    `entry_points()` gives up on all of them if the metadata of one is broken.
    """
    found: dict[str, list[Plugin]] = {}
    for distribution in distributions():
        try:
            if hooks.GROUP in (distribution.read_text("entry_points.txt") or ""):
                points = distribution.entry_points.select(group=hooks.GROUP)
                name = re.sub(r"[-_.]+", "-", distribution.name or "?").lower()
                found.setdefault(name, [Plugin(each.name, name, each.value) for each in points])
        except (OSError, ValueError, TypeError, KeyError):
            continue
    plugins = (plugin for declared in found.values() for plugin in declared)
    return [BUILT_IN, *sorted(plugins, key=lambda each: (not each.ours, each))]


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
