"""The interfaces and values that every other layer speaks in."""
