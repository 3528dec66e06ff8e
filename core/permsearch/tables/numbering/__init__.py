"""Numbering the states of a puzzle given as data, so that a table can be an array.

Read `layout.py` first.
"""
