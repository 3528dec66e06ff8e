import subprocess
import sys
from types import SimpleNamespace

import pytest

from permsearch import Context, InputError, LimitError, Limits
from permsearch.model import limits
from permsearch.model.limits import available_memory, format_size


@pytest.mark.parametrize(
    ("given", "size"),
    [
        (100, 100),
        ("100", 100),
        ("2k", 2048),
        ("512M", 2**29),
        ("1.5 GiB", 3 * 2**29),
        (2e9, 2 * 10**9),
    ],
)
def test_sizes(given, size):
    assert Limits(memory=given).memory == size


@pytest.mark.parametrize(
    "limit",
    [
        *[{"memory": size} for size in ("lots", "-1G", "0", "", 0, float("nan"), [1])],
        *[{"depth": depth} for depth in (-1, "3", 2.5)],
        *[{"time": time} for time in (-1, float("nan"), "3")],
        *[{"threads": threads} for threads in (0, 1.5)],
    ],
)
def test_a_bad_limit(limit):
    with pytest.raises(InputError):
        Limits(**limit)


def test_sizes_as_people_read_them():
    sizes = [format_size(size) for size in (0, 1023, 1536, 2**30, 10**400)]
    assert sizes == ["0 B", "1023 B", "1.5 KiB", "1.0 GiB", "over 1,000 PiB"]


def test_the_default_budget_is_half_of_what_there_is():
    assert Context().memory == available_memory() // 2 > 0


def test_the_depth_limit_leaves_a_lower_bound():
    context = Context(Limits(depth=3))
    context.reach(3)
    with pytest.raises(LimitError, match="depth limit of 3"):
        context.reach(4)
    result = context.stopped("deep")
    assert (result.status, result.lower_bound, result.length) == ("limit", 4, None)


def test_the_memory_limit_says_what_was_needed():
    context = Context(Limits(memory="1K"))
    context.require(1024, "the table")
    with pytest.raises(LimitError, match=r"the table needs 2.0 KiB, .* limit of 1.0 KiB"):
        context.require(2048, "the table")


def test_expanding_notices_the_time_limit():
    context = Context(Limits(time=0))
    with pytest.raises(LimitError, match="time limit"):
        for _ in range(10**6):
            context.expand(1)


def test_a_solution_that_is_not_proven_keeps_the_weaker_bound():
    context = Context()
    context.reach(1)
    assert context.solved("abc").lower_bound == 3
    assert context.solved("abc", optimal=False).lower_bound == 1


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Gives the memory and cores of a large host, inside a cgroup that has these files."""

    def limited(files, own="0::/pod/job"):
        (tmp_path / "own").write_text(f"{own}\n")
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return limits.available_memory() >> 20, Context().threads

    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "available_memory", limits.available_memory.__wrapped__)
    monkeypatch.setattr(limits, "_cpu_quotas", limits._cpu_quotas.__wrapped__)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=4096 << 20))
    return limited


@pytest.mark.parametrize(
    ("files", "megabytes", "threads"),
    [
        ({}, 4096, 64),
        ({"pod/job/cpu.max": "max 100000", "pod/job/memory.high": "max"}, 4096, 64),
        ({"pod/job/cpu.max": "200000 100000", "pod/job/memory.max": 512 << 20}, 512, 2),
        ({"pod/cpu.max": "50000 100000", "pod/job/cpu.max": "800000 100000"}, 4096, 1),
        ({"memory.max": 512 << 20, "pod/memory.high": 256 << 20}, 256, 64),
        ({"cpu/cpu.cfs_quota_us": 250_000, "cpu/cpu.cfs_period_us": 100_000}, 4096, 3),
        ({"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100_000}, 4096, 64),
        ({"memory/pod/job/memory.limit_in_bytes": 1 << 30}, 1024, 64),
    ],
)
def test_a_containers_limits(container, files, megabytes, threads):
    assert container(files) == (megabytes, threads)


@pytest.mark.skipif(sys.platform == "win32", reason="a folder's name cannot hold a colon")
@pytest.mark.parametrize(
    ("own", "file"),
    [("0::/{}", "{}/memory.max"), ("4:memory:/{}", "memory/{}/memory.limit_in_bytes")],
)
def test_a_cgroup_whose_path_has_colons(container, own, file):
    group = "system.slice/pod1.slice:cri-containerd:abc"
    files = {file.format(group): 512 << 20, f"{group}/cpu.max": "200000 100000"}
    assert container(files, own.format(group)) == (512, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts mappings as data")
@pytest.mark.parametrize(("kilobytes", "status"), [(60_000, 4), (100_000, 4), (400_000, 0)])
def test_a_limit_on_data_gives_a_message_or_the_answer(kilobytes, status):
    job = ["-m", "permsearch", "census", "pancake:7", "--engine", "compiled"]
    line = ["sh", "-c", f'ulimit -d {kilobytes}; exec "$@"', "sh", sys.executable, *job]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "`ulimit -d` leaves" in done.stderr if status else "5,040 states" in done.stdout
