"""The compiled engines of `bfs` and `bidirectional`: the same searches over packed keys."""

from collections.abc import Callable

import numpy as np

from permsearch.kernels.arrays import Steps
from permsearch.model.context import Context
from permsearch.model.result import Result
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.compiling import backward_steps, forward_steps
from permsearch.tables.keyset import KeySet


def _steps(puzzle: PermutationPuzzle, make: Callable[[PermutationPuzzle], Steps]) -> Steps:
    if make not in puzzle._memo:
        puzzle._memo[make] = make(puzzle)
    steps: Steps = puzzle._memo[make]
    return steps


def bfs(puzzle: PermutationPuzzle, start: Board, context: Context) -> Result:
    """As `search.bfs.bfs`. A goal is a mask and a value, so that open slots need no listing."""
    if puzzle.is_goal(start):
        return context.solved([])
    tree = KeySet(puzzle.pieces, _steps(puzzle, forward_steps), [start], context)
    goals = tree.pack(tuple(max(value, 0) for value in goal) for goal in puzzle.patterns)
    masks = tree.pack(
        tuple(0 if value == ANY else mask for value, mask in zip(goal, tree.key.mask, strict=True))
        for goal in puzzle.patterns
    )
    while tree.levels[-1]:
        context.reach(len(tree.levels))
        for new in tree.deepen():
            solved = np.zeros(len(new), bool)
            for goal, mask in zip(goals, masks, strict=True):
                words = zip(tree.keys[new.start :].T, mask, goal, strict=True)
                solved |= np.logical_and.reduce(
                    [word & bits == value for word, bits, value in words]
                )
                context.report("searching", context.lower_bound, context.generated)
            if solved.any():
                end = tree.state(new[int(solved.argmax())])
                return context.solved(reversed(_moves_to_root(tree, end, puzzle.predecessors)))
            del words
            context.check()
    return context.unsolvable()


def bidirectional(puzzle: PermutationPuzzle, start: Board, context: Context) -> Result:
    """As `search.bidirectional.bidirectional`."""
    if puzzle.is_goal(start):
        return context.solved([])
    ahead = KeySet(puzzle.pieces, _steps(puzzle, forward_steps), [start], context)
    behind = KeySet(puzzle.pieces, _steps(puzzle, backward_steps), puzzle.goals, context)
    while ahead.levels[-1] and behind.levels[-1]:
        context.reach(len(ahead.levels) + len(behind.levels) - 1)
        growing, other = sorted((ahead, behind), key=lambda tree: len(tree.levels[-1]))
        for new in growing.deepen(other.memory):
            met = other.find(growing.keys[new.start :]) >= 0
            if met.any():
                middle = growing.state(new[int(met.argmax())])
                there = reversed(_moves_to_root(ahead, middle, puzzle.predecessors))
                return context.solved([*there, *_moves_to_root(behind, middle, puzzle.successors)])
            context.check()
    return context.unsolvable()


def _moves_to_root(
    tree: KeySet, state: Board, back: Callable[[Board], list[tuple[str, Board]]]
) -> list[str]:
    """No links are kept: a state was found from the lowest-numbered of its neighbours."""
    names, (number,) = [], tree.find(tree.pack([state])).tolist()
    while number not in tree.levels[0]:
        options = back(state)
        numbers = tree.find(tree.pack(neighbour for _, neighbour in options)).tolist()
        number = min(found for found in numbers if found >= 0)
        name, state = options[numbers.index(number)]
        names.append(name)
    return names
