"""A trial of the python engine, for spaces so deep and thin that it is the faster one.

A compiled level costs as much as some dozens of nodes in Python, however few states it holds. So a
census or a table begins in Python, and stays there while its levels are smaller than that on
average. Most spaces end the trial within a few levels, and it never costs more than they will.
"""

from permsearch.model import machine
from permsearch.permutation.as_data import as_data
from permsearch.tables.tree import Tree


class TooWide(Exception):
    """Ends the trial: the compiled engine should start from the beginning."""


class ThinTree(Tree):
    """The tree of a puzzle given as data, while it is thin and leaves most of the memory free."""

    def advance(self) -> int:
        puzzle, context = as_data(self._puzzle), self._context
        assert puzzle
        states = len(self.links) or puzzle.goals.bound
        nodes = states * len(puzzle.moves) * machine.node_weight(puzzle.pieces.slots)
        wide = nodes > (len(self.counts) + 1) * machine.NODES_WHILE_LEVEL_STARTS
        if wide or context.engine != "auto" or context.claimed > context.memory // 4:
            raise TooWide
        return super().advance()
