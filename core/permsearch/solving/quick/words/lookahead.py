"""The heuristic of the beam search through a word table: what the next slots are likely to cost.

Each level of the table solves one slot, and has a cell of words for each point at which that slot's
piece may lie. So the next slot costs about what the words of its cell do. The piece of a later slot
is first moved about by the words of the levels in between. Its cost is therefore an expectation,
computed from the last level backwards: the value of a point before a level is the mean value of the
points to which that level's cheapest words take it. A piece that is already in place thus counts
only as far as it is likely to stay there.
"""

from collections.abc import Sequence

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.solving.quick.words.numbered_group import NumberedGroup
from permsearch.solving.quick.words.word_search_kernel import MOST_A_ROW, SCALE_BITS, WordLevel

AHEAD = 16  # slots; a row for each must add up within the kernel's 16 bits
_USUAL_WORDS = 8  # the cheapest of each cell, which are the ones that a beam tends to take
_WEIGHT = 0.8  # of an estimate against the cost so far, since the beam picks better than the mean
_SOFTNESS = 0.3  # the temperature of the soft minimum, in moves
_SCORE_A_MOVE = 32  # scores are integers, so this is how finely a move is divided


def estimates(group: NumberedGroup, levels: Sequence[WordLevel]) -> tuple[Array, int]:
    """The lookahead's scores for a complete table, and the `Lookahead.scale` of a cost.

    `scores[level, n, rank]` is for where the piece for slot `level + 1 + n` lies after `level`.
    """
    rank, ranks = group.rank, max(map(len, group.members))
    members = np.array([np.resize(each, ranks) for each in group.members])
    paid = [level.cost[level.cost > 0] for level in levels]
    move = min((costs.min() for costs in paid if len(costs)), default=1)
    values = np.zeros((len(levels), AHEAD, ranks))
    for number in range(min(len(levels), group.needed + AHEAD) - 1, 0, -1):
        level, earlier = levels[number], values[number - 1]
        costs = _cell_costs(level, move)
        earlier[0] = costs[np.isfinite(costs)].max() + move  # for a point that cannot come
        earlier[0, rank[level.base] :][: len(costs)] = np.minimum(costs, earlier[0, 0])
        points = members[group.orbit[number + 1 : number + AHEAD]]
        images = level.images[_usual_words(level)][:, np.maximum(points - level.base, 0)]
        later = values[number, np.arange(len(points))[:, None], rank[images]]
        stays = images != level.base  # or else it is this level's own piece
        mean = (later * stays).sum(axis=0) / np.maximum(stays.sum(axis=0), 1)
        never = ~stays.any(axis=0) | (points < level.base)
        earlier[1 : 1 + len(points)] = np.where(never, later.max(axis=(0, 2))[:, None], mean)
    values = _WEIGHT * (values - values.min(axis=2, keepdims=True))
    usual = np.quantile(values[:, 0].max(axis=1), 0.9)
    scale = min(_SCORE_A_MOVE / move, MOST_A_ROW / max(usual, move))
    scores = np.minimum(np.round(values * scale), MOST_A_ROW).astype(np.int16)
    return scores, max(1, int(scale * (1 << SCALE_BITS)))


def _cell_costs(level: WordLevel, move: int) -> Array:
    """A soft minimum over each cell's words, since a choice among short words is worth having."""
    counts = np.diff(level.first_word)
    cell = np.repeat(np.arange(len(counts)), counts)
    least = level.cost[level.first_word[cell]]
    choice = np.bincount(cell, np.exp((least - level.cost) / (_SOFTNESS * move)))
    costs = np.full(len(counts), np.inf)
    costs[cell] = least - _SOFTNESS * move * np.log(choice[cell])
    return costs


def _usual_words(level: WordLevel) -> Array:
    """The cheapest few words of each cell. Each cell gives as many, repeating some if it must."""
    counts = np.diff(level.first_word)
    first, counts = level.first_word[:-1][counts > 0], counts[counts > 0]
    each = min(_USUAL_WORDS, 1 + 256 // len(first))
    return np.ravel(first[:, None] + np.arange(each) % counts[:, None])
