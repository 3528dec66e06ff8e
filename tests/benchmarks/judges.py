"""`permsearch judge` beside the two C++ programs of ../shared/seeds, as whole processes.

    python tests/benchmarks/judges.py [--runs 11]

Checks that they agree on every state, then prints median times and how many times as fast we are.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from itertools import permutations
from pathlib import Path
from time import perf_counter

SEEDS = Path(__file__).parents[3] / "shared" / "seeds"
PERMSEARCH = str(Path(sysconfig.get_path("scripts")) / "permsearch")
SAMPLE = "135876492\n438975261\n672159834\n129764583\nEND\n"


def compile_seed(write_up: Path, program: Path) -> Path:
    """The program runs from its first #include to the end. One has a stray line, 4000."""
    text = write_up.read_text(encoding="utf-8")
    lines = text[text.index("#include") :].splitlines()
    source = program.with_suffix(".cpp")
    source.write_text("\n".join(line for line in lines if line.strip() != "4000"), encoding="utf-8")
    subprocess.run(["g++", "-O2", "-w", "-o", program, source], check=True)
    return program


def every_state(labels: str) -> str:
    return "".join("".join(state) + "\n" for state in permutations(labels))


def run(command: list, given: Path, **environment: str) -> tuple[float, bytes, str]:
    """The seconds, stdout and stderr of one process. Its input and output are files."""
    with given.open("rb") as stdin, tempfile.TemporaryFile() as stdout:
        started = perf_counter()
        done = subprocess.run(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            env={**os.environ, **environment},
            check=True,
        )
        seconds = perf_counter() - started
        stdout.seek(0)
        return seconds, stdout.read(), done.stderr.decode()


def race(title: str, judge: str, program: Path, given: Path, runs: int) -> None:
    ours, theirs = [], []
    for _ in range(runs):  # in turn, so that both meet the same noise
        seconds, answers, _ = run([PERMSEARCH, "judge", judge], given)
        ours.append(seconds)
        seconds, expected, _ = run([program], given)
        theirs.append(seconds)
        if answers.splitlines() != expected.splitlines():
            sys.exit(f"{title}: the answers differ")
    ratio = statistics.median(cpp / mine for cpp, mine in zip(theirs, ours, strict=True))
    print(
        f"{title:<26}{len(answers.splitlines()):>8,}{statistics.median(ours):>11.3f} s"
        f"{statistics.median(theirs):>8.3f} s{ratio:>8.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11)
    runs = parser.parse_args().runs
    if not SEEDS.is_dir() or not shutil.which("g++"):
        sys.exit(f"skipped: this needs g++ and {SEEDS}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Time what an installed copy does: with its bytecode kept.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        os.environ["PERMSEARCH_CACHE"] = str(folder / "cache")
        first, second = sorted(SEEDS.glob("*.txt"))
        programs = {
            "diamond": compile_seed(first, folder / "diamond"),
            "corner-rotation": compile_seed(second, folder / "rotation"),
        }
        cases = [
            ("diamond, all", "diamond", "5040\n" + every_state("0123456")),
            ("corner-rotation, sample", "corner-rotation", SAMPLE),
            ("corner-rotation, all", "corner-rotation", every_state("123456789") + "END\n"),
        ]
        print(f"{'':<26}{'agreed':>8}{'permsearch':>13}{'C++':>10}{'ratio':>8}")
        given = folder / "input.txt"
        for title, judge, text in cases:
            given.write_text(text)
            run([PERMSEARCH, "judge", judge], given)  # builds and stores the table
            race(title, judge, programs[judge], given, runs)

        given.write_text(SAMPLE)
        command = [PERMSEARCH, "judge", "corner-rotation"]
        imports = run(command, given, PYTHONPROFILEIMPORTTIME="1")[2]
        heavy = [name for name in ("numpy", "numba") if f" {name}\n" in imports]
        print("the sample imports", " and ".join(heavy) or "neither NumPy nor Numba")
        empty = {"PERMSEARCH_CACHE": str(folder / "empty"), "NUMBA_CACHE_DIR": str(folder / "jit")}
        seconds, _, said = run(command, given, **empty)
        print(f"with no table and no compiled kernel it takes {seconds:.1f} s, and says:\n{said}")


if __name__ == "__main__":
    main()
