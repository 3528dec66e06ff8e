"""Trying a law on a family of rankers: its smallest members, then ones that Hypothesis draws."""

from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from itertools import islice, product
from typing import Any, cast

from hypothesis import strategies as st

from permsearch.drawing.wording import counted
from permsearch.model.clock import clock
from permsearch.model.errors import InputError
from permsearch.model.interfaces import Ranker
from permsearch.registry.parameters import listed
from permsearch.testing.subjects import Family, as_ranker, is_ranker, required
from permsearch.testing.trial import Broken, LawOptions, Skip, Trial

Member = dict[str, Any]  # a value for each parameter
_USUAL_SIZES = range(1, 25)  # 21! is the first factorial beyond 64 bits
_SMALLEST = 30  # members that are all tried, in order, before any is drawn
# One member's budget: enough ranks for both ends and the likeliest boundaries.
_RANKS, _EXAMPLES, _TIME_SHARE = 1_000, 5, 1 / 25


def members(family: Family, sizes: Any) -> tuple[list[Member], st.SearchStrategy[Member]]:
    """The smallest members in order, and a way to draw any, which shrinks towards those."""
    known = [each.name for each in listed(family.make)]
    if not isinstance(sizes, Mapping):
        names = required(family.make) or known[:1]
        sizes = dict.fromkeys(names, _USUAL_SIZES if sizes is None else sizes)
    sizes = dict.fromkeys(required(family.make), _USUAL_SIZES) | dict(sizes)
    if not sizes or not sizes.keys() <= set(known):
        raise InputError(f"the sizes must be among the parameters of {family.name}: {known}")
    sizes = {name: sizes[name] for name in known if name in sizes}
    for name, values in sizes.items():
        if not isinstance(values, st.SearchStrategy) and not (
            isinstance(values, Sequence) and values
        ):
            raise InputError(
                f"the sizes of {name} must be a range, a list or a Hypothesis strategy"
            )
    lists = [
        values[:_SMALLEST] if isinstance(values, Sequence) else [] for values in sizes.values()
    ]
    reach = max(round(10_000 ** (1 / len(lists))), 2)  # keeps the product of many short
    places = sorted(product(*(range(min(len(values), reach)) for values in lists)), key=sum)
    smallest = [
        {name: values[at] for name, values, at in zip(sizes, lists, place, strict=True)}
        for place in islice(places, _SMALLEST)
    ]
    draws = [
        st.sampled_from(each) if isinstance(each, Sequence) else each for each in sizes.values()
    ]
    return smallest, st.tuples(*draws).map(lambda values: dict(zip(sizes, values, strict=True)))


def on_members(law: Callable[[Trial], None], trial: Trial) -> None:
    """Try `law` on members of the family. A failure is shrunk by size, and then by rank."""
    family = cast(Family, trial.subject)
    ranks = trial.options.get("max_states", _RANKS)
    brief = LawOptions(max_states=ranks, examples=_EXAMPLES, seconds=trial.seconds * _TIME_SHARE)
    outcomes: dict[str, Broken | Skip | None] = {}  # by member, so that a replay cannot differ
    failing: list[Member] = []

    def outcome(member: Member, budget: LawOptions) -> Broken | Skip | None:
        try:
            one = Trial(_ranker(family, member), _options(trial, member) | budget)
            law(one)
            one.coverage()
        except Broken as failure:
            return Broken(f"with {_written(member)}: {failure}")
        except Skip as reason:
            return reason
        return None

    def test(member: Member) -> None:
        if (name := _written(member)) not in outcomes:
            outcomes[name] = outcome(member, brief)
        if isinstance(failure := outcomes[name], Broken):
            if not failing:
                trial.deadline = clock() + trial.seconds  # for shrinking
            failing.append(member)
            raise failure

    smallest, drawn = members(family, trial.options.get("sizes"))
    try:
        trial.each(smallest, test, _written)
        trial.some(drawn, test, _written)
        trial.finish()
    except Broken as failure:
        in_full = outcome(failing[-1], {}) if failing else None
        raise (in_full if isinstance(in_full, Broken) else failure) from None
    skipped = {name: why for name, why in outcomes.items() if why}
    if len(skipped) == len(outcomes):
        raise next(iter(skipped.values()), Skip("no member was tried in time"))
    trial.tried = len(outcomes) - len(skipped)
    trial.remarks.append(f"each is a member of the family, at up to {ranks:,} ranks")
    for name, why in islice(skipped.items(), 1):
        trial.remarks.append(f"{counted(len(skipped), 'other')} skipped, such as {name}: {why}")


def _written(member: Member) -> str:
    return ", ".join(f"{name}={value}" for name, value in member.items())


def _ranker(family: Family, member: Member) -> Ranker[Any]:
    """The member's ranker. Sizes such as k > n may have none."""
    try:
        made = family.make(**member)
    except ValueError as error:
        raise Skip(f"it is refused ({error})") from error
    if not is_ranker(made):
        raise Broken(f"{family.name} gave a {type(made).__name__}, which lacks rank or unrank")
    ranker = as_ranker(made)
    if getattr(ranker, "size", None) == 0:
        raise Skip("its size is 0")
    return ranker


def _options(trial: Trial, member: Member) -> LawOptions:
    """The trial's options, with the member's sizes passed to each function that takes them."""

    def filled(function: Callable[..., Any], state: list[None]) -> Callable[..., Any]:
        try:
            signature(function).bind(*state, *member.values())
        except (TypeError, ValueError):
            return function
        return lambda *first: function(*first, *member.values())

    options: Any = {
        name: filled(value, [None] * (name == "valid")) if callable(value) else value
        for name, value in trial.options.items()
        if name != "sizes"
    }
    return cast(LawOptions, options)
