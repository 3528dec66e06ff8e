"""The spellings that cubing.js maps onto reserved names of moves: `(1, -2) /`, `UR3+`, `R--`."""

import re
from collections.abc import Container

from permsearch.model.sequences import bare_sequence

_PAIR = r"\(\s*(-?[0-9]+)\s*,\s*(-?[0-9]+)\s*\)"
_SIGNED = r"(?<![^\s(\[,:])([A-Za-z]+)([0-9]*)(\+\+?|--?)(?![^\s)\],:])"


def with_reserved_names(text: str, names: Container[str]) -> str:
    """A sequence with those spellings replaced, wherever `names` has the move that one means."""

    def signed(found: re.Match[str]) -> str:
        family, amount, signs = found.groups()
        name = f"{family}_{'PLUS' * len(signs)}_"
        if found[0] in names or name not in names:
            return found[0]
        return name + amount + "'" * (signs[0] == "-")

    def pair(found: re.Match[str]) -> str:
        up, down = (amount.lstrip("-") + "'" * (amount[0] == "-") for amount in found.groups())
        return f"(U_SQ_{up} D_SQ_{down})"

    if all(word in names for word in text.split()):
        return text
    replaced = bare = bare_sequence(text, names)
    if "_SLASH_" in names:
        replaced = re.sub(_PAIR, pair, bare).replace("/", " _SLASH_ ")
    replaced = re.sub(_SIGNED, signed, replaced)
    return text if replaced == bare else replaced
