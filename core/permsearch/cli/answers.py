"""How `solve` prints its results, and the exit status that they add up to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from permsearch.cli.output import Exit, draw, emit, emit_json, flush, say, write
from permsearch.drawing.wording import counted
from permsearch.model.costs import has_costs, written_cost
from permsearch.model.result import Result, Status

if TYPE_CHECKING:
    from permsearch.batches import Answer
    from permsearch.model.puzzle import Puzzle

#: The first of these that occurs in a batch decides its exit status.
_EXITS = {
    Status.INVALID: Exit.BAD_INPUT,
    Status.LIMIT: Exit.LIMIT,
    Status.UNSOLVABLE: Exit.UNSOLVABLE,
}


def sentence(result: Result, costs: bool = False) -> str:
    """The outcome and what is proven about it, on one line."""
    if result.status is Status.SOLVED:
        length = counted(result.length or 0, "move")
        length += f" costing {written_cost(result.cost)}" * costs
        if result.optimal:
            proof = "cheapest" if costs else "shortest"
        else:
            proof = (
                f"at least {written_cost(result.lower_bound)} needed"
                if result.lower_bound
                else f"not proven {'cheapest' if costs else 'shortest'}"
            )
        return f"{length} ({proof}): {_written(result)}".removesuffix(": ")
    if result.status is Status.LIMIT and result.lower_bound:
        least = "a cost of at least {}" if costs else "at least {} moves"
        return f"limit: {result.reason} ({least.format(written_cost(result.lower_bound))} needed)"
    return f"{result.status}: {result.reason}"


def _joined(moves: tuple[str, ...]) -> str:
    """Spaces part the moves, or commas where a name has a space of its own."""
    return (", " if any(" " in name for name in moves) else " ").join(moves)


def _written(result: Result) -> str:
    """The moves, with the free ones in brackets."""
    moves, (before, after) = result.moves, result.free
    parts = moves[:before], moves[before : len(moves) - after], moves[len(moves) - after :]
    shapes = zip(("({})", "{}", "({})"), parts, strict=True)
    return " ".join(shape.format(_joined(part)) for shape, part in shapes if part)


class Printer:
    """Prints a line for each result in one `style`: text, boards, json, length or moves."""

    def __init__(self, style: str) -> None:
        self._style, self.seen = style, set[Status]()

    @property
    def status(self) -> Exit:
        """The exit status for the results so far."""
        return next((_EXITS[each] for each in _EXITS if each in self.seen), Exit.ANSWERED)

    def add(self, result: Result, puzzle: Puzzle[Any] | None, row: Answer | None = None) -> None:
        """Print `result`. In a batch, text and JSON also say which `row` it answers."""
        self.seen.add(result.status)
        costs = puzzle is not None and has_costs(puzzle)
        known = {"line": row.line, "id": row.id, "name": row.name} if row else {}
        if self._style == "json":
            emit_json(result.as_dict() | {key: it for key, it in known.items() if it is not None})
        elif self._style in ("text", "boards"):
            emit(_caption(row) + sentence(result, costs))
        elif result.status is Status.SOLVED:
            emit(str(result.length) if self._style == "length" else _joined(result.moves))
        else:
            emit(result.status.value)
            if row is None:
                say(sentence(result, costs))
        if result.status is Status.INVALID:
            say(f"error: {result.reason}")
        elif self._style == "boards" and puzzle:
            # A row's own goal may merge labels, and its start is then in those.
            _boards(puzzle.variant(goals=[row.goal]) if row and row.goal else puzzle, result)
        flush()  # a program at the other end of a pipe may be waiting for this answer


def _caption(row: Answer | None) -> str:
    if row is None or row.id is None:
        return ""
    return f"{row.id}: " if row.name in (None, row.id) else f"{row.id} {row.name}: "


def _boards(puzzle: Puzzle[Any], result: Result) -> None:
    write(f"\nstart\n{draw(puzzle, result.start)}\n")
    for number, (name, state) in enumerate(zip(result.moves, result.states[1:], strict=True), 1):
        emit(f"{number}. {name}")
        write(f"{draw(puzzle, state)}\n")
