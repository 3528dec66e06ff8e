"""What the benchmarks share: where things are, and how a whole process is measured."""

import json
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

SHARED = Path(__file__).parents[3] / "shared"
PERMSEARCH = str(Path(sysconfig.get_path("scripts")) / "permsearch")


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: str

    @property
    def records(self):
        return [json.loads(line) for line in self.output.splitlines()]


def measure(*command, given="", until=None, statuses=(0,)):
    """Run a command to its end, or kill it at the first line that starts with `until`."""
    with tempfile.TemporaryFile("w+") as stdin, tempfile.TemporaryFile("w+") as stderr:
        stdin.write(given)
        stdin.seek(0)
        started, lines = perf_counter(), []
        words = list(map(str, command))
        process = subprocess.Popen(
            words, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, text=True
        )
        for line in process.stdout:
            lines.append(line)
            if until and line.startswith(until):
                seconds = perf_counter() - started
                process.kill()
                break
        _, status, usage = os.wait4(process.pid, 0)
        if not until:
            seconds = perf_counter() - started
        process.returncode = status
        expected = os.waitstatus_to_exitcode(status) in statuses
        if not expected and not (until and lines and lines[-1].startswith(until)):
            stderr.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{stderr.read()}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, peak, "".join(lines))


def median(runs):
    return Run(
        *(statistics.median(run[field] for run in runs) for field in range(3)), runs[0].output
    )


def agree(what, ours, theirs):
    if ours != theirs:
        sys.exit(f"{what}: the answers differ:\n{ours}\n{theirs}")


def twsearch():
    return os.environ.get("TWSEARCH") or sys.exit("skipped: set TWSEARCH to twsearch's program")


def published(name):
    return json.loads((SHARED / "data" / "distances.json").read_text())[name]["counts"]


@contextmanager
def scratch():
    """A folder, an empty table store in it, and compiled kernels, as an installed copy has."""
    if not SHARED.is_dir():
        sys.exit(f"skipped: this needs {SHARED}")
    with tempfile.TemporaryDirectory() as name:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PERMSEARCH_CACHE"] = f"{name}/cache"
        measure(sys.executable, "-c", "from permsearch import jit; jit.warm_up()")
        measure(PERMSEARCH, "census", "pancake:10")
        yield Path(name)
