"""The order in which a word table solves the slots."""

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import Between


def solving_order(
    moved: Array, fits: Array, orbit: Array, level: Array, signs: Array, check: Between
) -> tuple[list[int], int]:
    """The slots in order, and how many come before the final ones that accept several pieces.

    `moved[generator, slot]`: whether the generator disturbs the slot.
    `fits[slot, point]`: whether the piece and twist that the goal has at the point solve the slot.
    `orbit[slot]`: the number of its orbit.
    `level[point]`: the slot to which the point belongs.
    `signs[slot]`: whether it is no real slot, but stands for the parity of an orbit.
    """
    order = _by_blocks(np.unique(moved, axis=0)[::-1] if len(moved) else moved, signs, check)
    final: list[int] = []
    for number in dict.fromkeys(orbit[order].tolist()):
        final += _parity_slots([slot for slot in order if orbit[slot] == number], fits, level)
    last = set(final)
    return [slot for slot in order if slot not in last] + final, len(order) - len(last)


def _by_blocks(moved: Array, signs: Array, check: Between) -> list[int]:
    """Layer by layer: the slots of the generator that moves the most come last, its signs first."""
    if not moved.any():
        return list(range(moved.shape[1]))
    last = moved[moved[:, ~signs].sum(axis=1).argmax()]
    rest = np.flatnonzero(~last)
    return [
        *rest[_greedy(moved[:, rest], signs[rest], check)].tolist(),
        *np.flatnonzero(last & signs).tolist(),
        *(slot for slot in _greedy(moved, signs, check) if last[slot] and not signs[slot]),
    ]


def _greedy(moved: Array, signs: Array, check: Between) -> list[int]:
    """Keep moves usable for as long as possible, which is what building blocks does.

    The last slots are those of the generator that moves the fewest. Before them come those of the
    generator that adds the fewest more, and so on. The slots that never move come first.
    """
    later = np.zeros(moved.shape[1], bool)
    sizes, new, new_pieces = moved.sum(axis=1), moved.sum(axis=1), moved[:, ~signs].sum(axis=1)
    blocks = []
    while new.any():
        chosen = np.lexsort((new - sizes, new_pieces, new == 0))[0]
        blocks.append(block := np.flatnonzero(moved[chosen] & ~later))
        later[block] = True
        new -= moved[:, block].sum(axis=1)
        new_pieces -= moved[:, block[~signs[block]]].sum(axis=1)
    order: list[int] = np.flatnonzero(~later).tolist()
    together = moved.T.astype(np.float32) @ moved.astype(np.float32)  # [slot, slot] -> generators
    for block in reversed(blocks):
        previous = order[-1:]
        order += block[signs[block]].tolist()
        block = block[~signs[block]]
        while len(block):  # next comes the slot that most often moves with the last one
            check()
            shared = together[previous][:, block].sum(axis=0)
            chosen = np.lexsort((together[block, block], -shared))[0]
            order += (previous := [int(block[chosen])])
            block = np.delete(block, chosen)
    return order


def _parity_slots(slots: list[int], fits: Array, level: Array) -> list[int]:
    """The slots of one orbit that are best left until all other orbits are solved.

    Choosing among identical pieces may break a parity that shows only much later. Two slots that
    take the same pieces absorb it, and one that takes any twist absorbs the sum of the twists.
    """
    points = np.isin(level, slots).sum()
    open_slots = [slot for slot in slots if fits[slot].sum() == points]
    if len(open_slots) > 1:
        return open_slots
    slots = [slot for slot in slots if slot not in open_slots]
    twins = [slot for slot in slots if (level[fits[slot]] != slot).any()]
    alike = [slot for slot in twins if (level[fits[twins[-1]]] == slot).any()]
    trailing = [slot for slot in alike if set(slots[slots.index(slot) :]) <= set(alike)]
    alike = max(trailing, alike[-2:], key=len)
    untwisted = [slot for slot in slots if (level[fits[slot]] == slot).sum() > 1]
    if open_slots or set(untwisted) & set(alike):
        untwisted = []
    return [*untwisted[-1:], *alike, *open_slots]
