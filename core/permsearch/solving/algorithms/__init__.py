"""Algorithms in the cuber's sense: short sequences that move few pieces.

Read `algorithms.py` first.
"""
