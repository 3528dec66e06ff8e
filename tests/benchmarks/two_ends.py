"""The expansions of `mm` and `bae` beside A*'s, with one heuristic on the python engine.

python tests/benchmarks/two_ends.py
"""

from statistics import mean, median

import permsearch

for name, heuristic in ("pancake:16", "gap"), ("sliding:3x3", "manhattan"):
    puzzle = permsearch.load(name)
    starts = list(permsearch.random_states(puzzle, 20, seed=0))
    lengths = {}
    for strategy in "astar", "mm", "bae":
        settings = {"strategy": strategy, "heuristic": heuristic, "engine": "python"}
        results = list(permsearch.solve_many(puzzle, starts, **settings))
        lengths[strategy] = [result.length for result in results]
        assert lengths[strategy] == lengths["astar"]
        counts = [result.expanded for result in results]
        print(f"{name} {strategy}: mean {mean(counts):,.0f}, median {median(counts):,.0f}")
