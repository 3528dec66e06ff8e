"""Moved to `definitions/`."""

from permsearch.formats.definitions.kpuzzle import parse as parse
from permsearch.formats.definitions.kpuzzle import read as read
