"""The largest definitions accepted. Each is far above real use, and keeps a refusal quick."""

from permsearch.model.errors import InputError

MAX_SLOTS = 10_000  # a 33x33x33 cube has 6,534 stickers
MAX_MODULUS = 255  # so that a twist fits a byte
MAX_MOVES = 10_000  # powers and inverses included
MAX_POWERS = 1_000  # of one generator
MAX_CELLS = 5_000_000  # slots times the cases of all moves
MAX_CASES = 1_000  # of one move, where they must be compared in pairs
MAX_FORBIDDEN_CELLS = 10_000_000  # the values of the forbidden slots times the cases of all moves
MAX_GOAL_STATES = 2_000_000  # once every `?` is filled in
MAX_FILE_BYTES = 16 << 20  # of a file that is read whole; batches stream
MAX_LINE = 4_000_000  # characters
MAX_NESTING = 50  # of brackets in a sequence
MAX_SEQUENCE = 100_000  # moves, once amounts and brackets are multiplied out
MAX_SEQUENCE_CELLS = 20_000_000  # slots times the steps of all the sequences in a definition


def at_most(count: int, limit: int, what: str) -> None:
    """Refuse a `count` of `what` that is over `limit`."""
    if count > limit:
        raise InputError(f"too many {what}: {count:,}, and the limit is {limit:,}")
