"""The interfaces and values that every other package uses: puzzles, results, limits and errors.

Read `puzzle.py` first, then `strategy.py` and `context.py`.
"""
