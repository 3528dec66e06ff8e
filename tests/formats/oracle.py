"""Plain checks that the tests of the formats share."""

from permsearch import load as read

__all__ = ["layers", "read", "rules"]


def layers(puzzle):
    """The number of states at each distance from the goals."""
    seen = frontier = set(puzzle.goals)
    counts = []
    while frontier:
        counts.append(len(frontier))
        frontier = {p for state in frontier for _, p in puzzle.predecessors(state)} - seen
        seen = seen | frontier
    return counts


def rules(puzzle):
    moves = [(move.name, move.cases, move.cost) for move in puzzle.moves]
    goals = puzzle.goal_patterns, puzzle.wrong
    return puzzle.pieces, goals, puzzle.home, moves, dict(puzzle.named_cases)
