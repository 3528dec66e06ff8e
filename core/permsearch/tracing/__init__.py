"""Watching a search: its expansions one by one, and the page that steps through them.

Read `tracer.py` first: it is what a strategy reports to. `traces.py` runs a strategy with one,
`silent.py` reports for a plugin's strategy that does not, and `page.py` draws what was recorded.
"""
