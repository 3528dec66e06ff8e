"""Boards, plots and pages.

Read `scene.py` first.
"""
