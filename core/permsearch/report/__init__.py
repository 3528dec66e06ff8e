"""Comparisons, plots and pages."""
