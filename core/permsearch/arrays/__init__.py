"""Puzzles whose rule is a plain function that changes an array: `Puzzle.from_arrays`.

- `puzzle.py` and `rules.py`: the puzzle, which calls the rule as it is. Read these first.
- `engine.py`: when the rule is compiled, and when it stays in Python.
- `compiled.py`: the rule in machine code, as a source of children for the engines over packed keys.
- `searches.py`: each strategy on one of those engines.
- `deepening.py`: IDA*, whose other kernels need the moves as data.
"""
