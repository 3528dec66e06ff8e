"""The notations in which people define a puzzle: cycles, lists, variables and SymPy's objects.

Read `definition.py` first.
"""
