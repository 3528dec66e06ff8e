"""KPuzzle patterns."""

from permsearch.formats.values import load_json as load_json
