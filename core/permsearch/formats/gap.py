"""GAP generator files, as PuzzleGeometry writes them and CayleyPy collects them.

M_F:=(1,2,3)(4,5);    a move: the sticker at 1 goes to 2, and so on round
Gen:=[M_F,M_U];       the generators
ip:=[[4,5],[6,7,8]];  groups of identical stickers

They are read as data. Nothing is run.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from permsearch.formats.input import read_text
from permsearch.model.bounds import MAX_SLOTS, at_most
from permsearch.model.errors import InputError, excerpt, suggestion
from permsearch.model.text import Line, clean
from permsearch.permutation.notation.definition import about
from permsearch.permutation.puzzle import PermutationPuzzle

_NUMBERS = r"[0-9]{1,9}(?:,[0-9]{1,9})*+"
_CYCLES = re.compile(rf"(?:\((?:{_NUMBERS})?\))++")
_GROUPS = re.compile(rf"\[(?:\[{_NUMBERS}\](?:,|(?=\])))*+\]")
_NAMES = re.compile(r"\[(?:\w++(?:,|(?=\])))*+\]")


def read(path: Path) -> PermutationPuzzle:
    """The puzzle in a GAP file."""
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> PermutationPuzzle:
    """The puzzle that `text`, the contents of `path`, defines."""
    values: dict[str, str] = {}
    for line, statement in _statements(text):
        with about(f"{path}, line {line}"):
            name, value = _assignment(statement, values)
        values[name] = value
    with about(str(path)):
        goal = _goal(values)
        listed = re.findall(r"\w+", values["Gen"]) if "Gen" in values else None
        cycles = {name: value for name, value in values.items() if name not in ("Gen", "ip")}
        generators = list(cycles) if listed is None else listed
        if not generators:
            raise InputError("there are no generators: write them like M_a:=(1,2,3);")
        short = {name: re.sub(r"^(M_)+(?=.)", "", name) for name in cycles}
        if len(set(short.values())) < len(short):
            short = {name: name for name in cycles}
        return PermutationPuzzle.from_cycles(
            {short[name]: cycles[name] for name in generators},
            goal,
            aliases={short[name]: cycles[name] for name in cycles if name not in generators},
            base=1,
            metric="quarter",
            name=path.stem,
            description="Read from a GAP file. Each generator and its inverse cost 1."
            + " Moves that Gen leaves out are not searched." * (len(set(generators)) < len(cycles)),
        )


def _statements(text: str) -> Iterator[Line]:
    """Each statement, with the line on which it starts."""
    line = 1
    for statement in re.sub(r"#.*", "", clean(text)).split(";"):
        if words := statement.lstrip():
            yield line + statement[: -len(words)].count("\n"), words.replace("\\\n", "").strip()
        line += statement.count("\n")


def _assignment(statement: str, earlier: dict[str, str]) -> tuple[str, str]:
    """The name and value of a statement, without spaces."""
    name, assigns, value = (part.strip() for part in statement.partition(":="))
    if ":=" in value:
        raise InputError(f"a semicolon is missing after the value of {excerpt(name)}")
    value = "".join(re.sub(r"(?<=\w)\s+(?=\w)", ",", value).split())
    form = {"Gen": _NAMES, "ip": _GROUPS}.get(name, _CYCLES)
    if not assigns or not re.fullmatch(r"\w+", name) or not form.fullmatch(value):
        raise InputError(
            f"cannot read {excerpt(statement)}: a GAP file is not run, and may hold only moves "
            "like M_a:=(1,2,3)(4,5); and the lists Gen:=[M_a,M_b]; and ip:=[[1,2],[3,4]];"
        )
    if name in earlier:
        raise InputError(f"{name} is given a value twice")
    if name == "Gen":
        for move in re.findall(r"\w+", value):
            if move not in earlier or move == "ip":
                hint = suggestion(move, earlier.keys() - {"ip"})
                raise InputError(f"Gen lists {excerpt(move)}, which is no move above it: {hint}")
    return name, value


def _stickers(value: str) -> list[int]:
    return list(map(int, re.findall(r"[0-9]+", value)))


def _goal(values: dict[str, str]) -> list[int]:
    """A label for each sticker: its number, or the lowest of those that are identical to it."""
    named = {n for name, value in values.items() if name != "Gen" for n in _stickers(value)}
    if 0 in named:
        raise InputError("stickers count from 1, but there is a sticker 0")
    at_most(max(named, default=1), MAX_SLOTS, "stickers")
    labels: dict[int, int] = {}
    for group in map(_stickers, re.findall(_NUMBERS, values.get("ip", ""))):
        if twice := labels.keys() & group:
            raise InputError(f"ip lists sticker {min(twice)} in two groups")
        labels |= dict.fromkeys(group, min(group))
    return [labels.get(sticker, sticker) for sticker in range(1, max(named, default=1) + 1)]
