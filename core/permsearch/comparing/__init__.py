"""Running strategies side by side, and checking what they claim.

Read `comparison.py` first.
"""
