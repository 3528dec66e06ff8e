"""The default text of a state: text stands for itself, and any other value is written in Python."""

from contextlib import suppress
from typing import Any

from permsearch.model.text import clean, split_labels


def read_literal(text: str, sample: Any = None) -> Any:
    """The value that `text` spells, of the kind of the state `sample`. Nothing is executed.

    Lists and sets become tuples and frozensets. A flat tuple may be typed as its labels: `1 2 3`.
    """
    import ast

    if isinstance(sample, str):
        return text
    kind = type(sample)
    classes: dict[str, Any] = {"frozenset": frozenset, kind.__name__: kind}

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Tuple(items) | ast.List(items):
                return tuple(map(value, items))
            case ast.Set(items):
                return frozenset(map(value, items))
            case ast.Call(ast.Name(name), given, named) if name in classes:
                keywords = {str(each.arg): value(each.value) for each in named}
                return classes[name](*map(value, given), **keywords)
        return ast.literal_eval(node)

    with suppress(SyntaxError, ValueError, TypeError, RecursionError):
        found = value(ast.parse(clean(text).strip(), mode="eval").body)
        if sample is None or isinstance(found, kind) or {kind, type(found)} == {int, float}:
            return found
    if kind is tuple and (parts := set(map(type, sample))) in ({int}, {str}):
        with suppress(ValueError):
            return tuple(map(parts.pop(), split_labels(text, len(sample))))
    like = "a Python value" if sample is None else f"a value like {sample!r:.60}"
    raise ValueError(f"write {like}, or give the puzzle a `parse`")
