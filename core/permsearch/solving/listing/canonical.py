"""Which move sequences a listing allows: bans on the first and last move, and canonical sequences.

A sequence is *canonical* unless one of its moves follows, directly or across moves with which it
commutes:

- a move with which it merges into one move or none, as `R2` follows `R` in `R L R2`;
- a later move in move order with which it commutes, as `R` follows `L` in `L R`;
- so many of itself that its inverse does as well, as in `R R R` where only quarter turns count.

Each fault can be mended without making the sequence longer, so every solution has a canonical one
that does the same.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from permsearch.model.derived import derived
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.permutation.cases import Case, Guard, compose, inverse
from permsearch.permutation.metrics import order
from permsearch.permutation.puzzle import PermutationPuzzle

Names = frozenset[str]


class History(NamedTuple):
    """A state of the automaton: the moves that may not come next, and the last move's repeats."""

    barred: Names
    repeated: str = ""
    times: int = 0


class _Relations(NamedTuple):
    """Which moves commute or merge with one move, and how often it may be repeated."""

    commuting: Names = frozenset()
    earlier: Names = frozenset()  # those of `commuting` that come before it in move order
    merging: Names = frozenset()
    most_times: int | None = None  # in a row


class SequenceFilter:
    """A move-pruning automaton over move names, whose states are made as they are needed.

    `drops` says which sequences it rejects:

    - "banned": those that start with a move in `not_first`, or end with one in `not_last`;
    - "merging": also those in which two moves merge into one or none;
    - "uncanonical": also all others that are not canonical.

    In the last two a ban reaches across commuting moves: if `L` may not come first, nor may `R L`.
    For a hand-written puzzle only the bans apply, since its moves cannot be compared.
    """

    def __init__(
        self,
        puzzle: Puzzle[Any],
        drops: Literal["banned", "merging", "uncanonical"],
        not_first: Names = frozenset(),
        not_last: Names = frozenset(),
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self._data = None if drops == "banned" else as_data(puzzle)
        self._canonical, self._not_last, self._check = drops == "uncanonical", not_last, check
        self.start = History(not_first)
        self._next: dict[tuple[History, str], History] = {}

    def _relations(self, name: str) -> _Relations:
        return _relations(self._data, name) if self._data else _Relations()

    def after(self, history: History, name: str) -> History | None:
        """The history that the move `name` makes, or None if it may not come next."""
        if name in history.barred:
            return None
        if (known := self._next.get((history, name))) is None:
            self._check()
            known = self._next[history, name] = self._follow(history, name)
        return known

    def _follow(self, history: History, name: str) -> History:
        commuting, earlier, merging, most_times = self._relations(name)
        barred = merging | history.barred & commuting
        if not self._canonical:
            return History(barred)
        times = 1 + history.times * (history.repeated == name)
        if most_times is None or name in barred:
            return History(barred | earlier)
        if times >= most_times:
            return History(barred | earlier | {name})
        return History(barred | earlier, name, times)

    def allows(self, names: Sequence[str]) -> bool:
        """Whether the whole sequence keeps to the rules."""
        history: History | None = self.start
        for name in names:
            if not (history := history and self.after(history, name)):
                return False
        could_end = self._not_last  # the banned moves that commute with all that follows
        for name in reversed(names):
            if name in could_end:
                return False
            if not (could_end := could_end & self._relations(name).commuting):
                break
        return True


@derived
def _relations(puzzle: PermutationPuzzle, name: str) -> _Relations:
    """Guards count: two moves commute only if both orders are legal in the same states."""
    pieces, names = puzzle.pieces, [move.name for move in puzzle.moves]
    own = puzzle.moves[names.index(name)].cases
    commuting, merging = set(), set()
    for move in puzzle.moves:
        both = compose(own, move.cases, pieces)
        if set(both) == set(compose(move.cases, own, pieces)):
            commuting.add(move.name)
        if both and all(_is_one_move_or_none(puzzle, case) for case in both):
            merging.add(move.name)
    earlier = commuting.intersection(names[: names.index(name)])
    sets = frozenset(commuting), frozenset(earlier), frozenset(merging)
    return _Relations(*sets, _most_times(puzzle, own[0]) if len(own) == 1 else None)


@derived
def _guards_by_effect(puzzle: PermutationPuzzle) -> dict[Case, list[Guard]]:
    guards: dict[Case, list[Guard]] = {Case.identity(puzzle.pieces.slots): [()]}
    for case in puzzle.cases:
        guards.setdefault(case._replace(guard=()), []).append(case.guard)
    return guards


def _is_one_move_or_none(puzzle: PermutationPuzzle, case: Case) -> bool:
    """Whether it does nothing, or one move does the same wherever it is legal."""
    known = dict(case.guard)
    return any(
        all(slot in known and known[slot] <= labels for slot, labels in guard)
        for guard in _guards_by_effect(puzzle).get(case._replace(guard=()), ())
    )


def _most_times(puzzle: PermutationPuzzle, case: Case) -> int | None:
    """How often `case` may be played in a row, or None if a guard makes that unknown.

    Past half its order its inverse is shorter. Exactly half is left to the earlier of the two, so
    `R R` is canonical and `R' R'` is not.
    """
    if case.guard:
        return None
    repeats, undo = order(case, puzzle.pieces), inverse(case, puzzle.pieces)
    if undo not in puzzle.cases:
        return repeats - 1
    return (repeats - (puzzle.cases.index(undo) < puzzle.cases.index(case))) // 2


def stays_canonical(puzzle: Puzzle[Any], states: Sequence[Any], names: Sequence[str]) -> bool:
    """Whether the last move of a path keeps it canonical, as far as the path itself shows.

    This serves hand-written puzzles, whose moves can be compared only by playing them. Move
    `names[n]` leads from `states[n]` to `states[n + 1]`.
    """
    moves, last, end = puzzle._searched, names[-1], states[-1]
    order_of = list(moves).index
    reached, in_run = end, True  # where the last move leads if it is played one move sooner
    for place in reversed(range(len(names) - 1)):
        before, passed = states[place], names[place]
        in_run = in_run and passed == last
        within_one = [before, *(child for _, child in puzzle.successors(before))]
        if reached in within_one or (in_run and end in within_one):
            return False
        sooner = moves[last].apply(before)
        if sooner is None or moves[passed].apply(sooner) != reached:
            break
        if order_of(last) < order_of(passed):
            return False
        reached = sooner
    return True
