"""A group of twisted permutations, reduced to the part that needs a stabiliser chain.

What the group can do within a free track (see giants.py) is a normal subgroup of known size. In
the quotient, all that remains of such a track is its parity and the sum of its twists. These two
become *sites*, which behave as slots that twist and never move, and every slot of the other tracks
is a site as it stands. So the chain for all orders of 500 pieces has two points.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import factorial, prod
from random import Random
from typing import Literal, NamedTuple

from permsearch.groups.chain import Chain, least_work
from permsearch.groups.giants import free_tracks
from permsearch.groups.permutations import Packed, gather, sorting_parity
from permsearch.groups.tracks import Track, find_tracks, in_steps
from permsearch.groups.twisted import Twisted
from permsearch.model.errors import LimitError

_MAX_POINTS = 20_000  # beyond this, the longest budget pays for only a few thousand representatives
_MAX_CHAINS = 8  # goals that want other bases share the first chain, which bounds time and memory


class Site(NamedTuple):
    """A slot, or what is left of a free track."""

    role: Literal["slot", "parity", "sum"]
    track: Track
    slot: int
    modulus: int


class Action:
    """The group that `generators` generate, where slot `i` twists modulo `moduli[i]`."""

    def __init__(self, generators: Sequence[Twisted], moduli: Sequence[int]) -> None:
        self.tracks = find_tracks(generators, moduli)
        self.moduli = moduli
        #: With twists counted in the tracks' steps.
        self.generators = in_steps(generators, self.tracks)
        self.free = free_tracks(self.generators, self.tracks)
        self.sites = [site for track in self.tracks for site in self._sites(track)]
        #: Site `c` at twist `t` is the point `starts[c] + t`.
        *self.starts, self.degree = accumulate((site.modulus for site in self.sites), initial=0)
        self._largest_orbit = max(
            (len(t.slots) * t.modulus for t in self.tracks if t not in self.free), default=0
        )
        self._chains: dict[tuple[int, ...], Chain] = {}

    def _sites(self, track: Track) -> list[Site]:
        if track in self.free:
            sites = [Site("parity", track, -1, 2), Site("sum", track, -1, track.modulus)]
            return sites[: 1 + (track.modulus > 1)]
        still = len(track.slots) == track.modulus == 1
        return [] if still else [Site("slot", track, slot, track.modulus) for slot in track.slots]

    def parities(self, track: Track) -> list[int]:
        """Whether each generator is odd on `track`."""
        return [sorting_parity(gather(track.slots, g.source)) for g in self.generators]

    def sums(self, track: Track) -> list[int]:
        """How many steps each generator twists `track` by in all."""
        return [sum(gather(track.slots, g.twist)) % track.modulus for g in self.generators]

    @cached_property
    def _permutations(self) -> list[list[int]]:
        site_of = {site.slot: number for number, site in enumerate(self.sites)}
        sources, twists = [], []
        for number, (role, track, slot, _) in enumerate(self.sites):
            if role == "slot":
                sources.append([site_of[g.source[slot]] for g in self.generators])
                twists.append([g.twist[slot] for g in self.generators])
            else:
                sources.append([number] * len(self.generators))
                twists.append(self.parities(track) if role == "parity" else self.sums(track))
        rows = zip(zip(*sources, strict=True), zip(*twists, strict=True), strict=True)
        moduli = [site.modulus for site in self.sites]
        return [Twisted(*row).points(self.starts, moduli) for row in dict.fromkeys(rows)]

    def chain(self, budget: int, sites: Sequence[int] | None = None) -> Chain | None:
        """A chain of the quotient, or None if it takes more than `budget` products in all.

        Its base follows the order of `sites`, unless too many other orders have been asked for.
        """
        if self.degree > _MAX_POINTS or least_work(self._largest_orbit, self.degree) > budget:
            return None
        order = tuple(range(len(self.sites)) if sites is None else sites)
        if order not in self._chains:
            if len(self._chains) >= (1 if sites is None else _MAX_CHAINS):
                order = next(iter(self._chains))
            else:
                points = gather(order, self.starts)
                twists_only = all(t in self.free or len(t.slots) == 1 for t in self.tracks)
                self._chains[order] = Chain(
                    self._permutations, self.degree, points, commuting=twists_only
                )
        try:
            return self._chains[order] if self._chains[order].build(budget) else None
        except LimitError:  # the chain is intact, and the next query carries on with it
            raise
        except BaseException:  # interrupted, it may have lost a test, and must never be resumed
            del self._chains[order]
            raise

    def order(self, chain: Chain) -> int:
        """How many elements the whole group has."""
        return chain.order * prod(
            factorial(len(track.slots)) // 2 * track.modulus ** (len(track.slots) - 1)
            for track in self.free
        )

    @cached_property
    def site_at(self) -> list[Site]:
        """The site that each point belongs to."""
        return [site for site in self.sites for _ in range(site.modulus)]

    def random_element(self, chain: Chain, random: Random) -> Twisted:
        """An exactly uniform element of the whole group."""
        source, steps = list(range(len(self.moduli))), [0] * len(self.moduli)
        for track in self.tracks:
            if track in self.free:
                shuffled = random.sample(track.slots, len(track.slots))
                for slot, old in zip(track.slots, shuffled, strict=True):
                    source[slot], steps[slot] = old, random.randrange(track.modulus)
        return self.lift(chain.random_element(random), source, steps)

    def lift(self, element: Packed, source: list[int], steps: list[int]) -> Twisted:
        """The element of the whole group that `element` of the quotient stands for.

        On free tracks it follows `source` and `steps`, but for the last two slots of each.
        """
        first_point = dict(zip(self.sites, self.starts, strict=True))
        for (role, track, slot, _), start in first_point.items():
            image = self.site_at[element[start]]
            turn = element[start] - first_point[image]
            if role == "slot":
                source[slot], steps[slot] = image.slot, turn
            elif role == "sum":
                steps[track.slots[-1]] += turn - sum(gather(track.slots, steps))
            elif turn != sorting_parity(gather(track.slots, source)):
                one, other = track.slots[-2:]
                source[one], source[other] = source[other], source[one]
        twist = [0] * len(source)
        for track in self.tracks:
            offset_of = dict(zip(track.slots, track.offsets, strict=True))
            for slot, offset in offset_of.items():
                amount = steps[slot] * track.step + offset - offset_of[source[slot]]
                twist[slot] = amount % self.moduli[slot]
        return Twisted(tuple(source), tuple(twist))
