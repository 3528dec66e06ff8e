"""The public samples of twsearch and twips, against what twsearch says of them."""

import json
import random

import pytest

import permsearch
from permsearch import InputError
from permsearch.formats.states.batch import read_queries
from permsearch.formats.states.single import read_state
from tests.formats.oracle import read

MOST_STATES = 3_000_000  # tests/benchmarks/samples.py checks the larger counts


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "samples" / "expected.json").read_text())


@pytest.fixture(scope="module")
def puzzles(shared, expected):
    folder = shared / "samples"
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*.tws")}
    return {name: read(folder / name) for name in sorted(names | set(expected))}


def test_every_definition_loads(puzzles, shared):
    assert len(puzzles) == 101
    large = puzzles["twsearch/main/20x20x20.tws"]
    assert (large.pieces.slots, len(large.moves)) == (2168, 180)
    assert all(read(path).moves for path in (shared / "definitions").glob("*.tws"))


def test_sequences_give_the_positions(puzzles, expected):
    played = {name: facts for name, facts in expected.items() if "sequence" in facts}
    assert len(played) > 60
    for name, facts in played.items():
        puzzle = puzzles[name]
        state = puzzle.play(facts["sequence"])
        assert state == puzzle.parse(facts["position"]), name
        # And without the reader of scrambles, which could share a fault with that of moves.
        rows = [line.split() for line in facts["position"].splitlines()[1:-1]]
        for orbit, span in zip(puzzle.pieces.orbits, puzzle.pieces.spans, strict=True):
            labels = [label for label, _ in puzzle.contents(state)[span.start : span.stop]]
            assert labels == rows[rows.index([orbit.name]) + 1], name


@pytest.mark.parametrize(("key", "metric"), [("counts", None), ("counts_quarter", "quarter")])
def test_counts(puzzles, expected, key, metric):
    small = [name for name in expected if 0 < sum(expected[name].get(key, [])) <= MOST_STATES]
    assert len(small) >= 3
    for name in small:
        census = permsearch.census(puzzles[name].variant(metric=metric))
        assert list(census.counts) == expected[name][key], name


def test_kpuzzle_moves_follow_the_published_rule(puzzles, expected, shared):
    for name in (name for name in expected if name.endswith(".json")):
        data = json.loads((shared / "samples" / name).read_text())
        moves = random.Random(name).choices(list(data["moves"]), k=40)
        contents = []
        for orbit in data["orbits"]:
            key, start = orbit["orbitName"], data["defaultPattern"][orbit["orbitName"]]
            moduli = start.get("orientationMod", [0] * orbit["numPieces"])
            row = list(zip(start["pieces"], start["orientation"], moduli, strict=True))
            for move in (data["moves"][move][key] for move in moves):
                row = [
                    (
                        row[j][0],
                        (row[j][1] + t) % (row[j][2] or orbit["numOrientations"]),
                        row[j][2],
                    )
                    for j, t in zip(move["permutation"], move["orientationDelta"], strict=True)
                ]
            contents += [(str(piece), twist) for piece, twist, _ in row]
        assert puzzles[name].contents(puzzles[name].play(moves)) == contents, name


@pytest.mark.parametrize(
    ("scramble", "definition"),
    [
        ("4x4x4dedge", "4x4x4"),
        ("flip", "4x4x4"),
        ("cornertwist2", "2x2x2"),
        ("superflip", "3x3x3"),
        ("tperm", "3x3x3"),
    ],
)
def test_scrambles_load(puzzles, shared, scramble, definition):
    puzzle = puzzles[f"twsearch/main/{definition}.tws"]
    path = shared / "samples" / "twsearch" / "main" / f"{scramble}.scr"
    [(_, query)] = read_queries(path, puzzle)
    assert puzzle.state(query) == puzzle.parse(path.read_text()) != puzzle.home


def test_patterns_as_states_and_goals(puzzles, shared):
    cube = puzzles["twips/3x3x3/3x3x3-Reid.def.json"]
    files = {
        path.name.rsplit(".", 2)[0]: read_state(cube, str(path))
        for path in (shared / "samples" / "twips" / "3x3x3").glob("*.json")
        if "def" not in path.name
    }
    assert len(files) == 10
    aiming = {name: cube.variant(goals=[goal]) for name, goal in files.items()}
    assert all(puzzle.is_goal(puzzle.state(files[name])) for name, puzzle in aiming.items())
    assert cube.state(files["T-perm"]) == cube.play("R U R' U' R' F R2 U' R' U' R U R' F'")
    oriented = aiming["OLL-or-CLS"]
    assert oriented.is_goal(oriented.state(files["T-perm"]))
    assert oriented.is_goal(oriented.play("F R U R' U' F'", files["FRURUF"]))
    with pytest.raises(InputError, match="unknown label '8'"):  # its corners are not the target's
        aiming["ELS-FR"].state(files["ELS-E3"])


def test_derived_moves_are_the_faces_of_the_cube(puzzles):
    small = puzzles["twips/2x2x2/2x2x2.kpuzzle.json"]
    large = puzzles["twips/3x3x3/3x3x3-Reid.def.json"]
    assert list(small.generators) == list("ULFRBD")
    assert "Generators used: U L F R B D" in small.description and "--moves" in small.description
    scramble = "R U2 F' L D' B2 [R, U] z"
    assert small.contents(small.play(scramble)) == large.contents(large.play(scramble))[12:20]
