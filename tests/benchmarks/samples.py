"""Every count of ../shared/samples, and whether twsearch finds the same in our exports.

    TWSEARCH=path/to/twsearch python tests/benchmarks/samples.py [--most STATES] [--folder symm]

Without TWSEARCH, only our own counts are checked. The exit status is the number of mismatches.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import permsearch
from permsearch.formats.export import export

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT.parent / "shared" / "samples"
TWSEARCH = os.environ.get("TWSEARCH")
WAIT = 60  # seconds for twsearch; after that, the depths that it has finished are compared
UNFINISHED = "\nunfinished"
#: Puzzles that did not come from a twsearch file, as arguments of `load`.
OTHERS = [
    ("pancake:8", {}),
    ("burnt-pancake:6", {}),
    ("lrx:8", {"metric": "powers"}),
    ("cube2", {}),
    ("corner-rotation", {"goals": ["123456789"], "metric": "powers"}),
    (ROOT / "examples/puzzles/rings.toml", {"metric": "powers"}),
    (ROOT / "examples/puzzles/wheels.kpuzzle.json", {}),
    (SAMPLES / "twips/lib-definitions/tetraminx.kpuzzle.json", {}),
    (SAMPLES / "twips/lib-definitions/skewb-fixed-corner-with-co-tweaks.kpuzzle.json", {}),
]


def twsearch(puzzle, *options: str, given: str = "") -> str:
    """What twsearch prints for our export of `puzzle`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "exported.tws"
        path.write_text(export(puzzle, "tws"))
        command = [TWSEARCH, "-M", "1024", "--nowrite", *options, str(path)]
        try:
            done = subprocess.run(command, input=given.encode(), capture_output=True, timeout=WAIT)
        except subprocess.TimeoutExpired as stopped:
            return (stopped.stdout or b"").decode() + UNFINISHED
        return done.stdout.decode()


def same_counts(name: str, puzzle, wanted: list[int], quarter: bool = False) -> tuple[str, bool]:
    # Its two-bit arrays ignore Illegal, and -F does without them.
    shown = twsearch(puzzle, "-g", *["-q"] * quarter, *["-F"] * bool(puzzle.forbidden))
    counts = [int(count) for count in re.findall(r"(?m)^Dist \d+ cnt ([1-9]\d*)", shown)]
    if shown.endswith(UNFINISHED) and counts:
        name, wanted = f"{name}, only to depth {len(counts) - 1}", wanted[: len(counts)]
    return f"exported {name}", counts == wanted


def checks(most: int, folder: str):
    """The name of each check, and whether it holds."""
    for name, facts in json.loads((SAMPLES / "expected.json").read_text()).items():
        if folder not in name:
            continue
        puzzle = permsearch.load(SAMPLES / name)
        for key, metric in (("counts", None), ("counts_quarter", "quarter")):
            if not 0 < sum(facts.get(key, [])) <= most:
                continue
            ours = list(permsearch.census(puzzle.variant(metric=metric)).counts)
            yield f"census   {name} {key} ({sum(ours):,})", ours == facts[key]
            if TWSEARCH:
                yield same_counts(f"{name} {key}", puzzle, facts[key], bool(metric))
        if TWSEARCH and "sequence" in facts:  # counts cannot tell a move from its inverse
            shown = twsearch(puzzle, "--showpositions", given=facts["sequence"] + "\n")
            position = shown[shown.find("Scramble noname") :].partition("End")[0]
            yield (
                f"exported {name} position",
                puzzle.parse(position) == puzzle.parse(facts["position"]),
            )
    for spec, options in OTHERS if TWSEARCH else ():
        puzzle = permsearch.load(spec, **options)
        ours = list(permsearch.census(puzzle).counts)
        yield same_counts(f"{Path(spec).name} ({sum(ours):,})", puzzle, ours)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--most", type=int, default=10**9, help="skip counts of more states")
    parser.add_argument("--folder", default="", help="only the samples with this in their path")
    outcomes, start = [], perf_counter()
    for name, holds in checks(**vars(parser.parse_args())):
        outcomes.append(holds)
        print(
            f"{'ok' if holds else 'MISMATCH':8} {perf_counter() - start:6.1f} s  {name}", flush=True
        )
        start = perf_counter()
    print(f"{sum(outcomes)} of {len(outcomes)} checks hold")
    return outcomes.count(False)


if __name__ == "__main__":
    sys.exit(main())
