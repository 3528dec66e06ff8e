"""Plain permutations. One acts on a row by `new[i] = old[permutation[i]]`."""

from collections.abc import Iterator, Sequence


def parity(permutation: Sequence[int]) -> int:
    """1 if `permutation` is odd, else 0."""
    images, swaps = list(permutation), 0
    for place, image in enumerate(images):
        while image != place:
            images[image], image = image, images[image]
            swaps += 1
    return swaps & 1


def cycles(permutation: Sequence[int], points: Sequence[int]) -> Iterator[list[int]]:
    """The cycles through `points`, fixed points included."""
    seen: set[int] = set()
    for start in points:
        if start not in seen:
            cycle, point = [start], permutation[start]
            while point != start:
                cycle.append(point)
                point = permutation[point]
            seen.update(cycle)
            yield cycle
