"""The laws that a puzzle must obey, and Hypothesis strategies. Needs the `testing` extra.

Read `laws.py` first.
"""

from permsearch.model.errors import needs

with needs("testing"):
    import hypothesis  # noqa: F401

from permsearch.testing.draws import moves, states
from permsearch.testing.laws import LAWS, Finding, LawError, check, findings, law_tests
from permsearch.testing.small_puzzles import FEATURES, puzzles

__all__ = [
    "FEATURES",
    "LAWS",
    "Finding",
    "LawError",
    "check",
    "findings",
    "law_tests",
    "moves",
    "puzzles",
    "states",
]
