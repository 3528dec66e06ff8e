"""Permutation groups: stabiliser chains, orbits and automorphisms. Nothing here knows a puzzle.

Read `permutations.py` first, then `chain.py`.
"""
