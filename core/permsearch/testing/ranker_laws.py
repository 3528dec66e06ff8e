"""The laws of rankers, whether bare or a puzzle's."""

from functools import partial
from numbers import Integral
from typing import Any

from permsearch.model.interfaces import Ranker
from permsearch.model.puzzle import Puzzle
from permsearch.permutation.as_data import as_data
from permsearch.testing import draws
from permsearch.testing.distances import explore, steps_back
from permsearch.testing.numpy_laws import batches_agree, numpy_integers_agree
from permsearch.testing.ranks import error_note, on_ranks
from permsearch.testing.trial import Broken, Skip, Trial, shown


def ranks_are_inverse(trial: Trial) -> None:
    """`rank(unrank(index))` is `index`, for every index below `size`, also in NumPy's types."""
    ranker = trial.ranker
    size = getattr(ranker, "size", None)
    if not isinstance(size, Integral) or size < 1:
        raise Broken(f"the ranker's size is {shown(size)}, not a positive integer")

    def test(index: int) -> None:
        state = ranker.unrank(index)
        back: Any = ranker.rank(state)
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
        index: Any = ranker.rank(state)
        if not (isinstance(index, Integral) and 0 <= int(index) < ranker.size):
            raise Broken(
                f"{trial.show(state)} has rank {shown(index)}, not in range({shown(ranker.size)})"
            )
        if (back := ranker.unrank(int(index))) != state:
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
    reference = trial.options.get("reference")
    if reference is None and "states" not in trial.options:
        raise Skip("give states or a reference, or a size that is too small cannot be seen")
    trial.each(trial.given, test)
    trial.some(trial.drawn, test)
    if isinstance(reference, Ranker):
        on_ranks(trial, reference.size, lambda index: test(reference.unrank(index)))
    elif reference:
        on_ranks(trial, len(reference), lambda index: test(reference[index]))


def ranks_match_reference(trial: Trial) -> None:
    """The ranker has the size and the order of a reference: another ranker, or a list of states."""
    ranker, reference = trial.ranker, trial.options["reference"]
    size = reference.size if isinstance(reference, Ranker) else len(reference)
    state_at = reference.unrank if isinstance(reference, Ranker) else reference.__getitem__
    if ranker.size != size:
        raise Broken(f"the size is {shown(ranker.size)}, and the reference's is {shown(size)}")

    def test(index: int) -> None:
        if (state := ranker.unrank(index)) != state_at(index):
            raise Broken(
                f"rank {shown(index)} is {trial.show(state)}, and in the reference it is "
                f"{trial.show(state_at(index))}"
            )

    on_ranks(trial, size, test)
