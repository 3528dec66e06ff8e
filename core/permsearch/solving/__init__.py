"""From a query to its answer: which search runs when, on which engine, with which heuristic.

Read `solver.py` first, then `planner.py`.
"""
