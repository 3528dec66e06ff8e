"""Everything that permsearch raises on purpose."""


class PermsearchError(Exception):
    """The base of all our errors. Its message is written for the user."""


class InputError(PermsearchError, ValueError):
    """A state, move, definition, file or option that cannot be accepted."""


class LimitError(PermsearchError):
    """The work stopped at a limit of depth, time or memory, or would have passed one."""
