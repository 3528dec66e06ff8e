"""The names that the installed plugins provide."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial, update_wrapper
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from permsearch.model.errors import InputError, PermsearchError, suggestion
from permsearch.model.heuristic import ChosenHeuristic
from permsearch.model.interfaces import RegisteredName
from permsearch.model.puzzle import Puzzle
from permsearch.model.strategy import Strategy
from permsearch.registry import parameters
from permsearch.registry.files import FileSpec, file_spec
from permsearch.registry.hooks import KINDS
from permsearch.registry.plugins import Plugin, installed, offers, resolve

if TYPE_CHECKING:
    from permsearch.judges import JudgeInput

#: The plugins that this thread is in the middle of loading, which may themselves call `load`.
_loading: ContextVar[tuple[Plugin, ...]] = ContextVar("loading", default=())
_loaded: list[Registry] = []


class PluginWarning(UserWarning):
    """A plugin could not be loaded. The others are unaffected."""


class _Claim(NamedTuple):
    plugin: Plugin
    thing: object


def cause(error: BaseException) -> str:
    """An error on one line, with its type unless it is one of ours."""
    return str(error) if isinstance(error, PermsearchError) else f"{type(error).__name__}: {error}"


class Registry:
    """What some plugins offer. It never changes once made, so threads may share it."""

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        #: One line for each plugin that failed to load.
        self.failures: list[str] = []
        #: False if a plugin was passed over because it is still being loaded.
        self.whole = True
        self._claims: dict[str, dict[str, list[_Claim]]] = {kind: {} for kind in KINDS}
        for plugin in plugins:
            try:
                for kind, name, thing in self._ask(plugin):
                    self._claims[kind].setdefault(name, []).append(_Claim(plugin, thing))
            except (Exception, SystemExit) as error:
                self.failures.append(f"the plugin {plugin} failed to load: {cause(error)}")
        #: By kind and name, the outside plugin that has taken over one of our names.
        self.replaced: dict[tuple[str, str], Plugin] = {}
        for kind, names in self._claims.items():
            for name, claims in names.items():
                outside = [claim for claim in claims if not claim.plugin.ours]
                if 0 < len(outside) < len(claims):
                    names[name], self.replaced[kind, name] = outside, outside[0].plugin

    def _ask(self, plugin: Plugin) -> list[tuple[str, str, object]]:
        """All that `plugin` offers, as a list: if it fails halfway, none of it is registered."""
        if plugin not in _loading.get():
            token = _loading.set((*_loading.get(), plugin))
            try:
                module = resolve(plugin.target.partition(":")[0])
                if not getattr(module.__spec__, "_initializing", False):
                    return list(offers(resolve(plugin.target)))
            finally:
                _loading.reset(token)
        self.whole = False
        return []

    def names(self, kind: str) -> list[str]:
        """The names of one of the `KINDS`, in the order registered."""
        return list(self._claims[kind])

    def find(self, kind: str, name: str) -> Callable[..., Any]:
        """The factory, reader or judge registered as `name`."""
        claims = self._claims[kind].get(name)
        if not claims:
            hint = suggestion(name, self._claims[kind])
            raise InputError(f"unknown {KINDS[kind]} {name!r}: {hint}")
        if len(claims) > 1:
            rivals = " and ".join(str(claim.plugin) for claim in claims)
            raise PermsearchError(
                f"the {KINDS[kind]} {name} is claimed by the plugins {rivals}: uninstall one"
            )
        thing = claims[0].thing
        try:
            found = resolve(thing) if isinstance(thing, str) else thing
        except (Exception, SystemExit) as error:
            raise self._fault(kind, name, f"failed to load: {cause(error)}") from error
        if not callable(found):
            raise self._fault(kind, name, f"is {thing}, which cannot be called")
        return found  # type: ignore[no-any-return]

    def puzzle(self, spec: str | os.PathLike[str]) -> Puzzle[Any]:
        """The puzzle for a name with parameters, or in a file."""
        if file := file_spec(spec):
            return _named(file.make("puzzle", partial(_is_a, Puzzle)), file.path.stem)
        if isinstance(spec, str) and not self._is_path(spec):
            return _named(self._make("puzzles", spec, Puzzle), spec.partition(":")[0].strip())
        if not isinstance(spec, str | os.PathLike):
            raise InputError(f"{spec!r} is neither a puzzle's name nor the path of a puzzle file")
        path = Path(spec)
        suffix = self._suffix(path.name)
        if suffix is None:
            known = ", ".join(self.names("formats"))
            raise InputError(f"{path}: the name of a puzzle file must end in one of {known}, .py")
        try:
            made = self.find("formats", suffix)(path)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
        return self._expect("formats", suffix, made, Puzzle)  # type: ignore[no-any-return]

    def strategy(self, spec: str | Strategy) -> Strategy:
        """The strategy for a name with parameters or in a file, or the instance that was given."""
        if file := file_spec(spec):
            return file.make("strategy", partial(_is_a, Strategy))  # type: ignore[no-any-return]
        if not isinstance(spec, str | Strategy):
            raise InputError(f"{spec!r} is not a strategy: give a name or an instance of Strategy")
        return self._make("strategies", spec, Strategy) if isinstance(spec, str) else spec

    def heuristic(self, spec: str | Callable[..., Any]) -> ChosenHeuristic:
        """The heuristic for a name with parameters, in a file, or for an unregistered factory."""
        if file := file_spec(spec):
            return _heuristic_in(file)
        if not isinstance(spec, str):
            name = getattr(spec, "__name__", type(spec).__name__).strip("<>").lower()
            heuristic_parameters(name, spec)
            return ChosenHeuristic(name, spec)
        name, _, text = (part.strip() for part in spec.partition(":"))
        return _chosen(name, self.find("heuristics", name), text)

    def judge(self, name: str) -> Callable[[JudgeInput], Iterable[str]]:
        """The judge called `name`."""
        return self.find("judges", name)

    def _is_path(self, spec: str) -> bool:
        name = spec.partition(":")[0].strip()
        if name in self._claims["puzzles"]:
            return False
        return "." in name or "/" in name or os.sep in spec or self._suffix(spec) is not None

    def _suffix(self, filename: str) -> str | None:
        matching = filter(filename.lower().endswith, self._claims["formats"])
        return max(matching, key=len, default=None)

    def _make(self, kind: str, spec: str, wanted: type) -> Any:
        name, _, text = (part.strip() for part in spec.partition(":"))
        return self._expect(kind, name, parameters.call(name, self.find(kind, name), text), wanted)

    def _expect(self, kind: str, name: str, made: object, wanted: type) -> Any:
        if not isinstance(made, wanted):
            raise self._fault(kind, name, f"gave {type(made).__name__}, not a {wanted.__name__}")
        return made

    def _fault(self, kind: str, name: str, fault: str) -> PermsearchError:
        plugin = self._claims[kind][name][0].plugin
        return PermsearchError(f"the {KINDS[kind]} {name} of the plugin {plugin} {fault}")


def _is_a(kind: type, thing: object) -> bool:
    """Whether `thing` is an instance of `kind`, or a subclass."""
    return issubclass(thing, kind) if isinstance(thing, type) else isinstance(thing, kind)


def _named(puzzle: Puzzle[Any], name: str) -> Puzzle[Any]:
    """`puzzle`, called `name` unless it has a name of its own."""
    if puzzle.name == Puzzle.name:
        with suppress(AttributeError):  # a property; `object` gets past a frozen class
            object.__setattr__(puzzle, "name", RegisteredName(name))
    return puzzle


def _chosen(name: str, factory: Callable[..., Any], text: str) -> ChosenHeuristic:
    given = parameters.bind(name, heuristic_parameters(name, factory), text).arguments
    return ChosenHeuristic(name, factory, tuple(given.items()))


def _heuristic_in(file: FileSpec) -> ChosenHeuristic:
    """A file holds a factory, as a plugin does, or simply a function of the state."""
    name, found = str(file), file.find("heuristic", callable)
    if not callable(found):
        raise InputError(f"{file} is a {type(found).__name__}, not a function")
    takes = signature(found).parameters.values()
    if isinstance(found, type) or sum(each.default is each.empty for each in takes) != 1:
        return _chosen(name, found, file.parameters)
    if file.parameters:
        given = parameters.bind(name, partial(found, None), file.parameters).arguments
        found = update_wrapper(partial(found, **given), found)  # which keeps `admissible`
    return ChosenHeuristic(name, lambda puzzle, context: found)


def heuristic_parameters(name: str, factory: Callable[..., Any]) -> Callable[..., Any]:
    """A heuristic's factory without its puzzle and context, so with only what a user types."""
    try:
        signature(rest := partial(factory, None, None))
    except (TypeError, ValueError):
        raise InputError(
            f"the heuristic {name} must be a name, or a factory that takes a puzzle and a context "
            "and returns a function of the state"
        ) from None
    return rest


def current() -> Registry:
    """The registry of the installed plugins, made on first use.

    Threads that race each make one, and the first is kept. A lock could deadlock with the import
    of a plugin, and would stay locked in a forked child.
    """
    if not _loaded:
        registry = Registry(installed())
        if not registry.whole:
            return registry
        _loaded.append(registry)
        for failure in registry.failures if _loaded[0] is registry else ():
            warnings.warn(failure, PluginWarning, stacklevel=2)
    return _loaded[0]
