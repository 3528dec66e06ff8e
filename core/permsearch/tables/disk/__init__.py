"""Censuses and tables whose levels live on disk, in shards, and resume after an interruption.

Read `sharded.py` first.
"""
