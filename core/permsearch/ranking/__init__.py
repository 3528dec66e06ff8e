"""Bijections between states and integers."""
