"""Brute force, for tests to compare with."""


def distances(sources, puzzle):
    """How many forward moves each reachable state lies from `sources`."""
    depths = dict.fromkeys(sources, 0)
    queue = list(depths)
    for state in queue:
        for _, child in puzzle.successors(state):
            if child not in depths:
                depths[child] = depths[state] + 1
                queue.append(child)
    return depths


def shortest(puzzle, start, is_goal=None):
    """The fewest moves from `start` to a goal, or None."""
    solved = is_goal or puzzle.is_goal
    return next((n for state, n in distances([start], puzzle).items() if solved(state)), None)
