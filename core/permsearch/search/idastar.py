"""Iterative-deepening A*."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.search.informed import Heuristic, Informed
from permsearch.search.lookout import Lookout
from permsearch.tables.engine import compilable, compiled


class IdaStar(Informed):
    """Depth-first search under a rising bound. It needs memory only for its heuristic."""

    _wary = False

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        data, lookout = compilable(puzzle, context), Lookout(puzzle, start, context, self._wary)
        reference = partial(idastar, lookout=lookout)
        if data is None or (puzzle.has_heuristic and context.engine == "auto"):
            return self.in_python(reference, puzzle, start, context)
        if result := self.unaided(reference, puzzle, start, context):
            return result
        with compiled(context):
            from permsearch.search.deepening import deepen

            return deepen(data, start, context, lookout)


class WaryIdaStar(IdaStar):
    """Keeps a lookout even where the start is known to be solvable."""

    _wary = True


def idastar(
    puzzle: Puzzle[Any], start: Any, heuristic: Heuristic, context: Context, lookout: Lookout
) -> Result:
    """Each pass raises the bound to the least total that the last one cut off."""
    bound: float = heuristic(start)
    while bound < math.inf:
        context.reach(int(bound))
        path: dict[Any, str] = {}  # in order: each state, and the move that led to it
        choices: list[Iterator[tuple[str, Any]]] = [iter([("", start)])]
        least_cut = math.inf
        while choices:
            name, state = next(choices[-1], (None, None))
            if name is None:
                choices.pop()
                if path:
                    path.popitem()
            elif state in path:
                continue
            elif (total := len(path) + heuristic(state)) > bound:
                least_cut = min(least_cut, total)
            elif puzzle.is_goal(state):
                return context.solved([*path.values(), name][1:])
            else:
                path[state] = name
                successors = puzzle.successors(state)
                context.expand(len(successors))
                choices.append(iter(successors))
        bound = least_cut
        if result := lookout.look(share=4):
            return result
    return context.unsolvable()
