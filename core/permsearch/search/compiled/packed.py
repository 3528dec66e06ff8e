"""The compiled engines of `bfs` and `bidirectional`: searches over packed keys."""

from collections.abc import Callable
from typing import Any

from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables.keys.key_store import Wanted
from permsearch.tables.keys.key_store_kernel import first_match
from permsearch.tables.keys.keyset import KeySet

#: From a state to its neighbours on the side of the root, each after the name of the move between.
Back = Callable[[Board], list[tuple[str, Board]]]


def bfs(puzzle: PermutationPuzzle, start: Board, context: Context) -> Result:
    """For a puzzle given as data. A goal is a mask and a value, so open slots need no listing."""
    if puzzle.is_goal(start):
        return context.solved([])
    tree = KeySet.ahead(puzzle, start, context)
    goals = tree.pack(tuple(max(value, 0) for value in goal) for goal in puzzle.goal_patterns)
    masks = tree.pack(
        tuple(0 if value == ANY else mask for value, mask in zip(goal, tree.key.mask, strict=True))
        for goal in puzzle.goal_patterns
    )
    (tops,) = tree.pack([tuple(mask - mask // 2 for mask in tree.key.mask)])

    def first_goal(keys: Array) -> int | None:
        row = first_match(keys, goals, masks, tops, puzzle.goals.wrong)
        return None if row < 0 else row

    return grow_to_goal(tree, first_goal, puzzle.predecessors, context)


def grow_to_goal(tree: KeySet, first_goal: Wanted, back: Back, context: Context) -> Result:
    """Grow levels from a start that is no goal, until one holds a goal."""
    tree.advance()
    depth = 0
    while depth < len(tree.levels):
        context.reach(depth := depth + 1)
        for solved in tree.grow(wanted=first_goal):
            if solved is not None:
                end = tree.state(solved)
                return context.solved(reversed(_moves_to_root(tree, end, back)))
            context.check()
    return context.unsolvable()


def bidirectional(puzzle: PermutationPuzzle, start: Board, context: Context) -> Result:
    """For a puzzle given as data."""
    if puzzle.is_goal(start):
        return context.solved([])
    context.check()  # on a huge puzzle, setting up either side takes most of a second
    ahead = KeySet.ahead(puzzle, start, context)
    context.check()
    return grow_together(puzzle, ahead, KeySet.behind(puzzle, context), context)


def grow_together(puzzle: Puzzle[Any], ahead: KeySet, behind: KeySet, context: Context) -> Result:
    """Grow the side with the smaller last level, until it meets the other."""
    ahead.advance()
    behind.advance()
    length = 1
    while len(ahead.levels) + len(behind.levels) > length:  # until a side stops growing
        context.reach(length)
        length += 1
        growing, other = sorted((ahead, behind), key=lambda tree: len(tree.levels[-1]))
        for met in growing.grow(other.store.memory, other.store.first_held):
            if met is not None:
                middle = growing.state(met)
                there = reversed(_moves_to_root(ahead, middle, puzzle.predecessors))
                return context.solved([*there, *_moves_to_root(behind, middle, puzzle.successors)])
            context.check()
    return context.unsolvable()


def _moves_to_root(tree: KeySet, state: Board, back: Back) -> list[str]:
    """The moves between `state` and a root, the nearest first.

    No parents are stored. A state's parent is the lowest-numbered of the states that `back` gives.
    """
    names, (number,) = [], tree.store.find(tree.pack([state])).tolist()
    while number not in tree.levels[0]:
        options = back(state)
        numbers = tree.store.find(tree.pack(neighbour for _, neighbour in options)).tolist()
        earlier = [found for found in numbers if 0 <= found < number]
        if not earlier:
            raise InputError(
                f"no move undoes one that was made at {state}, so it is not reversible"
            )
        number = min(earlier)
        name, state = options[numbers.index(number)]
        names.append(name)
    return names
