"""Reading states: one from the command line (`single.py`), or a batch from a file.

Read `batch.py` first: it decides a file's form. `records.py` parses CSV and JSON, `boards.py`
plain lines, and `scrambles.py` twsearch's files. `questions.py` finds what each record asks.
`templates.py` lets a row choose its puzzle, and `sheets.py` writes the answers beside their rows.
"""
