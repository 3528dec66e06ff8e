from pathlib import Path

import pytest


@pytest.fixture
def save(tmp_path):
    """Write text to a file, and give its path."""

    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples" / "puzzles"
