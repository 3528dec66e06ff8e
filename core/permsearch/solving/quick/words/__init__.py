"""Word tables, which solve any puzzle whose moves form a group, one slot after another.

Read `words.py` first, then `word_table.py`.
"""
