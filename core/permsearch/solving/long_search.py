"""Forecasting the work of a search, and telling the user, once, if it looks long.

Figures are given only for a search that is `settled`. Until then a table may yet be built that cuts
hours to seconds, so after a long wait the notice says only what is proven.
"""

import math
from collections import defaultdict

from permsearch.model.context import Context

# In seconds: the earliest notice, the wait that always earns one, and a forecast that is "long".
_PATIENCE, _LONG_WAIT, _LONG = 3, 10, 60
_NEAR_STEPS, _FAR_STEPS = 2, 50  # how many bounds it looks ahead at first, and after a long wait
_LEAST_NODES = 20  # at a bound: fewer say nothing of the growth
_APART = 1.2  # the ratio of work between the earlier bounds that are remembered
_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "year": 31_557_600}
_HINT = "`solve --quick` gives a good solution in seconds"


class Milestones:
    """The work, in any unit, after which one search proved each of its bounds."""

    def __init__(self) -> None:
        self._reached: list[tuple[int, float]] = []

    def note(self, bound: int, work: float) -> None:
        """Record `bound`, if it is a new one."""
        if bound > (self._reached[-1][0] if self._reached else 0):
            # A forecast reads them all, so of bounds that took nearly the same work, few are kept.
            if len(self._reached) > 2 and self._reached[-1][1] < _APART * self._reached[-3][1]:
                del self._reached[-2]
            self._reached.append((bound, max(work, 1e-4)))  # it will be divided by

    @property
    def step(self) -> int:
        """By how much the bound last rose. It is 0 until there is enough for a forecast."""
        return self._reached[-1][0] - self._reached[-2][0] if len(self._reached) > 1 else 0

    def forecast(self, bound: int) -> float:
        """The work that will prove `bound`, if it grows at the rate at which it last quadrupled."""
        *earlier, (last, now) = self._reached
        first, then = next((each for each in earlier[::-1] if each[1] <= now / 4), earlier[0])
        growth = math.log(now / then) / (last - first)
        return now * math.exp(min(growth * (bound - last), 50))  # capped, so that it is finite


class _Pace:
    """One settled search: the nodes that each bound took, and how many it generates a second."""

    def __init__(self) -> None:
        self.milestones, self.rate = Milestones(), 0.0
        self._first: tuple[float, int] | None = None  # the seconds and nodes of its first report
        self._bound = self._nodes = 0  # of its last report

    def note(self, bound: int, nodes: int, seconds: float) -> None:
        """Take in one report. A new bound was proven by the nodes of the report before."""
        since, before = self._first = self._first or (seconds, nodes)
        if nodes > self._nodes and seconds > since:
            self.rate = (nodes - before) / (seconds - since)
        if bound > self._bound and self._nodes >= _LEAST_NODES:
            self.milestones.note(bound, self._nodes)
        self._bound, self._nodes = bound, nodes


class LongSearchNotice:
    """The watcher of one query. It sees the counts of whichever search is ahead."""

    def __init__(self, costs: bool) -> None:
        self._amount, self._told = "a cost of {:.12g}" if costs else "{:.0f} moves", False
        self._paces: dict[str, _Pace] = defaultdict(_Pace)

    def __call__(self, context: Context) -> None:
        if self._told or context.strategy == "table" or not context.lower_bound:
            return
        if not context.settled:
            self._paces.clear()
        pace = self._paces[context.strategy]
        pace.note(context.lower_bound, context.generated, context.seconds)
        if context.seconds >= _PATIENCE and (outlook := self._outlook(pace, context)):
            self._told = True
            known = f"a solution has at least {self._amount.format(float(context.lower_bound))}"
            context.notice(f"this may take long: {known}, and {outlook}. {_HINT}")

    def _outlook(self, pace: _Pace, context: Context) -> str | None:
        """What the next bounds would take, if that is long."""
        waited, step = context.seconds >= _LONG_WAIT, pace.milestones.step
        if not step or not pace.rate:
            return "each higher bound may take many times as long as the last" if waited else None
        ahead = range(1, (_FAR_STEPS if waited else _NEAR_STEPS) + 2)
        # To search through one cost is to prove the next bound.
        times = {
            cost: pace.milestones.forecast(cost + step) / pace.rate
            for cost in (context.lower_bound + steps * step for steps in ahead)
        }
        long = [cost for cost, seconds in times.items() if seconds >= _LONG]
        if len(long) < 2 or long[0] > context.depth_limit:
            return None
        near, far = (_duration(times[cost]) for cost in long[:2])
        first, second = self._amount.format(float(long[0])), float(long[1])
        return f"at this pace {first} would take {near}, and {second:.12g} {far}"


def _duration(seconds: float) -> str:
    unit = [name for name, size in _UNITS.items() if seconds >= 2 * size or size == 1][-1]
    count = float(f"{seconds / _UNITS[unit]:.1g}")
    return f"about {count:,.0f} {unit}s" if count < 1e6 else "over a million years"
