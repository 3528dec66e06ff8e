"""Kociemba's two-phase method, for any puzzle with a suitable subgroup.

Read `two_phase.py` first. `subgroups.py` splits a puzzle in two, and `search.py` searches both.
`first_phase.py` lists its paths from the `positions.py`, with their `endings.py` from a table.
"""
