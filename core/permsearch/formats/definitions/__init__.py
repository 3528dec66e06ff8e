"""A reader for each kind of puzzle file, imported when needed. Read `toml.py` first."""
