"""Third-party plugins for tests, laid out in a folder as pip would lay them out."""

import textwrap
from pathlib import Path


def install(folder: Path, name: str, source: str, entry_point: str | None = None) -> None:
    """Put the module `name` in `folder`, with the record that makes it a plugin."""
    record = folder / f"{name}-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(f"[permsearch]\n{entry_point or name} = {name}\n")
    preamble = "import permsearch\nfrom permsearch import PermutationPuzzle, hookimpl\n"
    (folder / f"{name}.py").write_text(preamble + textwrap.dedent(source), encoding="utf-8")
