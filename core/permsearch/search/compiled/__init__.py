"""The compiled engine of each strategy: a Python driver, with its kernel beside it.

- `packed.py`: breadth-first and bidirectional search.
- `best_first.py` and `beam.py`: the guided searches that remember states, in `nodes.py`.
- `deepening.py` and `term_deepening.py`: IDA* over pattern databases, and over sums of terms. Both
  skip the sequences that `move_pruning.py` rules out.

`arrays.py` declares what the drivers hand to the kernels, and `rule_arrays.py` makes that of a
puzzle. Read `best_first.py` first.
"""
