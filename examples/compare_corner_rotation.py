"""Corner rotation, with eight goals: how each strategy's work grows with the solution's length."""

import permsearch

comparison = permsearch.compare(
    "corner-rotation",
    ["135876492", "438975261", "672159834", "129764583"],  # the judge's sample
    strategies=["bfs", "bidirectional", "table"],
    random=2,
    distance=[3, 5],
)
print(comparison)

print("\nNodes expanded:")
for row in sorted(comparison.rows, key=lambda row: (row.length, row.instance)):
    print(f"  {row.state}  {row.length} moves  {row.strategy:<14}{row.expanded:>8,}")
