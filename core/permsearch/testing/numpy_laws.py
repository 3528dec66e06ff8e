"""A ranker's answers must not change when it is given NumPy's integers, or a batch.

A tuple of NumPy integers equals the plain one and has its hash, so a caller who takes states from
an array hands them to `rank` unawares. Their arithmetic wraps at 64 bits, where Python's does not.
"""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from permsearch.model.errors import InputError, raised
from permsearch.model.interfaces import Ranker
from permsearch.model.ranks import WORD
from permsearch.testing.ranks import edge_cases, error_note, on_edge_cases, rank_of, same
from permsearch.testing.trial import Broken, Trial, shown

_ADVICE = "convert with int() first"


def _fits(number: object) -> bool:
    return type(number) is int and -WORD // 2 <= number < WORD // 2


def _with_numpy(state: Any) -> Any:
    """`state` with int64 in place of each int in it, however deep in tuples and lists."""
    if type(state) in (tuple, list):
        return type(state)(map(_with_numpy, state))
    return np.int64(state) if _fits(state) else state


def numpy_integers_agree(trial: Trial, size: int) -> None:
    """A ranker may refuse NumPy's integers and rows, but not overflow on them."""
    ranker = trial.ranker
    refused: dict[str, None] = {}

    def answer(method: Callable[[Any], Any], given: Any, what: str, plain: Any) -> Any:
        try:
            with np.errstate(all="ignore"):
                return method(given)
        except ArithmeticError as error:
            raise Broken(f"given {what}, {shown(given)}: {raised(error)}; {_ADVICE}") from error
        except Exception:
            refused[what] = None
            return plain

    def test(index: int) -> None:
        try:
            state = ranker.unrank(index)
            if rank_of(trial, state) != index:
                return  # `ranks_are_inverse` reports that itself
        except Exception:
            return
        forms = {"NumPy integers": _with_numpy(state)}
        if type(state) in (tuple, list) and all(map(_fits, state)):
            forms["a NumPy row"] = np.array(state, np.int64)
        for what, given in forms.items():
            if (back := answer(ranker.rank, given, what, index)) != index:
                back = back.item() if isinstance(back, np.generic) else back
                raise Broken(
                    f"{trial.show(state)} has rank {shown(index)}, but as {what} it has rank "
                    f"{shown(back)}{error_note(back, index)}; {_ADVICE}"
                )
        if size < WORD // 2:
            other = answer(ranker.unrank, np.int64(index), "a NumPy rank", state)
            if not same(other, state):
                raise Broken(
                    f"unrank({index}) is {trial.show(state)}, but for a NumPy integer it is "
                    f"{trial.show(other)}; {_ADVICE}"
                )

    on_edge_cases(trial, size, test)
    trial.extra_remarks += [f"it refuses {' and '.join(refused)}"] if refused else []


def batches_agree(trial: Trial, size: int) -> None:
    """A ranker's own `rank_many` and `unrank_many` do what `rank` and `unrank` do."""
    ranker, kind = trial.ranker, type(trial.ranker)
    if size > WORD or (kind.rank_many, kind.unrank_many) == (Ranker.rank_many, Ranker.unrank_many):
        return
    indices = sorted(set(islice(edge_cases(size), 10 * trial.examples)))
    try:
        with np.errstate(all="ignore"):
            batch = ranker.unrank_many(np.array(indices, np.int64 if _fits(size) else np.uint64))
            ranks = np.asarray(ranker.rank_many(batch)).tolist()
    except InputError as error:
        trial.extra_remarks.append(f"batches are refused: {error}")
        return
    is_matrix = isinstance(batch, np.ndarray) and batch.ndim == 2
    for row, (index, back) in enumerate(zip(indices, ranks, strict=True)):
        state = ranker.unrank(index)
        if is_matrix and isinstance(state, tuple) and tuple(batch[row].tolist()) != state:
            raise Broken(
                f"unrank({index}) is {trial.show(state)}, but unrank_many gives "
                f"{shown(batch[row].tolist())}"
            )
        if back != index:
            raise Broken(
                f"{trial.show(state)} has rank {index}, but rank_many gives {shown(back)}"
                + error_note(back, index)
            )
