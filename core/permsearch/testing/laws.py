"""The list of laws, and the three ways to run them."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import tee
from os import PathLike
from typing import Any, Literal, Unpack

from attrs import frozen

from permsearch.model.errors import InputError, LimitError, needs, raised
from permsearch.model.puzzle import Puzzle
from permsearch.registry.files import file_spec
from permsearch.testing import families, key_law, ranker_laws, rule_laws, search_laws, strategy_laws
from permsearch.testing.subjects import Family, Subject, label, subject_of
from permsearch.testing.trial import Broken, LawOptions, Skip, Trial

_Law = Callable[[Trial], None]

# In order. A law relies on those of the earlier stages, and is not tried once one of them fails.
_STAGES: list[list[_Law]] = [
    [rule_laws.moves_have_names, rule_laws.examples_parse],
    [rule_laws.moves_do_not_mutate],
    [rule_laws.states_are_values],
    [key_law.keys_keep_distances],
    [
        ranker_laws.ranks_are_inverse,
        rule_laws.parse_reverses_format,
        rule_laws.predecessors_match_apply,
        rule_laws.goals_match_is_goal,
    ],
    [
        ranker_laws.ranks_are_valid,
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


def _applies(law: _Law, subject: Subject | None, options: LawOptions) -> bool:
    """Whether the law is listed at all. A `subject` of None is a puzzle not yet loaded."""
    if law is ranker_laws.ranks_match_reference:
        return "reference" in options
    if law is ranker_laws.ranks_are_valid:
        return "valid" in options
    if law is key_law.keys_keep_distances:
        return subject is None or (isinstance(subject, Puzzle) and subject.has_key)
    return isinstance(subject, Puzzle | None) or law.__module__ == ranker_laws.__name__


def findings(subject: Any, **options: Unpack[LawOptions]) -> Iterator[Finding]:
    """Try each law on a puzzle, a ranker, a family of rankers, or the name or file of one.

    Yields as each law ends.
    """
    trial = Trial(subject_of(subject, "sizes" in options), options)
    if isinstance(trial.subject, Family):
        families.members(trial.subject, options.get("sizes"))  # refuses bad sizes
    return _findings(trial)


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
        if isinstance(trial.subject, Family):
            families.on_members(law, trial)
        else:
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


def check(subject: Any, **options: Unpack[LawOptions]) -> list[Finding]:
    """All the `findings`. Raises `LawError` if any law fails."""
    found = list(findings(subject, **options))
    if failures := [str(finding) for finding in found if finding.status == "failed"]:
        raise LawError("\n".join(failures))
    return found


def law_tests(*subjects: Any, **options: Unpack[LawOptions]) -> Callable[..., None]:
    """A pytest test for each law and subject: `test_laws = law_tests("NAME")`."""
    with needs("testing"):
        import pytest
    if not subjects:
        raise InputError("law_tests needs a puzzle or a ranker to test")

    own_options = [options.copy() for _ in subjects]
    if isinstance(states := options.get("states"), Iterator):  # the first subject would use it up
        for each, copy in zip(own_options, tee(states, len(subjects)), strict=True):
            each["states"] = copy

    # A puzzle's name is loaded only when its tests run. Anything else may turn out to be a ranker.
    loaded = [
        None
        if isinstance(each, str | PathLike) and not file_spec(each)
        else subject_of(each, "sizes" in options)
        for each in subjects
    ]

    @cache
    def found(number: int) -> dict[str, Finding]:
        subject = subjects[number] if loaded[number] is None else loaded[number]
        return {each.law: each for each in findings(subject, **own_options[number])}

    cases = [
        pytest.param(number, _name(law), id=f"{label(subject)}-{_name(law)}")
        for number, subject in enumerate(subjects)
        for stage in _STAGES
        for law in stage
        if _applies(law, loaded[number], options)
    ]

    @pytest.mark.parametrize(("subject", "law"), cases)
    def test_laws(subject: int, law: str) -> None:
        finding = found(subject).get(law, Finding(law, "skipped", "it does not apply"))
        if finding.status == "skipped":
            pytest.skip(f"{law}: {finding.detail}")
        if finding.status == "failed":
            pytest.fail(f"{finding}\nThe law: {LAWS[law]}", pytrace=False)

    return test_laws
