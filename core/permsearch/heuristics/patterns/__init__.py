"""Pattern databases: choosing abstractions, building their tables, and looking states up.

Read `database.py` first, then `choose_abstractions.py`.
"""
