"""Moved to `definitions/`."""

from permsearch.formats.definitions.tws import parse as parse
from permsearch.formats.definitions.tws import read as read
