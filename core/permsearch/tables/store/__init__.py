"""Stored tables: the file format, the fingerprints that name files, and the cache folder.

Read `cache.py` first, then `files.py`.
"""
