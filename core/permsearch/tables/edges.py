"""A small state space as an edge list."""

import os
from contextlib import ExitStack
from typing import Any, TextIO

from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.tables import choose_builder, forward, levels
from permsearch.tables.tree import Tree

_NUMBER_SIGN = "\uff03"  # NetworkX cuts a line at #. We read this full-width form as that.


def write(
    puzzle: Puzzle[Any], file: str | os.PathLike[str] | TextIO, context: Context, start: Any = None
) -> int:
    """Write a line of state, child and move for each edge, and return how many there are.

    The whole space is listed first, so a limit leaves no half-written file.
    """
    start = forward.origin(puzzle, start, context)
    searched = puzzle if start is None else forward.reversed_from(puzzle, start)
    choose_builder.choose(searched, context, table=False)  # refuses a space known to be too large
    levels.deepen(tree := Tree.behind(searched, context), context.limits.depth)
    states, key = tree.states(), puzzle.key if puzzle.has_key else lambda state: state
    names = {key(state): " ".join(puzzle.format(state).split()) for state in states}
    moves = {move.name for move in puzzle.moves} or {
        move for state in states for move, _ in puzzle.successors(state)
    }
    if any("#" in name for name in [*names.values(), *moves]):
        context.notice(
            "the edge list has a full-width number sign for each #, which starts a comment"
        )
    count = 0
    with ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            try:
                file = stack.enter_context(open(file, "w", encoding="utf-8"))
            except OSError as error:
                raise InputError(f"cannot write {file}: {error.strerror}") from None
        for state, name in zip(states, names.values(), strict=True):
            for move, child in puzzle.successors(state):
                if (to := names.get(key(child))) is not None:
                    file.write(f"{name}\t{to}\t{move}\n".replace("#", _NUMBER_SIGN))
                    count += 1
    return count
