"""Counting forward from a state, as a search backward over the moves undone."""

from typing import Any

from attrs import evolve

from permsearch.model.context import Context
from permsearch.model.puzzle import Puzzle
from permsearch.model.steps import StepFunction
from permsearch.permutation.as_data import as_data, over_arrays
from permsearch.permutation.cases import Cases, inverse, overlap
from permsearch.permutation.puzzle import PermutationPuzzle


def origin(puzzle: Puzzle[Any], start: Any, context: Context) -> Any:
    """The state to count forward from: `start`, or the puzzle's own if no other count can run."""
    if start is None and puzzle.start is not None and puzzle.why_not_backward:
        context.notice(f"counting forward from the start of {puzzle.name}")
        return puzzle.start
    return start


def reversed_from(puzzle: Puzzle[Any], start: Any) -> Puzzle[Any]:
    """A puzzle in which a state is as far from the goal as it lies after `start` in `puzzle`."""
    start = puzzle.state(start)
    if arrays := over_arrays(puzzle):
        return arrays.reversed_from(start)
    if (data := as_data(puzzle)) is None:
        return _Reversed(puzzle, start)
    if not data.reversible:
        data = evolve(data, generators=_undone(data), metric="one-way", extras={}, costs={})
    return evolve(data, goal_patterns=(start,), wrong=0, estimate=None)


def _undone(puzzle: PermutationPuzzle) -> dict[str, Cases]:
    """Where two cases of a move can lead to one state, undoing each is a move of its own."""
    moves: list[Cases] = []
    for move in puzzle.moves:
        cases = tuple(inverse(case, puzzle.pieces) for case in move.cases)
        moves += [(case,) for case in cases] if overlap(cases, puzzle.pieces) else [cases]
    return {f"M{number}": cases for number, cases in enumerate(moves)}


class _Reversed(Puzzle[Any]):
    """Of a hand-written puzzle, only what a search from the goals needs."""

    def __init__(self, puzzle: Puzzle[Any], start: Any) -> None:
        if puzzle._overrides("successors"):
            puzzle.successors(start)  # which shows whether its moves have costs
        self._puzzle, self.name, self.moves, self.goals = puzzle, puzzle.name, (), [start]
        self._reader, self.has_key = puzzle._reader, puzzle.has_key

    def parse(self, text: str) -> Any:
        return self._puzzle.parse(text)

    def format(self, state: Any) -> str:
        return self._puzzle.format(state)

    def key(self, state: Any) -> Any:
        return self._puzzle.key(state)

    def predecessors(self, state: Any) -> list[tuple[str, Any]]:
        return self._puzzle.successors(state)

    def _as_written(self, method: str) -> StepFunction:
        return self._puzzle._as_written("successors")
