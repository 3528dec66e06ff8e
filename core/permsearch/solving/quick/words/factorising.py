"""Solving a query by word tables: which table serves each goal, and how wide each beam is."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count, islice
from time import monotonic
from typing import NamedTuple

from permsearch.groups.tracks import find_tracks
from permsearch.model.context import Context
from permsearch.model.derived import Kept
from permsearch.permutation.goals import misses
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.solvability.shapes import Shape, carried
from permsearch.solving.quick.method import Best
from permsearch.solving.quick.words import word_table
from permsearch.solving.quick.words.alphabet import Alphabet
from permsearch.solving.quick.words.group import Group
from permsearch.solving.quick.words.walks import Steps, Walk, goal_shapes, routes, steps_of
from permsearch.solving.quick.words.word_search import WordSearch
from permsearch.solving.quick.words.word_table import WordTable
from permsearch.tables.store import cache

#: The points in the images of a table. A smaller one is built when the time limit is near.
FULL, FAIR, ROUGH = 24_000_000, 6_000_000, 1_500_000
_TIME_FOR_FULL, _TIME_FOR_FAIR = 30, 4  # seconds
_BYTES_A_POINT, _BYTES_A_LEAST_POINT = 24, 6  # while building; where a cell has only two words

_FIRST_NODES, _LEAST_WIDTH, _MOST_FIRST_WIDTH = 100_000, 20, 2_000  # the nodes of all levels
_GROWTH = 6
_MOST_GOALS = 8
_SHARE = 0.9  # of the time left, that the last beam aims to take
_LONGEST_SOLUTION = 10_000_000  # in cost: the inverse of a one-way move can be any length


class Tables:
    """The word tables of one group."""

    def __init__(self, group: Group, name: str) -> None:
        self.group, self._name = group, name
        self.alphabet = Alphabet(group)
        self._kept: dict[int, Kept[WordTable]] = {}

    def size(self, most: int, context: Context) -> int:
        """The largest that memory allows, and that is at hand or has at `most` so many points."""
        points = FULL
        while points > ROUGH // 16 and points * _BYTES_A_POINT > context.memory:
            points //= 4
        if most == FAIR and FAIR in self._kept:
            most = ROUGH  # it is at hand, or else an earlier query ran out of time building it
        while points > most and not self._at_hand(points):
            points //= 4
        return points

    def table(self, points: int, context: Context) -> WordTable:
        """The table of that `size`."""
        if points == ROUGH and not self._kept and context.seconds_left < _TIME_FOR_FULL:
            context.notice("using rough word tables: `table --quick` builds better ones")
        kept = self._kept.setdefault(points, Kept())
        if (table := kept.use(context)) is None:
            table = word_table.obtain(self.group, self.alphabet, points, self._name, context)
            kept.keep(table, table.size, context)
        return table

    def _at_hand(self, points: int) -> bool:
        kept = points in self._kept and self._kept[points].value
        return bool(kept or cache.find(word_table.table_key(self.group, self.alphabet, points)))


def tables(puzzle: PermutationPuzzle, shape: Shape, context: Context) -> Tables | None:
    """For the goals of this shape. None if guards leave no group to work in."""
    if (found := routes(puzzle, shape)) is None:
        return None

    def make() -> Tables:
        steps = steps_of(puzzle)
        context.require(_least_bytes(steps), "the smallest word table")
        goals = (goal for goal in puzzle.goal_patterns if shape in goal_shapes(puzzle, goal))
        goal = min(goals, key=lambda goal: goal.count(ANY))
        return Tables(Group(steps, found.closed, goal, context.check), puzzle.name)

    return puzzle._derived.get((Tables, shape), make)


def _least_bytes(steps: Steps) -> int:
    """A level has a cell for half the points of its track, and each holds two permutations."""
    tracks = find_tracks(steps.effects, steps.moduli)
    cells = sum(len(track.slots) ** 2 * track.modulus for track in tracks) // 2
    return _BYTES_A_LEAST_POINT * (cells + len(steps.moduli)) * sum(steps.moduli)


def prepare(puzzle: PermutationPuzzle, context: Context) -> None:
    """Build and store the table for the first goal."""
    for shape in islice(goal_shapes(puzzle, puzzle.goal_patterns[0]), 1):
        if found := tables(puzzle, shape, context):
            found.table(found.size(FULL, context), context)


class _Target(NamedTuple):
    """One goal in one shape: the walk to that shape, and the search for the rest."""

    approach: Walk
    search: WordSearch
    alphabet: Alphabet
    points: int


def _targets(
    puzzle: PermutationPuzzle, start: Board, most: int, context: Context
) -> Iterator[_Target]:
    """The nearest goals first."""
    steps = steps_of(puzzle)
    for goal in sorted(puzzle.goal_patterns, key=lambda goal: misses(goal, start)):
        for shape in goal_shapes(puzzle, goal):
            context.check()
            if (ways := routes(puzzle, shape)) is None:
                return
            approach = ways.approach(start)
            if approach is not None and (found := tables(puzzle, shape, context)):
                state = start
                for step in approach:
                    state = carried(state, steps.effects[step], puzzle.pieces)
                points = found.size(most, context)
                search = WordSearch(found.table(points, context), state, goal, puzzle.goals.wrong)
                yield _Target(approach, search, found.alphabet, points)


def rounds(puzzle: PermutationPuzzle, start: Board, best: Best, context: Context) -> Iterator[int]:
    """Under a time limit, a rough table gives an answer before a larger one is begun.

    A fair one gains its own query little, but it is stored, and later solutions are shorter.
    """
    beams = _beams(
        puzzle, start, best, FULL if context.seconds_left == math.inf else ROUGH, context
    )
    for points in islice(beams, 1):
        yield points
        left = context.seconds_left
        most = FULL if left > _TIME_FOR_FULL else FAIR if left > _TIME_FOR_FAIR else ROUGH
        if points < most and left < math.inf:
            beams = _beams(puzzle, start, best, most, context)
    yield from beams


def _beams(
    puzzle: PermutationPuzzle, start: Board, best: Best, most: int, context: Context
) -> Iterator[int]:
    """Ever wider beams. After each, yields the size of its table."""

    def attempt(target: _Target, width: int, seconds: float = math.inf) -> float:
        """The cost of the solution that a beam finds and offers."""
        word = target.search.run(width, context, seconds)
        cost = math.inf if word is None else target.alphabet.grammar.cost[word].sum()
        if word is None or cost > _LONGEST_SOLUTION * max(steps_of(puzzle).costs, default=1):
            return math.inf
        best.offer(steps_of(puzzle).names(start, [*target.approach, *target.alphabet.spell(word)]))
        return float(cost)

    solved: list[tuple[float, _Target, float]] = []
    for widening in count():  # a choice among identical pieces may lead nowhere
        may_widen = False
        for target in _targets(puzzle, start, most, context):
            width = _FIRST_NODES // max(target.search.levels, 1)
            width = min(max(width, _LEAST_WIDTH), _MOST_FIRST_WIDTH) * _GROWTH**widening
            began, width = monotonic(), min(width, widest := target.search.widest(context))
            if (cost := attempt(target, width)) < math.inf:
                solved.append((cost, target, monotonic() - began))
            may_widen |= target.search.narrowed and width < widest
            if len(solved) >= (1 if steps_of(puzzle).guarded else _MOST_GOALS):
                break
        if solved:
            break
        if not may_widen:
            return
        yield target.points
    _, target, seconds = min(solved, key=lambda each: each[0])
    while target.search.narrowed and width < target.search.widest(context):
        yield target.points
        planned = _next_duration(seconds, context.seconds_left * _SHARE)
        width = int(width * min(planned / seconds, _GROWTH**2))
        began, width = monotonic(), min(max(width, _LEAST_WIDTH), target.search.widest(context))
        attempt(target, width, planned if context.limits.time else math.inf)
        seconds = monotonic() - began


def _next_duration(last: float, left: float) -> float:
    """Each beam takes several times as long as the last, so that the final one has most time."""
    if left == math.inf:
        return last * _GROWTH
    while left > last * _GROWTH**2:
        left /= _GROWTH
    return left
