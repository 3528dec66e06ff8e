"""Parsing JSON and TOML, and checked access to the values in them."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from permsearch.formats.input import notice
from permsearch.model.errors import InputError, excerpt, suggestion
from permsearch.model.text import clean
from permsearch.permutation.notation.definition import about

T = TypeVar("T")

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|(?://|#).*')
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "a table of keys and values",
    type(None): "null",
}


def decode(parser: Callable[[str], T], text: str) -> T:
    """Parse `text` as it is, so that strings keep their characters, or else cleaned."""
    try:
        try:
            return parser(text)
        except ValueError:
            return parser(clean(text))
    except RecursionError:
        raise InputError("brackets are nested too deeply") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def load_json(text: str) -> Any:
    """JSON, which may have comments. A repeated key is refused, since one would be dropped."""

    def parse(text: str) -> Any:
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)

    with about("not valid JSON"):
        return decode(parse, text)


def _number(text: str) -> float:
    """A decimal number, but 3.0 is the whole number 3, since JSON does not tell them apart."""
    return int(value) if (value := float(text)).is_integer() else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    items: dict[str, Any] = {}
    for key, value in pairs:
        if key in items:
            raise InputError(f"the key {excerpt(key)} appears twice")
        items[key] = value
    return items


def flattened(value: object, separator: str = " ") -> str:
    """A state that was written as a list, or a list of rows, as text."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return separator.join(map(flattened, value)) if isinstance(value, list | tuple) else str(value)


def expect(value: object, kind: type[T], what: str) -> T:
    """`value`, which must be of exactly this kind: true is no number."""
    if type(value) is not kind:
        raise InputError(
            f"{what} must be {_KINDS[kind]}, not {_KINDS.get(type(value), 'a date or time')}"
        )
    return value


def list_of(value: object, kind: type[T], what: str, length: int | None = None) -> list[T]:
    """A list of one kind of value, of `length` items if that is given."""
    items = expect(value, list, what)
    if length not in (None, len(items)):
        raise InputError(f"{what} must have {length} items, not {len(items)}")
    if kind is int and not all(type(item) is int and abs(item) < 10**9 for item in items):
        raise InputError(f"{what} must hold only whole numbers, unquoted, of at most nine digits")
    return [expect(item, kind, f"each item of {what}") for item in items]


def optional_row(items: dict[str, Any], key: str, size: int) -> list[int]:
    """A number for each slot, or zeros where the row is left out."""
    return [0] * size if items.get(key) is None else list_of(items[key], int, key, size)


def whole(value: object, what: str) -> int:
    """A whole number of at most nine digits."""
    if abs(number := expect(value, int, what)) >= 10**9:
        raise InputError(f"{what} is too large")
    return number


def table(value: object, keys: Collection[str], what: str) -> dict[str, Any]:
    """A table with no other keys than `keys`."""
    items = expect(value, dict, what)
    for key in items:
        if key not in keys:
            raise InputError(f"unknown key {excerpt(key)} in {what}: {suggestion(key, keys)}")
    return items


def notice_other_keys(items: dict[str, Any], keys: Collection[str], where: str) -> None:
    """Warn of the first few keys that are not among `keys`. Other programs' formats allow them."""
    for key in [key for key in items if key not in keys and key != "$schema"][:10]:
        notice(f"{where}: the key {excerpt(key)} is not used")


def required(items: dict[str, Any], *spellings: str) -> Any:
    """The value under a key, which may have had other spellings."""
    found = [key for key in spellings if key in items]
    if len(found) > 1:
        raise InputError(f"give {found[0]!r} or {found[1]!r}, not both")
    if not found:
        raise InputError(f"the key {spellings[0]!r} is missing")
    return items[found[0]]
