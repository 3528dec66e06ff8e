"""Algorithms in the cuber's sense: short sequences that move few pieces.

Read `algorithms.py` first. `search.py` finds the sequences, and `brackets.py` writes them.
"""
