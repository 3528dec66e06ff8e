"""`table --patterns 16M` and `solve --quick --timeout 2` on every sample and every Santa type.

    python tests/benchmarks/no_crash.py [PART OF A PATH...]

An answer or a limit passes. The exit status is the number of other outcomes.
"""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from random import Random
from time import perf_counter

from timing import SHARED, scratch

import permsearch
from permsearch.cli import main
from permsearch.tables.store import cache

SANTA = SHARED / "data" / "santa"
ANSWERED, LIMIT = 0, 4


def definitions():
    names = json.loads((SHARED / "samples" / "expected.json").read_text())
    return [*(SHARED / "samples" / name for name in names), *sorted(SANTA.glob("*.json"))]


def question(path):
    """Santa's own puzzles, or the end of a random walk."""
    if path.parent == SANTA:
        return "--file", path.with_suffix(".csv")
    puzzle, random = permsearch.load(path), Random(1)
    state = puzzle.home
    for _ in range(200):
        state = random.choice(puzzle.successors(state) or [("", state)])[1]
    return (puzzle.format(state),)


def passes(*arguments):
    output, began = io.StringIO(), perf_counter()
    with redirect_stdout(output), redirect_stderr(output):
        status = main(list(map(str, arguments)))
    print(f"  {arguments[0]}: exit {status} in {perf_counter() - began:.1f} s", end="")
    if status not in (ANSWERED, LIMIT):
        print(f"\nFAILED {output.getvalue()[-300:]}")
    return status in (ANSWERED, LIMIT)


with scratch():
    outcomes = []
    for path in definitions():
        if sys.argv[1:] and not any(part in str(path) for part in sys.argv[1:]):
            continue
        cache.clear()
        print(path.relative_to(SHARED), end="")
        outcomes.append(passes("table", path, "--patterns", "16M"))
        outcomes.append(passes("solve", path, *question(path), "--quick", "--timeout", 2))
        print(flush=True)
    print(f"{sum(outcomes)} of {len(outcomes)} commands ended with an answer or at a limit")
    sys.exit(outcomes.count(False))
