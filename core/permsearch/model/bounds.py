"""The largest definitions accepted. Each is far above real use, and keeps a refusal quick."""

from permsearch.model.errors import InputError

MAX_SLOTS = 10_000
MAX_MODULUS = 255
MAX_MOVES = 10_000  # powers and inverses included
MAX_POWERS = 1_000  # of one generator
MAX_CELLS = 5_000_000  # slots times the cases of all moves
MAX_GOAL_STATES = 2_000_000  # once every `?` is filled in


def at_most(count: int, limit: int, what: str) -> None:
    """Refuse a `count` of `what` that is over `limit`."""
    if count > limit:
        raise InputError(f"too many {what}: {count:,}, and the limit is {limit:,}")
