from __future__ import annotations

from enum import Enum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pytest

from permsearch import InputError
from permsearch.registry.parameters import call, usage

if TYPE_CHECKING:
    from permsearch import Puzzle


class Colour(Enum):
    RED = 1
    BLUE = 2


def towers(
    disks: int,
    pegs: int = 3,
    *,
    cyclic: bool = False,
    weight: float = 1.0,
    rule: Literal["free", "adjacent", 2] = "free",
    most: int | None = None,
    size: str | int = 3,
    colour: Colour = Colour.RED,
    log_file: Path | None = None,
) -> Puzzle:
    return locals()


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("8", "disks", 8),
        ("8,4", "pegs", 4),
        (" pegs = 4 , disks = -8 ", "disks", -8),
        ("8,cyclic=True", "cyclic", True),
        ("8,cyclic=no", "cyclic", False),
        ("8,weight=2", "weight", 2.0),
        ("8,rule=adjacent", "rule", "adjacent"),
        ("8,rule=2", "rule", 2),
        ("8,most=5", "most", 5),
        ("8,most=none", "most", None),
        ("8,size=4", "size", 4),
        ("8,size=3x4", "size", "3x4"),
        ("8,colour=blue", "colour", Colour.BLUE),
        ("8,log-file=a/b", "log_file", Path("a/b")),
    ],
)
def test_values_take_the_declared_type(text, name, value):
    got = call("towers", towers, text)[name]
    assert (got, type(got)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"disks is missing \(usage: towers:DISKS,pegs=3,cyclic=false"),
        ("eight", "disks must be a whole number, not 'eight'"),
        ("1_0", "whole number"),
        ("9" * 5000, "whole number"),
        ("8,", "pegs must be a whole number"),
        ("8,peg=4", "unknown parameter 'peg': did you mean pegs"),
        ("8,disks=9", "disks is given twice"),
        ("8,3,true", "'true' belongs to no parameter"),
        ("pegs=3,8", "'8' belongs to no parameter"),
        ("8,cyclic=maybe", "true or false"),
        ("8,weight=nan", "a number"),
        ("8,rule=any", "free or adjacent or 2"),
        ("8,most=x", "a whole number or none"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_parameters_are_named(text, message):
    with pytest.raises(InputError, match=message):
        call("towers", towers, text)


def test_other_kinds_of_factory():
    class Beam:
        def __init__(self, width: int = 5, /) -> None:
            self.width = width

    assert call("beam", Beam, "width=7").width == 7
    assert call("t", partial(towers, pegs=5), "2")["pegs"] == 5
    assert call("f", lambda n, on=True, **_: (n, on), "3,false") == (3, False)
    assert usage("beam", Beam) == "beam:width=5"
    with pytest.raises(InputError, match="takes no parameters"):
        call("plain", lambda: 0, "3")


def test_a_factory_refuses_with_value_error():
    def picky(n: int):
        raise ValueError("n must be even")

    with pytest.raises(InputError, match=r"^picky: n must be even$"):
        call("picky", picky, "3")
