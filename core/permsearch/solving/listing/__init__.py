"""Listing many solutions of one state, by length and then in move order.

Read `listing.py` first.
"""
