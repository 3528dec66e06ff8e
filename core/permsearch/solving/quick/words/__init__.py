"""Word tables, which solve any puzzle whose moves form a group, one slot after another.

Read `rounds.py` first, which answers a query, and then `word_table.py`. `word_method.py` is the
way in from `quick`. The rest, in the order in which they run:

- the group: `walks.py`, `stickers.py`, `slot_order.py`, `numbered_group.py`, `alphabet.py`;
- building a table: `products.py`, `pool.py`, `table_building.py`;
- searching it: `lookahead.py`, `word_search.py`.
"""
