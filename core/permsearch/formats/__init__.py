"""Files: `definitions/` reads puzzles, `export/` writes them, and `states/` reads their states.

All three share `translator.py`, for states in other programs' notations. Read `input.py` first.
"""

#: By suffix, the reader `(path) -> Puzzle` of each kind of definition.
READERS = {
    ".toml": "permsearch.formats.definitions.toml:read",
    ".tws": "permsearch.formats.definitions.tws:read",
    ".ksolve": "permsearch.formats.definitions.tws:read",
    ".def": "permsearch.formats.definitions.tws:read_ksolve",
    ".json": "permsearch.formats.definitions.kpuzzle:read",
    ".gap": "permsearch.formats.definitions.gap:read",
    ".g": "permsearch.formats.definitions.gap:read",
}
