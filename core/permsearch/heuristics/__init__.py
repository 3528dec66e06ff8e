"""Lower bounds derived from a puzzle's data: abstractions and pattern databases."""
