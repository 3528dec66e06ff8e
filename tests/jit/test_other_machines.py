"""Machine code where it is stale, cannot be had, or is for another processor."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import permsearch

posix = pytest.mark.skipif(os.name != "posix", reason="needs ulimit")


def run(*arguments, ulimit="", **variables):
    line = [sys.executable, *arguments]
    if ulimit:
        line = ["sh", "-c", f'ulimit {ulimit}; exec "$@"', "sh", *line]
    return subprocess.run(
        line, env=os.environ | variables, capture_output=True, text=True, timeout=200
    )


@posix
def test_an_edit_to_a_helper_in_another_folder_reaches_the_kernel_even_after_a_failed_write(
    tmp_path,
):
    package = tmp_path / "permsearch"
    source = Path(permsearch.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "search" / "probe_kernel.py").write_text(
        "from permsearch.jit.options import Typed\n"
        "from permsearch.tables.helper_kernel import (\n    stepped,\n)\n"
        "@Typed\n"
        "def step(number: int) -> int:\n"
        "    return stepped(number)\n"
    )

    def answer(step, ulimit=""):
        (package / "tables" / "helper_kernel.py").write_text(
            "from permsearch.jit.options import inlined\n"
            "@inlined\n"
            "def stepped(number):\n"
            f"    return number + {step}\n"
        )
        program = "from permsearch.search.probe_kernel import step; print(step(100))"
        place = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "code")}
        return run("-B", "-c", program, ulimit=ulimit, **place).stdout

    assert [answer(1), answer(2, "-f 1"), answer(2)] == ["101\n", "102\n", "102\n"]
    assert len(list(tmp_path.rglob("step-*"))) == 2


def test_without_the_jit_the_compiled_engine_is_refused_in_one_line():
    done = run(
        "-m", "permsearch", "census", "diamond", "--engine", "compiled", NUMBA_DISABLE_JIT="1"
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "NUMBA_DISABLE_JIT" in line


@posix
@pytest.mark.parametrize("megabytes", [250, 290, 450, 600])
@pytest.mark.slow
def test_running_out_of_address_space_is_a_limit(megabytes):
    scramble = "D L' D' B2 U2 L F2 D2 R' U' B"
    job = ["solve", "cube3", "--scramble", scramble, "--strategy", "idastar", "--timeout", "20"]
    done = run("-m", "permsearch", *job, ulimit=f"-v {megabytes * 1000}")
    assert done.returncode in (0, 4) and "Traceback" not in done.stderr
    assert ("11 moves" if done.returncode == 0 else "limit") in done.stdout + done.stderr


@posix
def test_a_census_that_runs_out_of_address_space_keeps_its_depths():
    done = run("-m", "permsearch", "census", "cube3", "--json", ulimit="-v 300000")
    assert done.returncode == 4 and '"counts": [1, 18, 243, 3240' in done.stdout


@pytest.mark.parametrize(
    ("triple", "cpu"),
    [("arm64-apple-darwin", "apple-m1"), ("aarch64-unknown-linux-gnu", "neoverse-n1")],
)
def test_arm_shuffles_bytes_by_its_table_instruction(triple, cpu):
    from llvmlite import binding, ir

    from permsearch.jit.intrinsics import _select_bytes

    module, vector = ir.Module(), ir.VectorType(ir.IntType(8), 16)
    module.triple = triple
    function = ir.Function(module, ir.FunctionType(vector, [vector.as_pointer()] * 2), "shuffle")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(_select_bytes(builder, *map(builder.load, function.args)))

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(triple).create_target_machine(cpu=cpu, opt=3)
    code = binding.parse_assembly(str(module))
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(3))
    passes.getModulePassManager().run(code, passes)
    instructions = re.findall(r"^\t([a-z]\w*)", machine.emit_assembly(code), re.MULTILINE)
    assert sorted(instructions) == ["ldr", "ldr", "ret", "tbl"]
