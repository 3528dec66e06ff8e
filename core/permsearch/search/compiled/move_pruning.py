"""What the moves alone rule out: sequences that need no trying, and depths of the wrong parity."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from permsearch.groups.closure import cancelling_sets
from permsearch.groups.permutations import gather, sorting_parity
from permsearch.model.context import Context
from permsearch.permutation.cases import Case, conjunction, inverse, satisfiable, then
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.structure import tracks_in
from permsearch.search.compiled.arrays import Automaton
from permsearch.search.compiled.rule_arrays import rule_arrays

_COMPOSITION_BUDGET = 5_000_000  # slots, over all sequences compared: more take seconds
_MAX_PAIRS = 1_000_000  # of cases: with more, the automaton costs more to make than it saves
_MOST_FOR_TRIPLES = 12  # cases: with more, sequences of only two are compared
_TASK = "comparing move sequences"

#: The history that the automaton remembers: up to two cases.
LastCases = tuple[int, ...]
#: The cases that may come next, each with the history that it makes.
Row = Sequence[tuple[int, Any]]


class MovePruning:
    """A puzzle's moves as the deepening kernel takes them."""

    def __init__(self, puzzle: PermutationPuzzle, rows: Mapping[Any, Row]) -> None:
        """`rows` are the states of an automaton over the cases, the first being where it starts."""
        self._puzzle, self.rules = puzzle, rule_arrays(puzzle)
        number = {history: n for n, history in enumerate(rows)}
        arcs = [(case, number[after]) for row in rows.values() for case, after in row]
        first = np.cumsum([0, *map(len, rows.values())]).astype(np.int32)
        self.automaton = Automaton(first, np.array(arcs, np.int32).reshape(-1, 2))
        #: The most children that a node can have, and about how many it has.
        self.widest = max(1, len(puzzle.moves))
        later = list(map(len, rows.values()))[1:] or [self.widest]
        self.branching = max(1.3, min(self.widest, sum(later) / len(later)))
        self._odd_slots = _odd_slots(puzzle)

    def parity(self, start: Board) -> int | None:
        """The length of every solution mod 2, if the moves fix it."""
        if self._odd_slots is None:
            return None
        parities = {
            sum(_signs(self._odd_slots, start) + _signs(self._odd_slots, goal)) % 2
            for goal in self._puzzle.goal_patterns
        }
        return parities.pop() if len(parities) == 1 else None


def move_pruning(puzzle: PermutationPuzzle, context: Context) -> MovePruning:
    """The moves with the automaton of `successors`, worked out once for each puzzle."""
    return puzzle._derived.get(
        MovePruning, lambda: MovePruning(puzzle, successors(puzzle, context))
    )


def successors(
    puzzle: PermutationPuzzle, context: Context
) -> dict[LastCases, list[tuple[int, LastCases]]]:
    """For each recent history of cases, the cases that may follow, and the history that makes.

    Of the cheapest solutions, the shortest that is first in move order always survives.
    """
    cases = puzzle.cases
    if len(cases) ** 2 > _MAX_PAIRS:
        return {(): [(case, ()) for case in range(len(cases))]}
    lengths = (2, 3) if len(cases) <= _MOST_FOR_TRIPLES else (2,)
    most_sequences = _COMPOSITION_BUDGET // puzzle.pieces.slots
    length = max((n for n in lengths if len(cases) ** n <= most_sequences), default=1)
    free = length > 1 and not any(case.guard for case in cases)
    kept = _first_spellings(puzzle, length, context) if free else _useful_pairs(puzzle, context)
    memory = length - 1 if free else 1
    rows: dict[LastCases, list[tuple[int, LastCases]]] = {}
    for history in sorted((word for word in kept if len(word) <= memory), key=len):
        words = ((*history, case) for case in range(len(cases)))
        rows[history] = [
            (word[-1], word[-memory:]) for word in words if {word, word[-memory:]} <= kept
        ]
    return rows


def _first_spellings(puzzle: PermutationPuzzle, length: int, context: Context) -> set[LastCases]:
    """With no guards, sequences of equal effect are interchangeable. Keep the first of the
    cheapest of each.
    """
    costs = rule_arrays(puzzle).costs.tolist()
    first: dict[Case, tuple[int, LastCases]] = {Case.identity(puzzle.pieces.slots): (0, ())}
    for size in range(length):
        level = [
            (word, cost, effect) for effect, (cost, word) in first.items() if len(word) == size
        ]
        for word, cost, effect in sorted(level):
            context.report(_TASK, None, len(first))
            for number, case in enumerate(puzzle.cases):
                after = then(effect, case, puzzle.pieces)
                longer = cost + costs[number], (*word, number)
                if longer[0] < first.setdefault(after, longer)[0]:
                    first[after] = longer
    return {word for _, word in first.values()}


def _useful_pairs(puzzle: PermutationPuzzle, context: Context) -> set[LastCases]:
    """Under guards another order may pass through an illegal position. So drop only a case that
    undoes the last one, or whose guard cannot hold after it.
    """
    kept: set[LastCases] = {()}
    for number, case in enumerate(puzzle.cases):
        context.report(_TASK, None, len(kept))
        undo = inverse(case, puzzle.pieces)
        kept.add((number,))
        kept.update(
            (number, following)
            for following, other in enumerate(puzzle.cases)
            if other[:2] != undo[:2]
            and satisfiable(conjunction([*undo.guard, *other.guard]), puzzle.pieces)
        )
    return kept


def _signs(tracks: list[tuple[int, ...]], values: Sequence[int]) -> list[int]:
    """For each track, the parity of the permutation that sorts its distinct `values`."""
    return [sorting_parity(gather(slots, values)) for slots in tracks]


def _odd_slots(puzzle: PermutationPuzzle) -> list[tuple[int, ...]] | None:
    """Sets of slots with distinct pieces, on which together every move is an odd permutation."""
    pieces = puzzle.pieces
    candidates = [
        slots
        for span, counts in zip(pieces.spans, pieces.counts, strict=True)
        if max(counts) == 1
        for slots in tracks_in(puzzle, span)
        if all(goal[slot] != ANY for goal in puzzle.goals.enclosing for slot in slots)
    ]
    signs = [_signs(candidates, case.source) for case in puzzle.cases]
    # Over GF(2), with a bit for each case: tracks whose rows add up to a row of ones.
    rows = [sum(sign << n for n, sign in enumerate(row)) for row in zip(*signs, strict=True)]
    for members in cancelling_sets([*rows, (1 << len(puzzle.cases)) - 1]):
        if len(rows) in members:
            return [candidates[n] for n in members if n < len(rows)]
    return None
