"""Text as people type and save it."""

import re


def split_labels(text: str, expected: int | None = None) -> list[str]:
    """The labels in a typed state. Runs of characters are split if that gives `expected` labels."""
    words = re.findall(r"[^\s,/]+", text)
    if (
        expected is not None
        and len(words) != expected
        and (len(words) == 1 or sum(map(len, words)) == expected)
    ):
        return list("".join(words))
    return words
