"""The registry still names this module."""

from permsearch.solving.quick.strategy import quick

__all__ = ["quick"]
