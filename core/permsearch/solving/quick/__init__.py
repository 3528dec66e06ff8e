"""Good solutions soon, for puzzles too large to solve optimally.

Read `strategy.py` first. `anytime.py` lists the methods that it runs.
"""
