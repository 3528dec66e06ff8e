"""Every state's distance: censuses, tables, and the builders that visit the states level by level.

Read `levels.py` first, then `choose_builder.py`. `table.py` has the look-ups.

A *word* of a packed key is 64 bits. In a bitmap it is the run of states that differ only in the
lowest digits of their index, and may fill several 64-bit *elements*: see `numbering/layout.py`.
"""
