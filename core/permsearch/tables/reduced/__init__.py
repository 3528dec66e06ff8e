"""Bitmaps and tables that keep one block of each symmetry class.

Read `reduced_space.py` first.
"""
