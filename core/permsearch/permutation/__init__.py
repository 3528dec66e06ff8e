"""Puzzles given as data: pieces, moves, goals, metrics and symmetries.

Read `puzzle.py` first, then `cases.py`.
"""
