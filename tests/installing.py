"""Third-party plugins for tests, laid out in a folder as pip would lay them out."""

import textwrap
import tomllib
from pathlib import Path


def _record(folder, name, entry_points):
    record = folder / f"{name.replace('-', '_')}-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    lines = "".join(f"{point} = {target}\n" for point, target in entry_points.items())
    (record / "entry_points.txt").write_text(f"[permsearch]\n{lines}")


def register(package: Path, folder: Path) -> None:
    """Put in `folder` the record that an editable install of `package` would leave."""
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    _record(folder, project["name"], project["entry-points"]["permsearch"])


def install(folder: Path, name: str, source: str, entry_point: str | None = None) -> None:
    """Put the module `name` in `folder`, with the record that makes it a plugin."""
    _record(folder, name, {entry_point or name: name})
    preamble = "import permsearch\nfrom permsearch import PermutationPuzzle, hookimpl\n"
    (folder / f"{name}.py").write_text(preamble + textwrap.dedent(source), encoding="utf-8")
