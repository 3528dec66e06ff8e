"""The list of laws, and the three ways to run them."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from itertools import tee
from pathlib import Path
from typing import Any, Literal, Unpack

from attrs import frozen

from permsearch.api import load
from permsearch.model.errors import InputError, LimitError, needs, raised
from permsearch.model.interfaces import Ranker
from permsearch.model.puzzle import Puzzle
from permsearch.testing import ranker_laws, rule_laws, search_laws, strategy_laws
from permsearch.testing.trial import Broken, LawOptions, Skip, Trial

Subject = Puzzle[Any] | Ranker[Any] | str | os.PathLike[str]
_Law = Callable[[Trial], None]

# In order. A law relies on those of the earlier stages, and is not tried once one of them fails.
_STAGES: list[list[_Law]] = [
    [rule_laws.moves_have_names, rule_laws.examples_parse],
    [rule_laws.moves_do_not_mutate],
    [rule_laws.states_are_values],
    [
        ranker_laws.ranks_are_inverse,
        rule_laws.parse_reverses_format,
        rule_laws.predecessors_match_apply,
        rule_laws.goals_match_is_goal,
    ],
    [
        ranker_laws.ranks_cover_states,
        ranker_laws.ranks_match_reference,
        search_laws.heuristic_is_admissible,
        search_laws.solvability_is_true,
    ],
    [search_laws.count_is_exact],
    [strategy_laws.strategies_agree],
]


def _name(law: _Law) -> str:
    return law.__name__.replace("_", "-")


#: What each law says, by name.
LAWS = {_name(law): law.__doc__ or "" for stage in _STAGES for law in stage}


@frozen
class Finding:
    """How one law fared. `detail` is what was tried, the counterexample, or why it was skipped."""

    law: str
    status: Literal["passed", "failed", "skipped"]
    detail: str

    def __str__(self) -> str:
        return f"{self.law} {self.status}: {self.detail}"


class LawError(AssertionError):
    """A law is broken. The message names it and shows a counterexample."""


def _applies(law: _Law, subject: Subject, options: LawOptions) -> bool:
    if law is ranker_laws.ranks_match_reference:
        return "reference" in options
    return not isinstance(subject, Ranker) or law.__module__ == ranker_laws.__name__


def findings(subject: Subject, **options: Unpack[LawOptions]) -> Iterator[Finding]:
    """Try each law on a puzzle, its name or file, or a bare ranker. Yields as each one ends."""
    if isinstance(subject, str | os.PathLike):
        subject = load(subject if isinstance(subject, str) else Path(subject))
    if not isinstance(subject, Puzzle | Ranker):
        raise InputError(f"the laws apply to a Puzzle or a Ranker, not to {subject!r}")
    return _findings(Trial(subject, options))


def _findings(trial: Trial) -> Iterator[Finding]:
    failed: list[str] = []
    for stage in _STAGES:
        cause = failed[0] if failed else None
        for law in (each for each in stage if _applies(each, trial.subject, trial.options)):
            if cause:
                yield Finding(_name(law), "skipped", f"it relies on {cause}, which failed")
            else:
                finding = _try(law, trial)
                failed += [finding.law] if finding.status == "failed" else []
                yield finding


def _try(law: _Law, trial: Trial) -> Finding:
    trial.begin()
    try:
        law(trial)
        finding = Finding(_name(law), "passed", trial.coverage())
    except (Skip, LimitError) as reason:
        return Finding(_name(law), "skipped", str(reason))
    except Broken as counterexample:
        return Finding(_name(law), "failed", str(counterexample))
    except Exception as error:
        return Finding(_name(law), "failed", raised(error))
    trial.passed.add(law)
    return finding


def check(subject: Subject, **options: Unpack[LawOptions]) -> list[Finding]:
    """All the `findings`. Raises `LawError` if any law fails."""
    found = list(findings(subject, **options))
    if failures := [str(finding) for finding in found if finding.status == "failed"]:
        raise LawError("\n".join(failures))
    return found


def law_tests(*subjects: Subject, **options: Unpack[LawOptions]) -> Callable[..., None]:
    """A pytest test for each law and subject: `test_laws = law_tests("NAME")`."""
    with needs("testing"):
        import pytest
    if not subjects:
        raise InputError("law_tests needs a puzzle or a ranker to test")

    own_options = [options.copy() for _ in subjects]
    if isinstance(states := options.get("states"), Iterator):  # the first subject would use it up
        for each, copy in zip(own_options, tee(states, len(subjects)), strict=True):
            each["states"] = copy

    @cache
    def found(number: int) -> dict[str, Finding]:
        return {each.law: each for each in findings(subjects[number], **own_options[number])}

    cases = [
        pytest.param(number, _name(law), id=f"{_label(subject)}-{_name(law)}")
        for number, subject in enumerate(subjects)
        for stage in _STAGES
        for law in stage
        if _applies(law, subject, options)
    ]

    @pytest.mark.parametrize(("subject", "law"), cases)
    def test_laws(subject: int, law: str) -> None:
        finding = found(subject)[law]
        if finding.status == "skipped":
            pytest.skip(f"{law}: {finding.detail}")
        if finding.status == "failed":
            pytest.fail(f"{finding}\nThe law: {LAWS[law]}", pytrace=False)

    return test_laws


def _label(subject: Subject) -> str:
    if isinstance(subject, str | os.PathLike):
        return os.fspath(subject)
    return subject.name if isinstance(subject, Puzzle) else type(subject).__name__
