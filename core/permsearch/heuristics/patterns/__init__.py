"""Pattern databases: choosing abstractions, building their tables, and looking states up.

- `database_sets.py`: which set is in use, and when a larger one takes its place.
- `choose_abstractions.py`: what a set holds. It asks `additive.py`, or else `merit.py`, which ranks
  what `candidates.py` and `symmetric_candidates.py` propose.
- `abstractions.py` and `database.py`: one abstraction, and its table.
- `regions.py`: how an additive table is built. `piece_names.py`: databases named by their pieces.
- `lookup.py`: a set as a heuristic.

Read `database.py` first, then `choose_abstractions.py`. The choice affects only speed. That a
bound is admissible rests on the tables, on `lookup.py`, and on `additive.sums`.
"""
