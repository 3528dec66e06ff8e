"""The library in a minute: load a puzzle, solve it, tabulate it, and define another."""

import permsearch
from permsearch import PermutationPuzzle

diamond = permsearch.load("diamond")
result = permsearch.solve(diamond, "1324506")
print(f"1324506 takes {result.length} moves: {' '.join(result.moves)}")
print("2410653 is unsolvable:", permsearch.solve(diamond, "2410653").reason)

# One search backward from the goal answers every later query by look-up.
table = permsearch.table(diamond)
print(f"{table.total} states are solvable, the farthest in {len(table.counts) - 1} moves")
print("distances:", table.distances(["1324506", "2410653", "0123456"]))

# A new puzzle is its moves, its goal, and what counts as one move.
ring = PermutationPuzzle.from_cycles(
    {"L": "(0 1 2 3 4)", "X": "(0 1)"}, goal="abcde", metric="quarter"
)
print("the ring's states at each distance:", permsearch.census(ring).counts)
print("edcba:", *permsearch.solve(ring, "edcba").moves)
