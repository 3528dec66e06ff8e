"""What a search has proved when it runs out of states."""

from permsearch.search.base import no_solution

__all__ = ["no_solution"]
