"""The way back from a puzzle with merged labels, which the user never sees, to theirs."""

from typing import Any

from permsearch.model.puzzle import Puzzle
from permsearch.permutation.puzzle import PermutationPuzzle


def unmerged(state: Any, merged: Puzzle[Any], original: Puzzle[Any]) -> Any:
    """One of the states of `original` that become `state` in `merged`, a puzzle made from it."""
    if not isinstance(merged, PermutationPuzzle) or not isinstance(original, PermutationPuzzle):
        return state
    if merged.pieces == original.pieces:
        return state
    assert merged.merged_from
    pieces, board = original.pieces, []
    for orbit, span in enumerate(pieces.spans):
        modulus, images = pieces.orbits[orbit].modulus, merged.merged_from.values[orbit]
        spare: dict[int, list[int]] = {}
        for label, copies in reversed(list(enumerate(pieces.counts[orbit]))):
            spare.setdefault(images[label * modulus] // modulus, []).extend([label] * copies)
        for image, twist in (divmod(state[slot], modulus) for slot in span):
            board.append(spare[image].pop() * modulus + twist)
    return tuple(board)
