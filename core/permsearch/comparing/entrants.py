"""Who takes part in a comparison: the strategies, crossed with any heuristics."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from permsearch.model.errors import InputError
from permsearch.model.heuristic import ChosenHeuristic
from permsearch.model.puzzle import Puzzle
from permsearch.model.strategy import Strategy
from permsearch.registry.loader import cause, current
from permsearch.search.base import why_unsuited
from permsearch.solving.quick.strategy import Quick

Strategies = str | Strategy | Iterable[str | Strategy] | Mapping[str, str | Strategy]
_Heuristic = str | Callable[..., Any]
Heuristics = _Heuristic | Iterable[_Heuristic] | Mapping[str, _Heuristic]


class Entrant(NamedTuple):
    """A strategy, perhaps with a heuristic, and what the user calls each."""

    strategy_name: str
    strategy: Strategy
    heuristic_name: str | None = None
    heuristic: ChosenHeuristic | None = None

    @property
    def label(self) -> str:
        """Such as `astar + manhattan`."""
        return " + ".join(filter(None, [self.strategy_name, self.heuristic_name]))


def choose_entrants(
    puzzle: Puzzle[Any], strategies: Strategies | None, heuristics: Heuristics | None, timed: bool
) -> tuple[dict[str, Entrant], dict[str, str]]:
    """By label, the entrants that suit `puzzle`, and why the others do not.

    A strategy that takes no heuristic enters once. `timed` says that the user gave a time limit.
    Without one, `quick` spends its fixed effort, and not the whole of the default limit.
    """
    chosen = {
        name: current().heuristic(given)
        for name, given in _named(() if heuristics is None else heuristics, "heuristics").items()
    }
    named = _named(
        current().names("strategies") if strategies is None else strategies, "strategies"
    )
    entrants, skipped = {}, {}
    for name, given in named.items():
        try:
            strategy = current().strategy(given)
            if given == "quick" and isinstance(strategy, Quick) and not timed:
                strategy = current().strategy("quick:improve=false")
            crossed = [Entrant(name, strategy, *each) for each in chosen.items()]
            for entrant in crossed if crossed and strategy.informed else [Entrant(name, strategy)]:
                if why_not := why_unsuited(strategy, puzzle, entrant.heuristic):
                    skipped[entrant.label] = why_not
                else:
                    entrants[entrant.label] = entrant
        except Exception as error:  # a plugin's fault must not stop the others
            if strategies is not None and isinstance(error, InputError):
                raise
            skipped[name] = cause(error)
    if not entrants:
        reasons = "; ".join(f"{name}: {why_not}" for name, why_not in skipped.items())
        raise InputError(f"no strategy to compare on {puzzle.name}: {reasons or 'none was given'}")
    if chosen and not any(entrant.heuristic for entrant in entrants.values()):
        raise InputError(f"none of {', '.join(entrants)} takes a heuristic: try astar or idastar")
    return entrants, skipped


def _named(given: Any, plural: str) -> dict[str, Any]:
    """Strategies or heuristics by name. `given` is one of them, a list or a dict."""
    if isinstance(given, Mapping):
        return {str(name): each for name, each in given.items()}
    named: dict[str, Any] = {}
    for each in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
        if named.setdefault(_name(each), each) != each:
            raise InputError(f"two {plural} are called {_name(each)}: name them in a dict")
    return named


def _name(given: Any) -> str:
    if isinstance(given, str):
        return given
    fallback = getattr(given, "__name__", type(given).__name__).strip("<>").lower()
    return str(getattr(given, "name", "") or fallback)
