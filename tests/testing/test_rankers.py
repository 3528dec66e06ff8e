import re
import time
from functools import partial
from itertools import combinations

import pytest

from permsearch import Ranker
from permsearch.cli import main
from permsearch.testing import LawError, check, law_tests
from tests.testing import own_rankers as own
from tests.testing import planted
from tests.testing.planted import PLANTED, Digits

MODULE, OWN = planted.__name__, own.__file__


def failure(ranker, **options):
    with pytest.raises(LawError) as caught:
        check(ranker, **options)
    return str(caught.value)


def test_there_are_twenty_bugs():
    assert len(PLANTED) == 20


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(PLANTED)))
def test_a_planted_bug_is_found_at_its_smallest_rank(seed, kind):
    """`tests/benchmarks/planted_bugs.py` tries each with ten seeds and the default time."""
    message = failure(kind(), seed=seed, seconds=60 if kind is planted.OneBadRank else 5)
    assert kind.smallest is None or re.search(rf"(unrank\(|rank ){kind.smallest}\b", message)


@pytest.mark.parametrize("kind", [Digits, planted.Lehmer, planted.Subsets])
def test_the_rankers_pass_without_their_bugs(kind):
    assert check(kind(), max_states=2_000)[0].status == "passed"


def test_an_error_that_is_a_power_of_two_is_pointed_out():
    assert "the error is -2**32, a power of two" in failure(planted.SignedThirtyTwoBits())


def test_a_pass_says_how_many_of_how_many_and_why_it_stopped():
    assert (
        "1,000 of 59,049 ranks; stopped at max_states" in check(Digits(), max_states=1000)[0].detail
    )
    long = type("Long", (Digits,), {"length": 13})()
    started = time.monotonic()
    detail = check(long, max_states=2_000_000, seconds=0.3)[0].detail
    assert time.monotonic() - started >= 0.3
    assert re.search(r"[\d,]+ of 1,594,323 ranks; stopped at the time limit of 0.3 s", detail)


def test_states_beyond_the_budget_are_not_dropped_in_silence():
    _, cover = check(Digits(), states=map(Digits().unrank, range(30)), max_states=20)
    assert "of the states given, only the first 20" in cover.detail


def test_a_hand_written_ranker_has_batches():
    rows = Digits().unrank_many([0, 5, 59_048])
    assert rows.tolist() == [[0] * 10, [0] * 8 + [1, 2], [2] * 10]
    assert Digits().rank_many(rows).tolist() == [0, 5, 59_048]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([f"{MODULE}:Digits", "--max-states", "50"], 0, "50 of 59,049"),
        ([f"{planted.__file__}:DigitsByLogarithm"], 1, "unrank(243)"),
        ([f"{MODULE}:Missing"], 2, "Missing"),
        ([f"{MODULE}:PLANTED"], 2, "is a list, not a Ranker"),
        (["permsearch.ranking:CantorRanker:4"], 0, "24 cases; every rank"),
        (["permsearch.ranking:CantorRanker", "--sizes", "1..4"], 0, "4 cases; each is a member"),
        (["permsearch.ranking:CantorRanker", "--sizes", "n=4"], 2, "among the parameters"),
        (["permsearch.ranking:CantorRanker", "--sizes", "4-9"], 2, "write it like"),
        (["permsearch.ranking:CantorRanker:4", "--sizes", "4"], 2, "sizes are for a family"),
        ([f"{OWN}:Colex:7,3", "--valid", f"{OWN}:is_hand:7,3"], 0, "pass  ranks-are-valid"),
        ([f"{OWN}:Colex:7,3", "--valid", f"{OWN}:is_hand:6,3"], 1, "should be 20, not 35"),
        ([f"{OWN}:Colex:7,3", "--valid", f"{OWN}:is_hand"], 2, "valid needs its parameters"),
        ([f"{OWN}:Duck", "--reference", f"{OWN}:Sets:9,3"], 1, "FAIL  ranks-cover-states"),
        ([f"{OWN}:Sets:8,3", "--reference", f"{OWN}:Duck"], 0, "pass  ranks-match-reference"),
        ([f"{OWN}:Duck", "--reference", f"{OWN}:Arrays:8,3"], 0, "pass  ranks-match-reference"),
        ([MODULE], 2, "MODULE:NAME"),
        ([f"{MODULE}:Digits", "diamond"], 2, "either"),
    ],
)
def test_the_command(capsys, monkeypatch, arguments, status, said):
    monkeypatch.syspath_prepend(".")  # so that the command's change to the path is undone
    assert main(["check", "--ranker", *arguments]) == status
    assert said in "".join(capsys.readouterr())


HAND = partial(own.is_hand, n=52, k=5)
test_a_family = law_tests(
    own.family,
    sizes={"k": range(4), "n": [3, 5]},
    valid=own.is_hand,
    reference=own.Arrays,
    examples=5,
)


@pytest.mark.parametrize(
    ("ranker", "valid"),
    [
        *[(kind, HAND) for kind in (own.Colex, own.Sets(), own.Arrays())],
        *[(kind, bool) for kind in (own.Duck, own.Strings())],
        (Ranker.from_functions(own.rank, own.unrank, 56), bool),
    ],
)
def test_a_right_ranker_passes_whatever_its_states_are(ranker, valid):
    inverse, validity, _ = check(ranker, valid=valid, max_states=300, examples=10)
    assert inverse.status == validity.status == "passed"


@pytest.mark.parametrize(
    ("ranker", "valid", "cause"),
    [
        (own.TooBig, HAND, "the size should be 2598960, not 2869685"),
        (own.NotPerms, lambda order: len(set(order)) == 6, "number the wrong set of states"),
        (own.Mutates, bool, "rank changed its argument from [1, 2, 3, 4, 5, 0] to"),
        (own.Float, bool, "look for a / that should be //"),
    ],
)
def test_a_failure_names_its_cause(ranker, valid, cause):
    message = failure(ranker, valid=valid, max_states=2_000, examples=10, seconds=2)
    assert cause in message and "overflow" not in message


def test_a_file_may_be_two_functions_and_a_size(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(".")
    file = tmp_path / "two functions.py"
    file.write_text("size = 10\nrank = int\ndef unrank(index):\n    return str(index % 9)\n")
    assert "unrank(9) is 0, of rank 0" in failure(file)


@pytest.mark.parametrize("least", [3, 70])
def test_a_family_fails_at_its_smallest_size_and_rank(least):
    def family(n):
        return Ranker.from_functions(lambda state: state + (n >= least and state > 1), int, n)

    message = failure(family, sizes=range(1, 200), max_states=20)
    assert f"with n={least}: unrank(2) is 2, of rank 3; no smaller rank fails" in message


def test_a_family_is_held_to_a_reference_of_each_size():
    def lexical(n, k):
        return combinations(range(n), k)

    message = failure(own.family, sizes=range(1, 6), reference=lexical)
    assert "ranks-match-reference failed: with n=4, k=2: rank 2 is [1, 2]" in message
