"""Breadth-first levels as bitmaps, for spaces that can be numbered.

Read `sweep.py` first.
"""
