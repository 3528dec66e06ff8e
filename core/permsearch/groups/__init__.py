"""Schreier-Sims over plain permutations."""
