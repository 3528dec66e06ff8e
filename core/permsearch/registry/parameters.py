"""From `8,pegs=4` to a call, guided by the factory's typed signature."""

import math
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from inspect import BoundArguments, Parameter, Signature, signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from permsearch.model.errors import InputError, suggestion

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def usage(name: str, factory: Callable[..., object]) -> str:
    """What a user types to call `factory`, with its defaults: `hanoi:DISKS,pegs=3`."""
    words = [
        each.name.upper() if each.default is each.empty else f"{each.name}={_spelt(each.default)}"
        for each in listed(factory)
    ]
    return f"{name}:{','.join(words)}" if words else name


def bind(name: str, factory: Callable[..., object], text: str) -> BoundArguments:
    """The arguments that `text` gives to `factory`."""
    parameters = listed(factory)
    try:
        given = _assign(parameters, text)
        bound = Signature(parameters).bind_partial()
        for each in parameters:
            if each.name in given:
                bound.arguments[each.name] = _convert(each, given[each.name], factory)
            elif each.default is each.empty:
                raise InputError(f"{each.name} is missing")
    except InputError as error:
        raise InputError(f"{name}: {error} (usage: {usage(name, factory)})") from None
    bound.apply_defaults()
    return bound


def call(name: str, factory: Callable[..., object], text: str) -> object:
    """What `factory` makes of the parameters in `text`. Its ValueError is bad input."""
    bound = bind(name, factory, text)
    try:
        return factory(*bound.args, **bound.kwargs)
    except ValueError as error:
        named = str(error).startswith(name)
        raise InputError(str(error) if named else f"{name}: {error}") from error


def made(name: str, found: Any, text: str, noun: str, is_one: Callable[[Any], bool]) -> Any:
    """`found` if it `is_one` already, or else what it makes of the parameters in `text`."""
    if isinstance(found, type) or (callable(found) and not is_one(found)):
        found, verb = call(name, found, text), "gave"
    elif text.strip():
        raise InputError(f"{name} is no function or class, so it cannot take {text!r}")
    else:
        verb = "is"
    if isinstance(found, type) or not is_one(found):
        what = "a class" if isinstance(found, type) else f"a {type(found).__name__}"
        raise InputError(f"{name} {verb} {what}, not a {noun.title()}")
    return found


def listed(factory: Callable[..., object]) -> list[Parameter]:
    """The parameters of `factory` that have names of their own."""
    return [
        each
        for each in signature(factory).parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _assign(parameters: list[Parameter], text: str) -> dict[str, str]:
    """The text given for each parameter. Bare values fill the parameters in order."""
    names = [each.name for each in parameters]
    positional = [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY]
    given: dict[str, str] = {}
    by_name = False
    for word in map(str.strip, text.split(",") if text.strip() else ()):
        key, equals, value = (part.strip() for part in word.partition("="))
        if not names:
            raise InputError(f"it takes no parameters, but was given {text!r}")
        if equals:
            key, by_name = key.replace("-", "_"), True
            if key not in names:
                raise InputError(f"unknown parameter {key!r}: {suggestion(key, names)}")
        elif by_name or len(given) >= len(positional):
            raise InputError(f"{word!r} belongs to no parameter: write it as NAME=VALUE")
        else:
            key, value = positional[len(given)], word
        if key in given:
            raise InputError(f"{key} is given twice")
        given[key] = value
    return given


def _convert(parameter: Parameter, text: str, factory: Callable[..., object]) -> object:
    """`text` as the first of the parameter's types that can read it. Plain text comes last."""
    options = sorted(_options(_annotation(parameter, factory)), key=lambda option: option is str)
    for option in options:
        with suppress(ValueError, KeyError):
            return _read(option, text)
    wanted = " or ".join(_wanted(option) for option in options)
    raise InputError(f"{parameter.name} must be {wanted}, not {text!r}")


def _annotation(parameter: Parameter, factory: Callable[..., object]) -> Any:
    """The declared type, or else the default's.

    Each is evaluated alone, since the return type may be imported only for type checkers.
    """
    annotation = parameter.annotation
    if isinstance(annotation, str):
        module = sys.modules.get(getattr(factory, "func", factory).__module__)
        try:
            annotation = eval(annotation, getattr(module, "__dict__", {}))
        except NameError:
            annotation = parameter.empty
    if annotation not in (parameter.empty, Any):
        return annotation
    return int | str if parameter.default in (parameter.empty, None) else type(parameter.default)


def _options(annotation: Any) -> list[Any]:
    """The alternatives in a type: classes, and constants wrapped in a tuple."""
    if get_origin(annotation) in (Union, UnionType):
        return [option for member in get_args(annotation) for option in _options(member)]
    if get_origin(annotation) is Literal:
        return [(value,) for value in get_args(annotation)]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [(member,) for member in annotation]
    return [(None,) if annotation in (None, NoneType) else annotation]


def _read(option: Any, text: str) -> object:
    if isinstance(option, tuple) and text.lower() == _spelt(option[0]).lower():
        return option[0]
    if option is bool:
        return _TRUTH[text.lower()]
    if option is int and re.fullmatch(r"[-+]?\d{1,100}", text):
        return int(text)
    if option is float and math.isfinite(float(text)):
        return float(text)
    if option in (str, Path) and text:
        return option(text)
    raise ValueError(text)


def _wanted(option: Any) -> str:
    if isinstance(option, tuple):
        return _spelt(option[0])
    words = {bool: "true or false", int: "a whole number", float: "a number", str: "some text"}
    return {**words, Path: "a path"}.get(option, f"a {option!r}, which cannot be typed")


def _spelt(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
