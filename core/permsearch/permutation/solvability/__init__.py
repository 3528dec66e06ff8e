"""What the group of the moves proves about a puzzle, without a search.

Read `analysis.py` first.
"""
