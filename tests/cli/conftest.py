import io
import json
import sys
from typing import NamedTuple

import pytest

from permsearch.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def records(self):
        return [json.loads(line) for line in self.lines]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
