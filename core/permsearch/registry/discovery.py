"""The entry points of our group.

Importing `importlib.metadata` takes a fifth of the time of a whole command that is answered from a
stored table. So ordinary folders of packages are read here, and it is left the unusual cases.
"""

import os
import re
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from typing import NamedTuple

from permsearch.registry.hooks import GROUP


class Plugin(NamedTuple):
    """An entry point: its name, the distribution that declares it, and what it points to."""

    name: str
    distribution: str
    target: str

    def __str__(self) -> str:
        return f"{self.name} ({self.distribution})"


BUILT_IN = Plugin("built-in", "permsearch", "permsearch.registry.builtin")


def installed() -> list[Plugin]:
    """The built-in plugin, ours, and then the others by name."""
    folders = [os.fspath(entry) or "." for entry in sys.path]
    unusual = any(os.path.isfile(folder) or folder.endswith(".egg") for folder in folders) or any(
        hasattr(finder, "find_distributions") and finder is not PathFinder
        for finder in sys.meta_path
    )
    found = set(_from_metadata() if unusual else _from_folders(folders))
    return [BUILT_IN, *sorted(found, key=lambda each: (each.distribution != "permsearch", each))]


def _normalised(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()


def _from_metadata() -> Iterator[Plugin]:
    from importlib.metadata import entry_points

    for point in entry_points(group=GROUP):
        yield Plugin(point.name, _normalised((point.dist and point.dist.name) or "?"), point.value)


def _from_folders(folders: list[str]) -> Iterator[Plugin]:
    """A distribution hides any of the same name further along the path."""
    seen = set()
    for folder in folders:
        try:
            records = [n for n in os.listdir(folder) if n.endswith((".dist-info", ".egg-info"))]
        except OSError:
            continue
        for record in sorted(records):
            distribution = _normalised(record.rpartition(".")[0].partition("-")[0])
            if distribution not in seen:
                seen.add(distribution)
                yield from _declared(os.path.join(folder, record, "entry_points.txt"), distribution)


def _declared(path: str, distribution: str) -> Iterator[Plugin]:
    try:
        with open(path, "rb") as file:
            text = file.read().decode(errors="replace")
    except OSError:
        return
    section = ""
    for line in map(str.strip, text.splitlines() if GROUP in text else ()):
        if line.startswith("["):
            section = line.strip("[]")
        elif section == GROUP and line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            yield Plugin(name.strip(), distribution, target.strip())
