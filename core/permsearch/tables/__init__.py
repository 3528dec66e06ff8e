"""Every state's distance: censuses, tables, and the builders that visit the states level by level.

Read `levels.py` first, then `choose_builder.py`. `table.py` has the look-ups.
"""
