"""Each common kind of puzzle, written as data. docs/guides/recipes.md explains them."""

from itertools import permutations

import permsearch
from permsearch import PermutationPuzzle

# Rings


def cycle(slots):
    return f"({' '.join(map(str, slots))})"


rings = PermutationPuzzle.from_cycles(
    {"L": cycle([0, 1, 2, 3, 4, 5]), "R": cycle([0, 6, 7, 2, 8, 9])},
    goal="rrrrrrbbbb",
    metric="quarter",
)
assert rings.count() == 210


# A torus

rows = {f"R{r}": cycle(range(3 * r, 3 * r + 3)) for r in range(3)}
columns = {f"C{c}": cycle(range(c, 9, 3)) for c in range(3)}
torus = PermutationPuzzle.from_cycles(rows | columns, goal="123456789", metric="quarter")
assert torus.solvability(torus.parse("213456789")).solvable is False


# Sliding blocks: Klotski

SHAPES = ["s", "t/b", "lr", "AB/CD"]
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
slot = {(r, c): 4 * r + c for r in range(5) for c in range(4)}


def step(shape, top, left, down, right):
    lines = enumerate(shape.split("/"), top)
    block = {(r, c): part for r, line in lines for c, part in enumerate(line, left)}
    ahead = {(r + down, c + right) for r, c in block} - block.keys()
    if not slot.keys() >= ahead | block.keys():
        return None
    cycles = ""
    for r, c in sorted(ahead):
        behind = [(r - n * down, c - n * right) for n in (2, 1)]
        cycles += cycle([*(slot[cell] for cell in behind if cell in block), slot[r, c]])
    wanted = block | dict.fromkeys(sorted(ahead), ".")
    return f"{cycles} if " + " and ".join(f"{slot[cell]}={part}" for cell, part in wanted.items())


steps = {
    f"{shape[0]}{slot[corner]}{way}": rule
    for shape in SHAPES
    for corner in slot
    for way in STEPS
    if (rule := step(shape, *corner, *STEPS[way]))
}
klotski = PermutationPuzzle.from_cycles(
    steps,
    goal="? ? ? ? / ? ? ? ? / ? ? ? ? / ? A B ? / ? C D ?",
    home=" ".join("tABtbCDbtlrtbssbs..s"),
)
assert permsearch.solve(klotski, klotski.home).length == 116


# Toggles

presses = {f"P{n}": "".join(f"({(n + d) % 6}:1)" for d in (-1, 0, 1)) for n in range(6)}
lamps = PermutationPuzzle.from_rules(presses, goal="000000", values="0 1")
assert lamps.count() == 16
assert permsearch.solve(lamps, "111111").length == 2


# Jumps

jumps = {
    f"{a}-{c}": f"{a}:=. {b}:=. {c}:=o if {a}=o and {b}=o and {c}=."
    for b in range(1, 5)
    for a, c in [(b - 1, b + 1), (b + 1, b - 1)]
}
one_peg = ["." * n + "o" + "." * (5 - n) for n in range(6)]
row = PermutationPuzzle.from_rules(jumps, goal=one_peg, values=". o", metric="one-way")
assert permsearch.solve(row, "o.oooo").length == 4


# Stacks: Hanoi


def lift(disc, old, new):
    smaller = "".join(f" and {other}!={old},{new}" for other in range(disc))
    return f"{disc}:={new} if {disc}={old}{smaller}"


lifts = {a + b: [lift(disc, a, b) for disc in range(4)] for a, b in permutations("ABC", 2)}
hanoi = PermutationPuzzle.from_rules(lifts, goal="CCCC", values="A B C")
assert permsearch.solve(hanoi, "AAAA").length == 15


# Jugs

sizes = [3, 5]


def pour(old, new):
    return [
        f"{old}:={a - moved} {new}:={b + moved} if {old}={a} and {new}={b}"
        for a in range(sizes[old] + 1)
        for b in range(sizes[new] + 1)
        if (moved := min(a, sizes[new] - b))
    ]


rules = {"pour0": pour(0, 1), "pour1": pour(1, 0)}
for jug, size in enumerate(sizes):
    rules |= {
        f"fill{jug}": f"{jug}:={size} if {jug}!={size}",
        f"empty{jug}": f"{jug}:=0 if {jug}!=0",
    }
values = [range(size + 1) for size in sizes]
jugs = PermutationPuzzle.from_rules(rules, goal="? 4", values=values, metric="one-way")
assert permsearch.solve(jugs, "0 0").length == 6

for name in ["rings", "torus", "klotski", "lamps", "row", "hanoi", "jugs"]:
    print(f"{name}: {len(globals()[name].moves)} moves")
