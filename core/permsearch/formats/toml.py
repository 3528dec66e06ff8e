"""Moved to `definitions/`."""

from permsearch.formats.definitions.toml import parse as parse
from permsearch.formats.definitions.toml import read as read
