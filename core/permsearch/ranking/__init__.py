"""Bijections between states and integers.

Read `base.py` first, then `permutations.py`.
"""

from permsearch.ranking.groups import GroupRanker
from permsearch.ranking.multisets import MultisetRanker
from permsearch.ranking.permutations import (
    CantorRanker,
    EvenRanker,
    KOfNRanker,
    MyrvoldRuskeyRanker,
)
from permsearch.ranking.products import MixedRadixRanker, ProductRanker

__all__ = [
    "CantorRanker",
    "EvenRanker",
    "GroupRanker",
    "KOfNRanker",
    "MixedRadixRanker",
    "MultisetRanker",
    "MyrvoldRuskeyRanker",
    "ProductRanker",
]
