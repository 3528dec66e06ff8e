"""Reading states: one from the command line, or a batch from a file.

Read `batch.py` first.
"""
