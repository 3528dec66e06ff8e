"""Water sort: pour between tubes until each is empty or full of one colour.

A tube is a letter for each measure, from the bottom up, and - is an empty one.

    permsearch solve examples/water_sort.py
    permsearch solve examples/water_sort.py "abab baba -"
"""

from permsearch import Puzzle, solve

HEIGHT = 4


def pours(tubes):
    """`1>3` pours the top colour of tube 1, as far as it fits, into tube 3."""
    for i, source in enumerate(tubes):
        if not source:
            continue
        colour = source[-1]
        run = len(source) - len(source.rstrip(colour))
        for j, target in enumerate(tubes):
            if i != j and len(target) < HEIGHT and target[-1:] in ("", colour):
                amount, after = min(run, HEIGHT - len(target)), list(tubes)
                after[i], after[j] = source[:-amount], target + colour * amount
                yield f"{i + 1}>{j + 1}", tuple(after)


def is_sorted(tubes):
    return all(tube == tube[:1] * HEIGHT for tube in tubes)


def in_any_order(tubes):
    """It does not matter which tube is which, and that spares nearly all of the search."""
    return tuple(sorted(tubes))


def parse(text):
    tubes = tuple(word.strip("-") for word in text.split())
    if not tubes or max(map(len, tubes)) > HEIGHT:
        raise ValueError(f"give tubes of at most {HEIGHT} letters, with spaces between them")
    return tubes


puzzle = Puzzle.from_successors(
    pours,
    is_goal=is_sorted,
    key=in_any_order,
    parse=parse,
    format=lambda tubes: " ".join(tube or "-" for tube in tubes),
    start="abcd edcb aebd caed bcae - -",
)

if __name__ == "__main__":
    print(*solve(puzzle).moves)
