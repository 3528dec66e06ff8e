"""Puzzle files, with one reader a file, imported when needed. `states/` reads files of states.

Read `toml.py` first.
"""

#: By suffix, the reader `(path) -> Puzzle` of each kind of definition.
READERS = {
    ".toml": "permsearch.formats.toml:read",
    ".tws": "permsearch.formats.tws:read",
    ".ksolve": "permsearch.formats.tws:read",
    ".def": "permsearch.formats.tws:read_ksolve",
    ".json": "permsearch.formats.kpuzzle:read",
    ".gap": "permsearch.formats.gap:read",
}
