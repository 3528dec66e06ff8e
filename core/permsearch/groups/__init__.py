"""Permutation groups: stabiliser chains, orbits and automorphisms. Nothing here knows a puzzle.

An orbit of a group is called a *track* here, since a puzzle's *orbits* are the sets of slots that
its author declares. Read `permutations.py` first, then `chain.py`.
"""
