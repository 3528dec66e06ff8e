"""The laws a plugin must obey."""
