"""The compiled engine of each strategy: a Python driver, with its kernel beside it.

Read `best_first.py` first.
"""
