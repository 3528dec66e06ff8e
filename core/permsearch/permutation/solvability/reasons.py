"""Why a state cannot reach a goal, in words that say what to put right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING

from permsearch.groups.action import Site
from permsearch.groups.closure import cancelling_sets
from permsearch.groups.tracks import Track
from permsearch.permutation.pieces import ANY, Board, Pieces

if TYPE_CHECKING:
    from permsearch.permutation.solvability.targets import Demand


def listed(words: Sequence[str]) -> str:
    """`a, b and c`, cut short after a few."""
    if len(words) > 7:
        return f"{', '.join(words[:6])} and {len(words) - 6} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


class Reasons:
    """Explains failures for one goal.

    The group sees that goal in the shape of its root, whose slot `i` is the user's `slot_of[i]`.
    The `preface` says so where that matters.
    """

    def __init__(
        self, pieces: Pieces, tracks: Sequence[Track], slot_of: Sequence[int], preface: str
    ) -> None:
        self._pieces, self._tracks, self._slot_of, self._preface = pieces, tracks, slot_of, preface

    def _slot(self, slot: int) -> str:
        return self._pieces.slot_name(self._slot_of[slot])

    def _value(self, slot: int) -> str:
        return f"{self._slot(slot)} cannot take the goal's value"

    def _track(self, track: Track) -> str:
        pieces = self._pieces
        orbit = pieces.orbit_of[track.slots[0]]
        span, name = pieces.spans[orbit], pieces.orbits[orbit].name
        others = (t for t in self._tracks if t is not track and t.slots[0] in span)
        if all(len(other.slots) == other.modulus == 1 for other in others):
            return name if len(pieces.orbits) > 1 else "the pieces"
        numbers = sorted(self._slot_of[slot] - span.start for slot in track.slots)
        within = f" of {name}" if len(pieces.orbits) > 1 else ""
        return f"slot{'s' * (len(numbers) > 1)} {listed(list(map(str, numbers)))}{within}"

    def shortage(self, demand: Demand, kinds: Sequence[int]) -> str:
        """For a track that lacks a piece that the goal wants on it."""
        view, lacking = demand.view, demand.copies - Counter(kinds)
        place = next(n for n, kind in enumerate(demand.kinds) if kind != ANY and kind in lacking)
        label, slot = view.label(demand.kinds[place]), self._slot(view.track.slots[place])
        if self._pieces.orbits[view.orbit].values:
            return self._preface + self._value(view.track.slots[place])
        name = self._pieces.labels[view.orbit][label]
        held, wanted = (list(map(view.label, row)).count(label) for row in (kinds, demand.kinds))
        twist = " with the right twist" if held >= wanted else ""
        if self._pieces.counts[view.orbit][label] == 1:
            return f"{self._preface}piece {name} cannot reach {slot}{twist}"
        return f"{self._preface}too few pieces {name} can reach {slot}{twist}"

    def invariant(self, demands: Sequence[Demand], state: Board) -> str | None:
        """A sum of twists or a parity that all moves keep, and in which `state` is wrong."""
        reason = self._twist_sum(demands, state) or self._parity(demands, state)
        return reason and self._preface + reason

    def _twist_sum(self, demands: Sequence[Demand], state: Board) -> str | None:
        for demand in demands:
            view = demand.view
            if demand.sum_period == 1 or view.track.step > 1:
                continue
            modulus = gcd(demand.sum_period, view.kept_sum)
            found, wanted = sum(view.read(state)[1]) % modulus, sum(demand.steps) % modulus
            if found != wanted and self._pieces.orbits[view.orbit].values:
                return self._value(view.track.slots[0])
            if found != wanted:
                where = f" in {self._track(view.track)}".removesuffix(" in the pieces")
                return (
                    f"the twists{where} sum to {found} modulo {modulus}, which no move "
                    f"changes, and the goal's sum to {wanted}"
                )
        return None

    def _parity(self, demands: Sequence[Demand], state: Board) -> str | None:
        """Look among the sets of tracks on which every move, taken together, is even."""
        known = [
            (demand.view, odd)
            for demand in demands
            if len(demand.kinds) > 1
            and (odd := demand.parity(demand.view.read(state)[0])) is not None
        ]
        for members in cancelling_sets(view.odd_generators for view, _ in known):
            if sum(known[member][1] for member in members) % 2:
                names = [self._track(known[member][0].track) for member in sorted(members)]
                return (
                    f"an odd permutation of {listed(names)}{' together' * (len(names) > 1)} is "
                    "needed, and the moves make only even ones: two pieces are swapped"
                )
        return None

    def conflict(self, sites: Sequence[Site], pattern: Board) -> str:
        """For sites that can all be solved together but for the last."""
        *solved, last = sites
        if self._is_variable(last):
            fault = self._value(last.track.slots[0])
        elif last.role == "slot":
            orbit, modulus = self._pieces.orbit_of[last.slot], self._pieces.slot_moduli[last.slot]
            name = self._pieces.labels[orbit][pattern[last.slot] // modulus]
            twist = " with the right twist" if last.modulus > 1 else ""
            fault = f"piece {name} cannot reach {self._slot(last.slot)}{twist}"
        else:
            fault = f"{self._site(last)} cannot be put right"
        kept = f" while keeping {listed(list(map(self._site, solved)))} solved" if solved else ""
        return self._preface + fault + kept

    def _is_variable(self, site: Site) -> bool:
        return bool(self._pieces.orbits[self._pieces.orbit_of[site.track.slots[0]]].values)

    def _site(self, site: Site) -> str:
        if site.role == "slot":
            return self._slot(site.slot)
        if self._is_variable(site):
            return self._slot(site.track.slots[0])
        what = "parity" if site.role == "parity" else "total twist"
        return f"the {what} of {self._track(site.track)}"
