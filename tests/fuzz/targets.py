"""Each parser as a function of bytes, with inputs to start from. Only InputError may escape."""

import io
import sys
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

from permsearch import InputError, Move, Puzzle, Query
from permsearch.formats.definitions import gap, kpuzzle, toml, tws
from permsearch.formats.export import export
from permsearch.formats.input import every_line, read_text
from permsearch.formats.states.batch import read_batch
from permsearch.formats.states.single import read_state
from permsearch.model.sequences import read_sequence

EXAMPLES = Path(__file__).parents[2] / "examples" / "puzzles"
NAMES = {"R", "U", "F", "F2", "3-4", "(F)2", "1", "12", "_SLASH_", "U_SQ_", "D_SQ_", "UR_PLUS_"}


class Step(Move):
    name = "step"

    def apply(self, state):
        return (state[1], state[0])


class ByHand(Puzzle):
    moves, goals = (Step(),), ((0, 1),)

    def parse(self, text):
        first, second = map(int, text.split())
        return first, second

    def format(self, state):
        return f"{state[0]} {state[1]}"


@cache
def puzzles():
    files = [toml.read(EXAMPLES / name) for name in ("theta.toml", "dials.toml")]
    return [tws.read(EXAMPLES / "wheels.tws"), *files, ByHand()]


@contextmanager
def piped(data):
    before, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(data))
    try:
        yield
    finally:
        sys.stdin = before


def definition(parse, data):
    with piped(data):
        puzzle = parse(read_text("-"), Path("fuzzed"))
    assert puzzle.parse(puzzle.format(puzzle.home)) == puzzle.home
    for to in ("toml", "tws"):
        with suppress(InputError):
            export(puzzle, to)


def sequence(data):
    for name, amount in read_sequence(data.decode(errors="replace"), NAMES):
        assert name in NAMES and amount


def batch(data):
    for puzzle in puzzles():
        with piped(data), suppress(InputError):
            for line, query, *_ in read_batch(every_line("-"), puzzle, "-", settings=True):
                assert line >= 1
                with suppress(InputError):
                    if not isinstance(query, InputError):
                        puzzle.state(query.start if isinstance(query, Query) else query)


def state(data):
    text = data.decode(errors="replace").replace(".", " ")  # never the name of a file
    for puzzle in puzzles():
        with suppress(InputError):
            puzzle.state(read_state(puzzle, text))
        with suppress(InputError):
            puzzle.variant(goals=[read_state(puzzle, text)])


def lines(data):
    with piped(data):
        for _, text in every_line("-"):
            assert "\n" not in text


def _example(name):
    return (EXAMPLES / name).read_text(encoding="utf-8")


_PATTERN = '{"PIECES": {"pieces": [0,0,2,3,4], "orientationMod": [1,1,0,0,0]}}'
_STATES = ["CPOS 02468", "ScrambleState s PIECES 0 1 2 3 4 ? 0 0 0 1 End", _PATTERN, "1:1 2 3 4 5"]
_LISTS = """
base = 1
metric = "powers"
goal = ["1 ? ? 4", "4 2 3 1"]
home = [1, 2, 3, 4]
forbidden = ["1=2"]
symmetries = ["(1 4)(2 3)"]
abstractions = ["1 1 2 2"]
edges = { U = [[1, 2]] }
blank = 1
costs = { A = 2 }
wrong = 1
named_goals = { one = ["1 ? ? ?", "? ? ? 1"] }
moves = { A = { from = [2, 1, 3, 4] }, B = { to = [1, 3, 4, 2], twists = [0, 0, 0, 0] } }
drawing = { cells = [[1, 0, 0, 1], [2, 1, 0]], lines = [[1, 2]] }
"""
_RULES = """metric = "one-way"\nvalues = [["a", "b"], [0, 1, 2]]\ngoal = ["b ?=1+2", "a 0"]
moves = { A = ["0:=b 1:=0 if 0=a and 1!=0", "(1:1) if 0=b"] }\nnamed_goals = { n = ["a", "?"] }"""
_MIXED = """metric = "one-way"\ngoal = "?:1 y / on"\nhome = "x y / off"
orbits = { P = { size = 2, modulus = 2 }, S = { values = ["off", "on"] } }
moves = { A = "2:=on P (0 1) 0:=1 if P 0!=y:0", B = "(2:1) if 1=?:1" }"""
_MORE_TWS = """Set A 4 2\nStartState\nA\n0 5 5 ?\n0 ? ? 1\nEnd\nIllegal A 1 2
MoveTransformation F\nA\n1 2 3 0\n1 0 0 0\nEnd\nMove x\nA\n2 1 4 3\nEnd\nMoveSequence F2 x F x
Move [a,b]\nEnd\nMove R1\nA\n2 3 4 1\nEnd"""
_OLD_JSON = """{"orbits": {"A": {"numPieces": 3, "orientations": 4}},
"startPieces": {"A": {"permutation": [0, 0, 1], "orientationMod": [2, 0, 1]}},
"moves": {"F": {"A": {"permutation": [1, 2, 0], "orientation": [1, 0, 0]}}, "x": {}},
"experimentalDerivedMoves": {"F2": "[x: F]", "G": "(F F2)3'"}}"""

#: By name, a target and its seeds.
TARGETS = {
    "toml": (
        partial(definition, toml.parse),
        [_LISTS, _RULES, _MIXED, *map(_example, ["rings.toml", "theta.toml", "dials.toml"])],
    ),
    "tws": (partial(definition, tws.parse), [_example("wheels.tws"), _MORE_TWS]),
    "ksolve": (
        partial(definition, partial(tws.parse, ksolve=True)),
        [
            "Name a b\nSet A 3 2 Solved A 1 2 2 0 0 3 End # c\nMove x A 2 3\n1 1 0 0 End",
            "Block\nEnd",
        ],
    ),
    "kpuzzle": (partial(definition, kpuzzle.parse), [_example("wheels.kpuzzle.json"), _OLD_JSON]),
    "cayleypy": (
        partial(definition, kpuzzle.parse),
        [
            '{"central_state": [0, 1, 1], "generators": {"a": [1, 2, 0], "-a": [2, 0, 1]}}',
            '{"central_state": ["x", "y"], "generators": [[1, 0]], "generator_names": ["s"]}',
        ],
    ),
    "gap": (
        partial(definition, gap.parse),
        [
            "# c\nM_M_a:=(1,2,3)(4,5);\nb := (3,\n6);;\nGen:=[\nM_M_a\n];\nip:=[[1],[4,5]];",
            "a:=();",
        ],
    ),
    "batch": (
        batch,
        [
            _example("wheels.scr") + "HTM\n" + "\n".join(_STATES[:2]),
            f'[\n{_PATTERN},\n{{"start": [1, 2, 3, 4, 5], "goal": "21345"}}]',
            "0123456 -> 1023456\n0 1 2\n3 4\n5 6\n\n# c\n[[1,2,3,4,5],[2,1,3,4,5]]\n0\n1",
            'id;start;goal\n1;"0 1 2\n3 4 5 6";1023456\n',
            "name,c1,c2,c3,c4,c5\nx,1,2,3,4,5\n",
            "scramble\nA B\n",
            "QTM Slack 1\nMaxDepth 3\nRandomScramble r\nEnd\nScrambleAlg s\nA // c\nB\nEnd",
            "solution_state,initial_state,other,num_wildcards\n1;2;3;4;5,2;1;3;4;5,12345,2\n",
            f'{{"patternData": {_PATTERN}}} {{"scramble": "-B", "x": {_PATTERN}, "wildcards": 1}}',
        ],
    ),
    "sequence": (
        sequence,
        ["[R, [U: F2']]3 (R U)2' 3-4' (F)2 . // c", "(1, -2) / UR3+", "R.-U.-F2", """["R", 'U']"""],
    ),
    "state": (state, [*_STATES, "ScrambleAlg s\nA B\nEnd", "['1', '2', 3, 4:?, a, b, c]"]),
    "lines": (lines, ["\ufeff1 2\r\n\uff13\xa0# c\r\r\n", "1 2\n".encode("utf-16")]),
}


def seeds(name):
    return [seed if isinstance(seed, bytes) else seed.encode() for seed in TARGETS[name][1]]
