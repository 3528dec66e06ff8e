"""How much a search may spend."""

import math
import os
import re
import sys
from contextlib import suppress
from functools import cache
from numbers import Integral, Real
from pathlib import Path

from attrs import converters, field, frozen

from permsearch.model.errors import InputError, MemoryLimitError

_UNITS = "BKMGTP"
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def parse_size(size: float | str) -> int:
    """Bytes, from a number or from text such as `512M` or `1.5GiB`. K is 1024."""
    if isinstance(size, int) or (isinstance(size, float) and math.isfinite(size)):
        return int(size)
    match = re.fullmatch(r"(\d{1,20}(?:\.\d+)?) *([KMGTP]?)(?:I?B)?", str(size).strip().upper())
    if not match:
        raise InputError(f"{size!r} is not a size: write it like 512M or 2G")
    return int(float(match[1]) * 1024 ** _UNITS.index(match[2] or "B"))


def format_size(size: int) -> str:
    """Bytes as a person reads them."""
    power = min(max(size.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    if size >= 1 << 60:
        return "over 1,000 PiB"
    return f"{size / 1024**power:.1f} {_UNITS[power]}iB" if power else f"{size} B"


@frozen(kw_only=True)
class Limits:
    """Bounds on one search: `depth` in moves, `time` in seconds, `memory` in bytes or as `"2G"`.

    `nodes` bounds the nodes that it generates, leaving out the tables that it builds on the way.
    Memory defaults to half of what the process may use, and threads to every core. Without
    `symmetry`, no census, table or pattern database is reduced by the puzzle's symmetries.
    """

    depth: int | None = None
    time: float | None = None
    memory: int | None = field(default=None, converter=converters.optional(parse_size))
    nodes: int | None = None
    threads: int | None = None
    symmetry: bool = True

    def __attrs_post_init__(self) -> None:
        for name, least in {"depth": 0, "time": 0, "memory": 1, "nodes": 0, "threads": 1}.items():
            value = getattr(self, name)
            kind, wanted = (Real, "a number") if name == "time" else (Integral, "a whole number")
            if value is not None and not isinstance(value, kind):
                raise InputError(f"the limit on {name} must be {wanted}, not {value!r}")
            if value is not None and not getattr(self, name) >= least:
                raise InputError(f"the limit on {name} must be at least {least}, not {value}")


@cache
def available_memory() -> int:
    """Physical memory, or the limit of the container or of `ulimit` if that is lower."""
    import psutil

    ceilings: list[int] = [psutil.virtual_memory().total, *_ulimits().values()]
    for group in _control_groups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            ceilings += _numbers(group / name)
    return min(ceiling for ceiling in ceilings if ceiling > 0)


def available_cores() -> int:
    """The cores that this process may run on, or as many as its container's quota keeps busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_cpu_quotas()])


@cache
def _cpu_quotas() -> list[int]:
    """In cores, rounded up: each is so many microseconds of CPU time in a period of so many."""
    pairs = [
        _numbers(group / "cpu.max")
        or _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        for group in _control_groups("cpu")
    ]
    return [math.ceil(pair[0] / pair[1]) for pair in pairs if len(pair) == 2 and min(pair) > 0]


def _control_groups(controller: str) -> list[Path]:
    """The folders of this process's cgroup and its ancestors, in both of Linux's layouts."""
    groups = {Path()}
    with suppress(OSError):
        for line in os.fsdecode(_OWN_CGROUPS.read_bytes()).splitlines():
            # A line is ID:CONTROLLERS:PATH, and containerd puts colons in the path too.
            group = Path(line.split(":", 2)[-1].lstrip("/"))
            groups.update([group, *group.parents])
    return [root / group for root in (_CGROUPS, _CGROUPS / controller) for group in groups]


def _numbers(path: Path) -> list[int]:
    """Those in a cgroup's file. There are none if it is absent, or says `max` for no limit."""
    with suppress(OSError, ValueError):
        return [int(word) for word in path.read_text().split()]
    return []


def require_address_space(size: int, what: str, writable: int | None = None) -> None:
    """Refuse `what` unless `ulimit` lets the process map `size` more bytes.

    `ulimit -v` counts every mapping. `ulimit -d` counts only the `writable` bytes among them,
    which leaves out the code of shared libraries.
    """
    for flag, limit in _ulimits().items():
        import psutil

        mapped = psutil.Process().memory_info()
        if flag == "-v":
            needed, free = size, limit - mapped.vms
        else:  # only Linux counts mappings as data, and only there does psutil report them
            needed, free = writable or size, limit - getattr(mapped, "data", 0)
        if free < needed:
            raise MemoryLimitError(
                f"{what} needs {format_size(needed)} of address space, and `ulimit {flag}` leaves "
                f"{format_size(max(free, 0))}"
            )


def _ulimits() -> dict[str, int]:
    """The limits on memory that are set, in bytes, by their flag in `ulimit`."""
    if sys.platform == "win32":
        return {}
    import resource

    kinds = {"-v": resource.RLIMIT_AS, "-d": resource.RLIMIT_DATA}
    limits = {flag: resource.getrlimit(kind)[0] for flag, kind in kinds.items()}
    return {flag: limit for flag, limit in limits.items() if limit != resource.RLIM_INFINITY}
