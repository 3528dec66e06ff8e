"""The diamond's lesson: a search for each query is too slow, and one table answers them all."""

import permsearch

comparison = permsearch.compare("diamond", strategies=["bfs", "bidirectional", "table"], random=30)
print(comparison)

print("\nFor a judge's 100,000 queries:")
for name, summary in comparison.summaries.items():
    print(f"  {name:<14}{summary.total(100_000):8.1f} s")
