"""Plugins: the hooks they implement, and how they are found, named and given parameters.

Read `hooks.py` first, then `loader.py`. `files.py` loads code that is not installed.
"""
