"""Listing many solutions of one state, by length and then in move order.

Read `listing.py` first. `oracle.py` and `compiled.py` are its two walks. `rules.py` has the free
and banned moves, and `canonical.py` the sequences that are left out.
"""
