"""A few pieces whose places determine a whole solvable state."""

from permsearch.groups.action import Action
from permsearch.groups.chain import Chain
from permsearch.groups.permutations import gather, inverted, sorting_parity
from permsearch.model.errors import InputError
from permsearch.permutation.pieces import ANY, Board, Pieces


class Base:
    """A base of `action`, for distinct untwisted pieces that start as in `goal`.

    A free track needs all its slots but two, and one more if its parity is in the chain's base.
    """

    def __init__(self, goal: Board, pieces: Pieces, action: Action, chain: Chain) -> None:
        self._goal, self._pieces, self._action, self._chain = goal, pieces, action, chain
        self._point_of = {
            site.slot: start for site, start in zip(action.sites, action.starts, strict=True)
        }
        slots = [slot for track in action.free for slot in track.slots[:-2]]
        for level in chain.levels:
            site = action.site_at[level.point]
            slots.append(site.slot if site.role == "slot" else site.track.slots[-2])
        self.slots = sorted(slots)

    def complete(self, partial: Board) -> Board:
        """The solvable state that has the base's pieces where `partial` has them."""
        orbit_of = self._pieces.orbit_of
        place_of = {piece: slot for slot, piece in enumerate(zip(orbit_of, partial, strict=True))}
        # The element sought takes each goal slot to where its piece lies.
        lies = [place_of.get(piece, ANY) for piece in zip(orbit_of, self._goal, strict=True)]
        given = gather(self.slots, lies)
        if ANY in given:
            raise InputError("the partial state lacks a piece of the base")
        for track in self._action.free:
            unused = sorted(set(track.slots) - set(gather(track.slots, lies)))
            for slot in track.slots:
                lies[slot] = unused.pop() if lies[slot] == ANY else lies[slot]
        images = {}
        for level in self._chain.levels:
            role, track, slot, _ = self._action.site_at[level.point]
            if role == "parity":
                images[level.point] = level.point + sorting_parity(gather(track.slots, lies))
            else:
                images[level.point] = self._point_of.get(lies[slot], level.point)
        element = self._chain.element(images)
        inside = all(set(gather(t.slots, lies)) == set(t.slots) for t in self._action.free)
        if element is not None and inside:
            free = {slot for track in self._action.free for slot in track.slots}
            source = [place if slot in free else slot for slot, place in enumerate(lies)]
            lifted = self._action.lift(element, source, [0] * len(source)).source
            if gather(self.slots, lifted) == given:
                return gather(inverted(lifted), self._goal)
        raise InputError("no solvable state has the pieces of the base in those slots")
