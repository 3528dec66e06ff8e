"""Puzzle files, one reader a file."""
