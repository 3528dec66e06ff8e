"""Moved to `definitions/`."""

from permsearch.formats.definitions.gap import parse as parse
from permsearch.formats.definitions.gap import read as read
