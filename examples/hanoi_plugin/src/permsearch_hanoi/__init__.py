"""The Tower of Hanoi, as a plugin. Every command imports this module, so it stays small."""

from permsearch import hookimpl


@hookimpl
def permsearch_puzzles() -> dict[str, str]:
    return {"hanoi": "permsearch_hanoi.puzzle:Hanoi"}
