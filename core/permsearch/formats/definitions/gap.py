"""GAP generator files, as people and PuzzleGeometry write them and CayleyPy collects them.

M_F:=(1,2,3)(4,5);    a move: the sticker at 1 goes to 2, and so on round
Gen:=[M_F,M_U];       the generators
ip:=[[4,5],[6,7,8]];  groups of identical stickers
G:=Group(M_F,(1,4));  the generators, as GAP itself takes them

They are read as data. Nothing is run. CayleyPy turns each cycle the other way: its F is F' here.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from permsearch.formats.input import read_text
from permsearch.model.bounds import MAX_SLOTS, at_most
from permsearch.model.errors import InputError, excerpt, suggestion
from permsearch.model.text import Line, clean
from permsearch.permutation.notation.definition import about, by_name
from permsearch.permutation.puzzle import PermutationPuzzle

_NUMBERS = r"[0-9]{1,9}(?:,[0-9]{1,9})*+"
_CYCLES = rf"(?:\((?:{_NUMBERS})?\))++"
_IDENTICAL = rf"\[(?:\[{_NUMBERS}\](?:,|(?=\])))*+\]"
_MOVE = rf"{_CYCLES}|\w++"  # written out, or by its name
_MOVES = rf"(?:(?:{_MOVE})(?:,|(?=[\])])))*+"
_LIST = rf"\[{_MOVES}\]|Group\((?:{_MOVES}|\[{_MOVES}\])\)"
_QUESTION = r"(?:Size|Order)\s*\(\s*\w+\s*\)"  # which defines nothing


def read(path: Path) -> PermutationPuzzle:
    """The puzzle in a GAP file."""
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> PermutationPuzzle:
    """The puzzle that `text`, the contents of `path`, defines."""
    cycles: dict[str, str] = {}
    lists: dict[str, list[str]] = {}
    generators: list[str] | None = None
    identical = ""
    for line, statement in _statements(text):
        with about(f"{path}, line {line}"):
            name, value = _assignment(statement)
            if name in cycles or name in lists or (name == "ip" and identical):
                raise InputError(f"{name} is given a value twice")
            if name == "ip":
                identical = value
            elif value[0] == "(":
                cycles[name] = value
            else:
                lists[name] = _members(name, value.removeprefix("Group(")[:-1], cycles, lists)
                if name == "Gen" or value[0] != "[":
                    if generators not in (None, lists[name]):
                        raise InputError(f"{name} has other generators than those above: keep one")
                    generators = lists[name]
    with about(str(path)):
        goal = _goal(cycles.values(), identical)
        if not (generators := list(cycles) if generators is None else generators):
            raise InputError("there are no generators: write them like M_a:=(1,2,3);")
        short = _short_names(list(cycles))
        return PermutationPuzzle.from_cycles(
            {short[name]: cycles[name] for name in generators},
            goal,
            aliases={short[name]: cycles[name] for name in cycles if name not in generators},
            base=1,
            metric="quarter",
            name=path.stem,
            description="Read from a GAP file. Each generator and its inverse cost 1."
            + " Its other moves are not searched." * (len(set(generators)) < len(cycles)),
        )


def _statements(text: str) -> Iterator[Line]:
    """Each statement, without comments and GAP's prompts, and the line on which it starts."""
    line = 1
    for statement in re.sub(r"(?m)#.*|^(?:gap)?>", "", clean(text)).split(";"):
        if (words := statement.lstrip()) and not re.fullmatch(_QUESTION, words.rstrip()):
            yield line + statement[: -len(words)].count("\n"), words.replace("\\\n", "").strip()
        line += statement.count("\n")


def _assignment(statement: str) -> tuple[str, str]:
    """The name and value of a statement, without spaces. A group needs no name."""
    name, assigns, value = (part.strip() for part in statement.partition(":="))
    if ":=" in value:
        raise InputError(f"a semicolon is missing after the value of {excerpt(name)}")
    if not assigns and name.startswith("Group"):
        name, value = "Group", name
    value = "".join(re.sub(r"(?<=\w)\s+(?=\w)", ",", value).split())
    form = {"Gen": _LIST, "ip": _IDENTICAL}.get(name, f"{_CYCLES}|{_LIST}")
    if not re.fullmatch(r"\w+", name) or not re.fullmatch(form, value):
        raise InputError(
            f"cannot read {excerpt(statement)}: a GAP file is not run, and may hold only moves "
            "like a:=(1,2,3)(4,5); and Gen:=[a,b]; or G:=Group(a,(1,2)); and ip:=[[1,2],[3,4]];"
        )
    return name, value


def _members(
    name: str, text: str, cycles: dict[str, str], lists: dict[str, list[str]]
) -> list[str]:
    """The moves that the list `name` holds. One that is written out joins `cycles` as its text."""
    members: list[str] = []
    for move in re.findall(_MOVE, text):
        if move[0] == "(":
            cycles[move] = move
        elif move not in cycles and move not in lists:
            hint = suggestion(move, [*cycles, *lists])
            raise InputError(f"{name} lists {excerpt(move)}, which is no move above it: {hint}")
        members += lists.get(move, [move])
    return list(dict.fromkeys(members))


def _short_names(names: list[str]) -> dict[str, str]:
    """What each move is called: its name without `M_`, or a free letter if it was written out."""
    short = {name: re.sub(r"^(M_)+(?=.)", "", name) for name in names}
    if len(taken := set(short.values())) < len(short):
        short, taken = {name: name for name in names}, set(names)
    free = (letter for letter in by_name(names) if letter not in taken)
    return {name: next(free) if name[0] == "(" else own for name, own in short.items()}


def _stickers(value: str) -> list[int]:
    return list(map(int, re.findall(r"[0-9]+", value)))


def _goal(moves: Iterable[str], identical: str) -> list[int]:
    """A label for each sticker: its number, or the lowest of those that are identical to it."""
    named = {n for value in [*moves, identical] for n in _stickers(value)}
    if 0 in named:
        raise InputError("stickers count from 1, but there is a sticker 0")
    at_most(max(named, default=1), MAX_SLOTS, "stickers")
    labels: dict[int, int] = {}
    for group in map(_stickers, re.findall(_NUMBERS, identical)):
        if twice := labels.keys() & group:
            raise InputError(f"ip lists sticker {min(twice)} in two groups")
        labels |= dict.fromkeys(group, min(group))
    return [labels.get(sticker, sticker) for sticker in range(1, max(named, default=1) + 1)]
