"""Kernels under conditions that need a process of their own."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CENSUS = "import permsearch as p; print(p.census(p.load('pancake:8'), engine='compiled').counts)"
PANCAKE_8 = "[1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455]\n"  # CayleyPy's growth data


def python(*arguments, **variables):
    run = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | variables,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.slow
def test_the_property_tests_with_bounds_checks_and_no_vector_extensions(tmp_path):
    tests = [
        "tests/tables/test_builders.py::test_every_builder_finds_the_true_distances",
        "tests/heuristics/test_heuristics.py::test_every_derived_heuristic_is_admissible",
        "tests/jit/test_kernels.py::test_an_index_out_of_bounds_is_caught",
    ]
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "EXAMPLES": "15"}
    output = python("-m", "pytest", "-q", *tests, NUMBA_CACHE_DIR=str(tmp_path), **checked)
    assert "3 passed" in output


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" not in os.environ, reason="runs inside the test above")
def test_an_index_out_of_bounds_is_caught():
    import numpy as np

    from permsearch.tables.bitmaps.entries_kernel import recode

    short = np.zeros(64, np.uint8)[:1]
    with pytest.raises(IndexError):
        recode(short, 8, np.zeros(256, np.int32), short, 8, 2)


@pytest.mark.slow
def test_a_damaged_or_missing_compile_cache_costs_only_time(tmp_path):
    assert python("-c", CENSUS, NUMBA_CACHE_DIR=str(tmp_path)) == PANCAKE_8
    cached = list(tmp_path.rglob("*pull*"))
    for path in cached:
        path.write_bytes(path.read_bytes()[:20])
    assert cached and python("-c", CENSUS, NUMBA_CACHE_DIR=str(tmp_path)) == PANCAKE_8
    read_only = "from numba.core import caching; caching.CacheImpl._locator_classes = []; "
    assert python("-c", read_only + CENSUS) == PANCAKE_8


SCRAMBLE = ["cube3", "--scramble", "D L' D' B2 U2 L F2 D2 R' U' D2 F' L2 F B' L2 D B'"]
LONG_JOBS = [
    ["table", "pancake:13"],
    ["census", "cube3"],
    ["census", "pancake:13", "--workdir", "work"],
    ["table", "pancake:10", "--engine", "python"],
    ["solve", *SCRAMBLE, "--strategy", "astar"],
    *(
        ["solve", *SCRAMBLE, "--strategy", strategy, "--engine", engine]
        for strategy in ("bfs", "bidirectional", "idastar", "auto")
        for engine in ("python", "compiled")
    ),
]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
@pytest.mark.parametrize("job", LONG_JOBS, ids=lambda job: " ".join([job[0], *job[-3:]]))
def test_ctrl_c_ends_any_search_and_leaves_no_broken_file(job, cache, tmp_path):
    program = "import permsearch.cli as cli; print(flush=True); exit(cli.main())"
    command = [sys.executable, "-c", program, *job]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.readline()
        time.sleep(1.5)
        run.send_signal(signal.SIGINT)
        try:
            errors = run.communicate(timeout=30)[1]
        finally:
            run.kill()
    assert run.returncode == 130 and b"Traceback" not in errors
    assert not [*cache.glob("*.part"), *tmp_path.rglob("*.part")]
