"""Playing many move sequences from one state."""

from permsearch.jit.arrays import Ints2, Shorts1, Shorts2, Steps
from permsearch.jit.options import Typed
from permsearch.jit.stepping import step


@Typed
def play(steps: Steps, start: Shorts1, paths: Ints2, ends: Shorts2, trail: Shorts2) -> None:
    """Write into `ends` [path, slot] where each of `paths` [path, case] leads from `start`.

    `trail` [move + 1, slot] keeps the states along the last path, so what a path shares with the
    one before it is not played again.
    """
    length = paths.shape[1]
    for slot in range(len(start)):
        trail[0, slot] = start[slot]
    for row in range(len(paths)):
        shared = 0
        while row and shared < length and paths[row, shared] == paths[row - 1, shared]:
            shared += 1
        for move in range(shared, length):
            step(steps, paths[row, move], trail[move], trail[move + 1])
        for slot in range(len(start)):
            ends[row, slot] = trail[length, slot]
