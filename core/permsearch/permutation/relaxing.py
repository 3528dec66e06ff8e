"""Moved to relabelling.py."""

from permsearch.permutation.relabelling import relaxed as relaxed
