"""Move sequences as people write them."""

import re
from collections.abc import Container

from permsearch.model.errors import InputError


def read_sequence(text: str, names: Container[str]) -> list[tuple[str, int]]:
    """The moves in `text`, each as a name from `names` and a non-zero signed amount."""
    steps = []
    for token in text.replace(",", " ").split():
        match = re.fullmatch(r"\(?(.*?)\)?(\d*)('?)", token)
        if token in names:
            steps.append((token, 1))
        elif match and match[1] in names:
            steps.append((match[1], int(match[2] or 1) * (-1 if match[3] else 1)))
        else:
            raise InputError(f"unknown move {token!r}")
    return steps
