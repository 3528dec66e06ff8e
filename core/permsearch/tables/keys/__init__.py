"""Breadth-first levels as sets of packed states, for spaces too large or sparse to number.

Read `keyset.py` first.
"""
