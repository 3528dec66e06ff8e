"""The laws of rankers, whether bare or a puzzle's."""

from functools import partial
from numbers import Integral
from typing import Any

from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.testing import draws
from permsearch.testing.distances import explore, steps_back
from permsearch.testing.numpy_laws import batches_agree, numpy_integers_agree
from permsearch.testing.ranks import error_note, like, on_ranks, rank_of, same
from permsearch.testing.trial import Broken, Skip, Trial, shown

_TAIL = 100  # ranks tried beyond the first invalid one, to see whether only the size is wrong


def ranks_are_inverse(trial: Trial) -> None:
    """`rank(unrank(i))` is `i` below `size`, also in NumPy's types, and changes no state."""
    ranker = trial.ranker
    size = getattr(ranker, "size", None)
    if not isinstance(size, Integral) or size < 1:
        raise Broken(f"the ranker's size is {shown(size)}, not a positive integer")

    def test(index: int) -> None:
        state = ranker.unrank(index)
        back = rank_of(trial, state)
        if back != index or not (type(back) is int or isinstance(back, Integral)):
            note = error_note(int(back), index) if isinstance(back, Integral) else ", no integer"
            raise Broken(
                f"unrank({shown(index)}) is {trial.show(state)}, of rank {shown(back)}{note}"
            )

    def with_numpy() -> None:
        numpy_integers_agree(trial, int(size))
        ranker_is_ours = isinstance(trial.subject, Puzzle) and as_data(trial.subject)
        if not ranker_is_ours:
            batches_agree(trial, int(size))

    on_ranks(trial, int(size), test, with_numpy)


def ranks_cover_states(trial: Trial) -> None:
    """States found without the ranker have ranks below `size`, and `unrank` gives them back."""
    ranker = trial.ranker

    def test(state: Any) -> None:
        index = rank_of(trial, state)
        if not (isinstance(index, Integral) and 0 <= int(index) < ranker.size):
            raise Broken(
                f"{trial.show(state)} has rank {shown(index)}, not in range({shown(ranker.size)})"
            )
        if not same(back := ranker.unrank(int(index)), state):
            raise Broken(
                f"{trial.show(state)} has rank {shown(index)}, but unrank gives {trial.show(back)}"
            )

    if trial.more_given:
        trial.remarks.append(
            f"of the states given, only the first {trial.max_states:,} (max_states)"
        )
    if isinstance(trial.subject, Puzzle):
        puzzle = trial.subject
        trial.each(trial.nearby, test)
        if puzzle.why_not_backward is None:  # a table ranks all that lies behind the goals
            most = len(trial.nearby) + trial.examples
            behind = explore(puzzle.goals, partial(steps_back, puzzle), most, trial.deadline)
            trial.each(behind.states, test)
        trial.some(draws.walks(puzzle, max_moves=100) | trial.drawn, test)
        return
    if not {"reference", "states"} & trial.options.keys():
        unseen = "" if "valid" in trial.options else "; give valid, or nor can a malformed state"
        raise Skip(
            f"give states or a reference, or a size that is too small cannot be seen{unseen}"
        )
    own = partial(like, ranker.unrank(0))
    trial.each([own(state) for state in trial.given], test)
    trial.some(trial.drawn.map(own), test)
    if "reference" in trial.options:
        size, state_at = trial.reference
        on_ranks(trial, size, lambda index: test(own(state_at(index))))


def ranks_are_valid(trial: Trial) -> None:
    """Every state that `unrank` gives passes the caller's test `valid`."""
    ranker, size = trial.ranker, int(trial.ranker.size)
    valid: Any = trial.options["valid"]
    refused: list[int] = []

    def test(index: int) -> None:
        if not valid(state := ranker.unrank(index)):
            refused.append(index)
            raise Broken(f"unrank({shown(index)}) is {trial.show(state)}, which is not valid")

    try:
        on_ranks(trial, size, test)
    except Broken as failure:
        if not refused:
            raise
        first = min(refused)
        later = (first + (size - 1 - first) * step // _TAIL for step in range(_TAIL + 1))
        if first and not any(valid(ranker.unrank(index)) for index in later):
            cause = f"later ranks fail too, so the size should be {shown(first)}, not {shown(size)}"
        else:
            cause = "rank and unrank undo each other, but they number the wrong set of states"
        raise Broken(f"{failure}; {cause}") from None


def ranks_match_reference(trial: Trial) -> None:
    """The ranker has the size and the order of a reference: another ranker, or a list of states."""
    ranker, (size, state_at) = trial.ranker, trial.reference
    if ranker.size != size:
        raise Broken(f"the size is {shown(ranker.size)}, and the reference's is {shown(size)}")

    def test(index: int) -> None:
        if not same(state := ranker.unrank(index), like(state, state_at(index))):
            raise Broken(
                f"rank {shown(index)} is {trial.show(state)}, and in the reference it is "
                f"{trial.show(state_at(index))}"
            )

    on_ranks(trial, size, test)
