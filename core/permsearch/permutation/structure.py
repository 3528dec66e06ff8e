"""What a puzzle's moves reveal about it: where pieces can travel, and which piece is a blank."""

from permsearch.groups.permutations import zeros
from permsearch.groups.tracks import find_tracks
from permsearch.groups.twisted import Twisted
from permsearch.model.derived import derived
from permsearch.permutation.puzzle import PermutationPuzzle


@derived
def _all_tracks(puzzle: PermutationPuzzle) -> list[tuple[int, ...]]:
    slots = puzzle.pieces.slots
    untwisted = [Twisted(case.source, zeros(slots)) for case in puzzle.cases]
    return [track.slots for track in find_tracks(untwisted, [1] * slots)]


def tracks_in(puzzle: PermutationPuzzle, span: range) -> list[tuple[int, ...]]:
    """The sets of slots of one orbit's `span` between which moves can carry a piece."""
    return [slots for slots in _all_tracks(puzzle) if slots[0] in span]


def blanks(puzzle: PermutationPuzzle) -> set[tuple[int, int]]:
    """The orbit and number of each label that every move both asks for and carries elsewhere."""
    orbit_of = puzzle.pieces.orbit_of
    carried = [
        {
            (orbit_of[slot], min(labels))
            for slot, labels in case.guard
            if len(labels) == 1 and case.source[slot] != slot
        }
        for case in puzzle.cases
    ]
    return set.intersection(*carried) if carried else set()
