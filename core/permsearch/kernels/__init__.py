"""Numba loops over plain arrays. Import them inside functions: Numba is slow to load."""
