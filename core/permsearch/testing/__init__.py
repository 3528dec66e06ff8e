"""The laws that a puzzle must obey, and Hypothesis strategies. Needs the `testing` extra."""

from permsearch.model.errors import needs

with needs("testing"):
    from permsearch.testing.draws import moves, states
    from permsearch.testing.small_puzzles import FEATURES, puzzles

__all__ = ["FEATURES", "moves", "puzzles", "states"]
