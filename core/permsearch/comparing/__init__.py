"""Running strategies side by side, and checking what they claim.

Read `comparison.py` first. It picks the `entrants` and the `instances`, and has `isolation` run
each entrant in a `worker` process. `tabular`, `charts` and `page` present the `results`.
"""
