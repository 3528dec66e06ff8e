"""The short script that a census of two labels has to beat.

    python tests/benchmarks/numpy_census.py lrx|topspin|pancake PIECES

A state is a bit for each piece, and also the index of its flag. The frontier is a list. Each move
is one-to-one, so marking its children before the next move's leaves no duplicate to remove. The
frontier is sorted and taken in pieces, which keeps both the flags and the temporaries in the cache.
"""

import json
import sys

import numpy as np

name, n = sys.argv[1], int(sys.argv[2])
REVERSED = np.array([int(f"{value:016b}"[::-1], 2) for value in range(1 << 16)], np.uint32)
TURNED = (REVERSED[:16] >> 12) ^ np.arange(16, dtype=np.uint32)


def children(x):
    if name == "pancake":
        mirror = REVERSED.take(x & 0xFFFF) << 16 | REVERSED.take(x >> 16)
        for k in range(2, n + 1):
            yield x & (1 << n) - (1 << k) | mirror >> 32 - k
        return
    yield x >> 1 | (x & 1) << n - 1
    yield x << 1 & (1 << n) - 1 | x >> n - 1
    yield x ^ ((x ^ x >> 1) & 1) * 3 if name == "lrx" else x ^ TURNED.take(x & 15)


seen, frontier = np.zeros(1 << n, bool), np.array([(1 << n) - (1 << n // 2)], np.uint32)
seen[frontier], counts = True, []
while len(frontier):
    counts.append(len(frontier))
    found = []
    for first in range(0, len(frontier), 1 << 14):
        for child in children(frontier[first : first + (1 << 14)]):
            found.append(child.compress(~seen.take(child)))
            seen[found[-1].astype(np.intp)] = True
    frontier = np.concatenate(found)
    frontier.sort()
print(json.dumps({"counts": counts}))
