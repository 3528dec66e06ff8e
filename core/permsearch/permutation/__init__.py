"""A puzzle as data, and its notation."""
