"""What the moves alone rule out: sequences that need no trying, and depths of the wrong parity.

A sequence is *redundant* if another has the same effect, and is cheaper, shorter, or else earlier
in move order. An automaton over the last few moves skips those, as Taylor and Korf (1993) do.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from permsearch.groups.closure import cancelling_sets
from permsearch.groups.permutations import gather, sorting_parity
from permsearch.jit.arrays import Array
from permsearch.model.context import Context
from permsearch.permutation.cases import conjunction, inverse, satisfiable
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.structure import tracks_in
from permsearch.search.compiled.arrays import Automaton
from permsearch.search.compiled.rule_arrays import rule_arrays

_COMPOSITION_BUDGET = 5_000_000  # slots, over all sequences compared: more take seconds
_MAX_PAIRS = 1_000_000  # of cases: with more, the automaton costs more to make than it saves
_MOST_FOR_TRIPLES = 12  # cases: with more, sequences of only two are compared
_LONGEST = 16  # cases in a sequence, however many sequences may be compared
_SEQUENCES_A_REDUNDANT = 100  # with more redundant ones than that, the automaton outgrows the cache
_BYTES_A_SEQUENCE = 100  # while it is compared, beside three copies of its effect
_TASK = "comparing move sequences"

#: The history that the automaton remembers: the last cases, as far back as they can matter.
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


def move_pruning(puzzle: PermutationPuzzle, context: Context, sequences: int = 0) -> MovePruning:
    """The moves with the automaton of `successors`, worked out once for each puzzle."""
    return puzzle._derived.get(
        (MovePruning, sequences),
        lambda: MovePruning(puzzle, successors(puzzle, context, sequences)),
    )


def successors(
    puzzle: PermutationPuzzle, context: Context, sequences: int = 0
) -> dict[LastCases, list[tuple[int, LastCases]]]:
    """For each recent history of cases, the cases that may follow, and the history that makes.

    Of the cheapest solutions, the shortest that is first in move order always survives. It compares
    sequences of two or three cases, or for a long search the shortest so many `sequences`.
    """
    every = range(len(puzzle.cases))
    if len(every) ** 2 > _MAX_PAIRS:
        return {(): [(case, ()) for case in every]}
    points, most = sum(puzzle.pieces.slot_moduli), _COMPOSITION_BUDGET // puzzle.pieces.slots
    guarded = any(case.guard for case in puzzle.cases)
    free = not guarded and len(every) ** 2 <= most
    followers = [every for _ in every] if free else _useful_followers(puzzle, context)
    redundant: set[LastCases] = set()
    if sequences and (free or (guarded and _first_guard_decides(puzzle, followers))):
        room = context.spare_memory // 4 // (_BYTES_A_SEQUENCE + 3 * points)
        redundant = _redundant(puzzle, followers, _LONGEST, min(sequences, room), context)
    elif free:
        longest = 3 if len(every) <= _MOST_FOR_TRIPLES else 2
        redundant = _redundant(puzzle, followers, longest, most, context)
    return _automaton(followers, redundant)


def _automaton(
    followers: Sequence[Sequence[int]], redundant: set[LastCases]
) -> dict[LastCases, list[tuple[int, LastCases]]]:
    """Aho and Corasick's automaton, which lets no `redundant` sequence end.

    A history is the last case, or a longer end that may grow into a redundant sequence. It starts
    from the row of its next shorter end that is a history.
    """
    beginnings = {word[:end] for word in redundant for end in range(2, len(word))}
    singles = {case: (case, (case,)) for case in range(len(followers)) if (case,) not in redundant}
    rows: dict[LastCases, list[tuple[int, LastCases]]] = {(): list(singles.values())}
    waiting: list[tuple[LastCases, LastCases]] = [((case,), ()) for case in singles]
    for history, shorter in waiting:
        row = rows[history] = []
        first = (singles[case] for case in followers[history[0]] if case in singles)
        for case, after in rows[shorter] if shorter else first:
            if (word := (*history, case)) not in redundant:
                row.append((case, word if word in beginnings else after))
                waiting += [(word, after)] * (word in beginnings)
    return rows


def _redundant(
    puzzle: PermutationPuzzle,
    followers: Sequence[Sequence[int]],
    longest: int,
    most: int,
    context: Context,
) -> set[LastCases]:
    """Redundant sequences of up to `longest` cases. Past two, it compares at most `most`.

    A sequence must be legal wherever its first case is. Then two are interchangeable if they begin
    under the same guard and permute alike, and those two things together are its `effect`.
    """
    moduli, cases, costs = puzzle.pieces.slot_moduli, puzzle.cases, rule_arrays(puzzle).costs
    starts, guards = [0, *accumulate(moduli)], [(), *(case.guard for case in cases)]
    guard = starts[-1]  # the column of an effect after those of the points
    moved = [[*case.unguarded.points(starts, moduli), guard] for case in cases]
    kind = np.min_scalar_type(max(guard, len(cases)))
    effects, prices = np.array([[*range(guard), 0]], kind), np.zeros(1, np.int64)
    words = np.zeros((1, longest), np.int16)  # [sequence, place]: its case + 1, and then zeros
    may_follow = np.zeros((1 + len(cases), len(cases)), bool)  # [last case + 1, case]
    for row, allowed in zip(may_follow, [range(len(cases)), *followers], strict=True):
        row[list(allowed)] = True
    redundant: set[LastCases] = set()
    level = np.zeros(1, int)
    for length in range(longest):
        lasts = words[level, max(length - 1, 0)]
        too_many = len(words) + may_follow.sum(axis=1)[lasts].sum() > most
        if length > 1 and (too_many or len(redundant) > most / _SEQUENCES_A_REDUNDANT):
            break
        parents, added = np.nonzero(may_follow[lasts])  # in move order
        longer, made = words[level[parents]], effects[level[parents]]
        longer[:, length] = added + 1
        for case in range(len(cases)):
            context.report(_TASK, None, len(words))
            rows = np.flatnonzero(added == case)
            made[rows] = made[rows][:, moved[case]]
            if not length:
                made[rows, guard] = guards.index(cases[case].guard)
        prices = np.concatenate([prices, prices[level[parents]] + costs[added]])
        known, words, effects = len(words), np.vstack([words, longer]), np.vstack([effects, made])
        kept = ~_beaten(effects, prices)
        for row in (words[~kept] - 1).tolist():
            word = tuple(case for case in row if case >= 0)
            if redundant.isdisjoint(word[first:] for first in range(1, len(word))):
                redundant.add(word)
        words, effects, prices = words[kept], effects[kept], prices[kept]
        level = np.arange(np.count_nonzero(kept[:known]), len(words))
    return redundant


def _beaten(effects: Array, prices: Array) -> Array:
    """Which rows have the effect of a cheaper row, or of an earlier one that is as cheap."""
    hashes = np.zeros(len(effects), np.int64)
    for column in effects.T:
        hashes = hashes * 1_000_003 + column
    order = np.lexsort([prices, hashes])
    pairs = np.flatnonzero(np.diff(hashes[order]) == 0)
    earlier, later = order[pairs], order[pairs + 1]
    beaten = np.zeros(len(effects), bool)
    beaten[later] = (effects[earlier] == effects[later]).all(axis=1)
    return beaten


def _useful_followers(puzzle: PermutationPuzzle, context: Context) -> list[Sequence[int]]:
    """For each case, all cases but one that undoes it and those whose guards cannot then hold."""
    followers: list[Sequence[int]] = []
    for case in puzzle.cases:
        context.report(_TASK, None, len(followers))
        undo = inverse(case, puzzle.pieces)
        followers.append(
            [
                following
                for following, other in enumerate(puzzle.cases)
                if other[:2] != undo[:2]
                and satisfiable(conjunction([*undo.guard, *other.guard]), puzzle.pieces)
            ]
        )
    return followers


def _first_guard_decides(puzzle: PermutationPuzzle, followers: Sequence[Sequence[int]]) -> bool:
    """Whether each case leaves the guards of its followers met, as a blank's moves do.

    If not, another order of the same moves may pass through an illegal position.
    """
    return all(
        set(inverse(case, puzzle.pieces).guard).issuperset(puzzle.cases[following].guard)
        for case, allowed in zip(puzzle.cases, followers, strict=True)
        for following in allowed
    )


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
