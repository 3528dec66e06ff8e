"""One run of the laws: the states to try them on, and the budget that makes each one end."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import suppress
from functools import cached_property, partial
from inspect import signature
from itertools import chain, count, islice
from numbers import Real
from typing import Any, TypedDict, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable

from permsearch.api import solve
from permsearch.drawing.wording import counted
from permsearch.model.clock import clock
from permsearch.model.errors import InputError, LimitError, raised
from permsearch.model.interfaces import Ranker
from permsearch.model.limits import Limits
from permsearch.model.puzzle import Puzzle
from permsearch.model.strategy import Strategy
from permsearch.registry.loader import current
from permsearch.testing import draws
from permsearch.testing.distances import Distances, children, explore
from permsearch.testing.subjects import Family, Subject, as_ranker, is_ranker, option_named

T = TypeVar("T")
SEARCH_MEMORY = "256M"  # so that the laws can run beside other tests
_SHOWN = 300  # characters of a state in a message: a few lines of a terminal


class LawOptions(TypedDict, total=False):
    """The keywords of `check`, `findings` and `law_tests`. The manual describes each."""

    seed: int
    examples: int
    max_states: int
    seconds: float
    states: Iterable[Any] | st.SearchStrategy[Any] | Callable[..., Iterable[Any]]
    reference: Any
    valid: Callable[..., object] | str
    sizes: Any
    strategies: Sequence[str | Strategy]


class Broken(Exception):
    """The law does not hold. The message is the counterexample."""


class Skip(Exception):
    """The law does not apply, or cannot be tried. The message says why."""


class _OutOfTime(BaseException):
    """Not an Exception, so that Hypothesis stops and does not take it for a counterexample."""


def shown(value: Any) -> str:
    """A value for a message, cut short if it is long."""
    try:
        text = value if isinstance(value, str) else repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        text = hex(value)
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."


def _by_name(strategies: Any) -> dict[str, Strategy]:
    """An instance is named for its class. Further ones of that class are numbered from 2."""
    named: dict[str, Strategy] = {}
    one = isinstance(strategies, str) or not isinstance(strategies, Iterable)
    for each in [strategies] if one else strategies:
        kind = type(each).__name__
        names = chain([kind], (f"{kind}#{number}" for number in count(2)))
        name = each if isinstance(each, str) else next(n for n in names if n not in named)
        named[name] = current().strategy(each)
    return named


def _resolved(subject: Subject, given: LawOptions) -> LawOptions:
    """The options for rankers, checked, and loaded if they are given by name."""
    options = given.copy()
    if isinstance(valid := options.get("valid"), str):
        options["valid"] = option_named(valid, "valid")
    if isinstance(reference := options.get("reference"), str):
        options["reference"] = option_named(reference, "reference")
    if not callable(options.get("valid", bool)):
        raise InputError(f"valid must be a function of a state, not {shown(options['valid'])}")
    reference = options.get("reference", ())
    if not (is_ranker(reference) or callable(reference) or hasattr(reference, "__getitem__")):
        raise InputError("the reference must be a ranker, or a list of states in rank order")
    if not isinstance(subject, Family):
        if "sizes" in options:
            raise InputError("sizes are for a family: a function that makes a ranker from them")
        for name, arguments in ("valid", [None]), ("reference", []):
            _require_callable_with(options.get(name), arguments, name)
    return options


def _require_callable_with(function: object, arguments: list[None], name: str) -> None:
    """A function that lacks its parameters is a mistake in the call, and not the ranker's fault."""
    try:
        if callable(function):
            with suppress(ValueError):  # a built-in one may have no signature
                signature(function).bind(*arguments)
    except TypeError as error:
        raise InputError(f"{name} needs its parameters, as in FILE.py:NAME:52,5: {error}") from None


class Trial:
    """A puzzle, a ranker or a family under test. Each law runs between `begin` and `coverage`."""

    def __init__(self, subject: Subject, options: LawOptions) -> None:
        if unknown := set(options) - set(LawOptions.__annotations__):
            known = ", ".join(LawOptions.__annotations__)
            raise InputError(f"unknown option {min(unknown)!r}: choose from {known}")
        self.subject, self.options = subject, (options := _resolved(subject, options))
        self.seed = options.get("seed", 0)
        self.examples = options.get("examples", 100)
        self.max_states = options.get("max_states", 50_000)
        self.seconds = options.get("seconds", 5.0)
        for name in ("examples", "max_states", "seconds"):
            value = getattr(self, name)
            kind, wanted = (Real, "a number") if name == "seconds" else (int, "a whole number")
            if not isinstance(value, kind) or not getattr(self, name) > 0:
                raise InputError(f"{name} must be more than 0, and {wanted}, not {value!r}")
        if not isinstance(self.seed, int):
            raise InputError(f"the seed must be a whole number, not {self.seed!r}")
        states = () if isinstance(subject, Family) else options.get("states", ())
        states = states() if callable(states) else states
        if isinstance(states, str) or not isinstance(states, Iterable | st.SearchStrategy):
            raise InputError(f"the states must be a list or a Hypothesis strategy, not {states!r}")
        rest = iter(() if isinstance(states, st.SearchStrategy) else states)
        listed = list(islice(rest, self.max_states))
        #: Whether the caller listed more than `max_states`.
        self.more_given = bool(list(islice(rest, 1)))
        #: The states and the strategies that the caller listed.
        self.given = list(map(subject.state, listed) if isinstance(subject, Puzzle) else listed)
        self.strategies = _by_name(options.get("strategies", ()))
        #: The laws that have passed so far.
        self.passed: set[Callable[[Trial], None]] = set()
        self.begin()

    def begin(self) -> None:
        """Start a law's count and its time, which leaves out the loading of kernels."""
        self.deadline = clock() + self.seconds
        self.tried, self._late = 0, False
        self._waiting: list[Callable[[float], str | None]] = []  # see `each`
        #: For the finding's detail: what was and was not tried, and what follows the time limit.
        self.remarks: list[str] = []
        self.extra_remarks: list[str] = []

    def finish(self) -> None:
        """Spend the rest of the law's time on the listed cases that had to wait."""
        while self._waiting:
            resume = self._waiting.pop(0)
            if shortfall := resume(self.deadline):
                self._late = True
                self.remarks.append(shortfall)

    def coverage(self) -> str:
        """What the law was tried on. A law that was tried on nothing has not passed."""
        self.finish()
        late = [f"stopped at the time limit of {self.seconds:g} s"] if self._late else []
        if not self.tried:
            raise Skip(
                "; ".join([*self.remarks, *late])
                or "there is no state to try: give a start or examples"
            )
        return "; ".join([counted(self.tried, "case"), *self.remarks, *late, *self.extra_remarks])

    @property
    def puzzle(self) -> Puzzle[Any]:
        """The puzzle under test."""
        assert isinstance(self.subject, Puzzle)
        return self.subject

    @property
    def ranker(self) -> Ranker[Any]:
        """The ranker under test."""
        ranker = self.subject.ranker if isinstance(self.subject, Puzzle) else self.subject
        if ranker is None:
            raise Skip("the puzzle has no ranker")
        assert not isinstance(ranker, Family)
        return ranker

    @cached_property
    def reference(self) -> tuple[int, Callable[[int], Any]]:
        """The size of the caller's reference, and its state at each rank."""
        reference = self.options["reference"]
        if isinstance(reference, type) or (callable(reference) and not is_ranker(reference)):
            reference = reference()
        if is_ranker(reference):
            return as_ranker(reference).size, reference.unrank
        if isinstance(reference, Iterator):
            reference = list(islice(reference, self.max_states + 1))
            if len(reference) > self.max_states:
                raise Skip(f"the reference yields over {self.max_states:,} states (max_states)")
        return len(reference), reference.__getitem__

    def show(self, state: Any) -> str:
        """A state as its puzzle writes it, if it can."""
        try:
            return shown(self.puzzle.format(state))
        except Exception:
            return shown(state)

    @property
    def drawn(self) -> st.SearchStrategy[Any]:
        """The caller's Hypothesis strategy for states, if there is one."""
        states = self.options.get("states")
        return states if isinstance(states, st.SearchStrategy) else st.nothing()

    @cached_property
    def known(self) -> list[Any]:
        """The states that the puzzle or the caller names."""
        return [*draws.known_states(self.puzzle), *self.given]

    @cached_property
    def nearby(self) -> list[Any]:
        """The known states and those a few moves on: few enough to try every move on each."""
        most = max(self.max_states // max(len(self.puzzle.moves), 10), len(self.known))
        return explore(self.known, partial(children, self.puzzle), most, self.halfway()).states

    @cached_property
    def distances(self) -> Distances:
        """Real distances, for as many states as the budget allows."""
        starts = [*self.known, *self._way_to_a_goal()]
        return Distances(self.puzzle, starts, self.max_states, self.halfway())

    def _way_to_a_goal(self) -> Sequence[Any]:
        """The states on some solution, without which brute force may never come near a goal."""
        puzzle = self.puzzle
        if puzzle._overrides("successors") and (puzzle.why_not_backward or puzzle.has_key):
            limits = Limits(time=self.seconds / 3, memory=SEARCH_MEMORY)
            strategy = "greedy" if puzzle.has_heuristic else "dijkstra"
            with suppress(Exception):  # a fault is some law's to find
                start = next(state for state in self.known if not puzzle.is_goal(state))
                return solve(
                    puzzle, start, strategy=strategy, engine="python", limits=limits
                ).states
        return ()

    def halfway(self) -> float:
        """The moment at which half of the law's remaining time is gone."""
        return (clock() + self.deadline) / 2

    def each(
        self, items: Iterable[T], test: Callable[[T], None], show: Callable[[T], str] | None = None
    ) -> None:
        """Try `items`, which come simplest first. Once half the time is gone, the rest wait."""
        of_total = f" of {len(items):,}" if isinstance(items, Sized) else ""
        left: Iterator[tuple[int, T]] = enumerate(items)

        def resume(deadline: float) -> str | None:
            """Try items until `deadline`. If some are left, say how far it got."""
            nonlocal left
            for done, item in left:
                if clock() > deadline:
                    left = chain([(done, item)], left)
                    return f"of one list, only {done:,}{of_total} cases"
                self.attempt(test, item, show or self.show)
            return None

        if resume(self.halfway()):
            self._waiting.append(resume)

    def some(
        self,
        items: st.SearchStrategy[T],
        test: Callable[[T], None],
        show: Callable[[T], str] | None = None,
        examples: int | None = None,
    ) -> None:
        """Try random `items`, and shrink a counterexample for as long as time allows."""
        failures: list[Broken] = []

        @hypothesis.seed(self.seed)
        @settings(
            max_examples=examples or self.examples,
            database=None,
            derandomize=False,
            deadline=None,
            phases=[Phase.generate, Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @given(st.data())
        def run(data: st.DataObject) -> None:
            item = data.draw(items)
            if clock() > self.deadline:
                self._late = True
                raise _OutOfTime
            try:
                self.attempt(test, item, show or self.show)
            except Broken as failure:
                failures.append(failure)
                raise

        try:
            if not items.is_empty:
                run()
        except (Broken, Unsatisfiable, _OutOfTime):
            pass
        except Flaky:  # a replay may meet a limit that the first run did not
            if not failures and not self._late:
                raise
        if failures:
            raise failures[-1]

    def attempt(self, test: Callable[[T], None], item: T, show: Callable[[T], str]) -> None:
        """Try one case. Whatever it raises breaks the law."""
        try:
            test(item)
        except (Broken, Skip, LimitError):
            raise
        except Exception as error:
            raise Broken(f"at {show(item)}: {raised(error)}") from error
        self.tried += 1
