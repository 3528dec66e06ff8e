"""Lower bounds derived from a puzzle's data: sums of terms, and pattern databases."""

from typing import TYPE_CHECKING, Any

from permsearch.lazy import on_first_use
from permsearch.model.errors import InputError

if TYPE_CHECKING:
    from permsearch.heuristics import abstractions as abstractions
    from permsearch.heuristics import additive as additive
    from permsearch.heuristics import choose_abstractions as choose_abstractions
    from permsearch.heuristics import database as database
    from permsearch.heuristics import database_sets as database_sets
    from permsearch.heuristics import derived_terms as derived_terms
    from permsearch.heuristics import lookup as lookup
    from permsearch.heuristics import samples as samples
    from permsearch.heuristics import terms as terms
    from permsearch.model.puzzle import Puzzle
    from permsearch.permutation.puzzle import PermutationPuzzle
else:
    __getattr__ = on_first_use(__name__)

#: Where the registry finds each.
HEURISTICS = {
    name: f"{__name__}.named:{name}"
    for name in ("none", "misplaced", "manhattan", "gap", "patterns", "own")
}


def as_data(puzzle: "Puzzle[Any]") -> "PermutationPuzzle":
    """The puzzle's compiled form, from which a heuristic is derived."""
    if puzzle.compiled_form is None:
        raise InputError("it needs a puzzle given as data, and this one is written by hand")
    return puzzle.compiled_form
