"""Small inputs with known answers: judges' samples, and mistakes that other solvers made.

The cases about ranks are in tests/ranking.
"""

import subprocess
import sys

import pytest

import permsearch
from permsearch import Context, InputError, Limits, PermutationPuzzle, load, solve
from permsearch.cli import main
from permsearch.search.bidirectional import Bidirectional

STRATEGIES = ["auto", "bfs", "bidirectional", "table", "astar", "idastar"]


def assert_shortest(puzzle, start, length, **options):
    result = solve(puzzle, start, **options)
    assert (result.length, result.optimal) == (length, True)
    assert puzzle.is_goal(puzzle.play(result.moves, start))


@pytest.mark.parametrize(
    ("judge", "given", "wanted"),
    [
        ("diamond", "3\n1324506\n2410653\n0123456\n", "10\n-1\n0\n"),
        (
            "corner-rotation",
            "135876492\n438975261\n672159834\n129764583\nEND\n",
            "2 moves\n1 moves\n0 moves\n4 moves\n",
        ),
    ],
)
def test_the_judges_samples(judge, given, wanted, tmp_path, capsys):
    (tmp_path / "in.txt").write_text(given)
    assert main(["judge", judge, str(tmp_path / "in.txt")]) == 0
    assert capsys.readouterr().out == wanted


@pytest.mark.parametrize(
    ("name", "solvable", "farthest"), [("diamond", 2520, 20), ("corner-rotation", 362880, 8)]
)
def test_the_founding_puzzles_as_a_whole(name, solvable, farthest):
    census = permsearch.census(load(name))
    assert (census.total, len(census.counts) - 1) == (solvable, farthest)
    assert load(name).count() == solvable


def test_the_top_right_corner_turned_anticlockwise():
    puzzle = load("corner-rotation")
    assert puzzle.play("B'", "135876492") == puzzle.parse("156837492")


@pytest.mark.parametrize(
    ("spec", "start", "goal", "length"),
    [
        pytest.param("corner-rotation", "987654321", "123456789", 10, id="OEIS A330280"),
        pytest.param(
            "corner-rotation:clockwise=true", "152463789", "123456789", 3, id="Luogu P10578"
        ),
        pytest.param("sliding:3x3", "867254301", "123456780", 31, id="the farthest"),
        pytest.param("sliding:3x3", "2 3 4 1 5 x 7 6 8", "123456780", 19, id="POJ 1077"),
        pytest.param("sliding:2x4", "76543210", "01234567", 28, id="AOJ 0121"),
        pytest.param("magic-sheet", "12345678", "26845731", 7, id="IOI 1996"),
        pytest.param("magic-sheet", "12345678", "43125678", 22, id="IOI 1996, the farthest"),
        pytest.param("sliding:3x3", "134802765", "123804765", 4, id="solvable for its own goal"),
    ],
)
def test_relatives(spec, start, goal, length):
    assert_shortest(load(spec, goals=[goal]), start, length)
    assert solve(load(spec), start, goal=goal).length == length


def test_swapping_neighbours():
    """CSES 1670."""
    pairs = [(n, n + 1) for n in range(9) if n % 3 < 2] + [(n, n + 3) for n in range(6)]
    puzzle = PermutationPuzzle.from_cycles(
        {f"{a}-{b}": f"({a} {b})" for a, b in pairs}, "123456789"
    )
    assert_shortest(puzzle, "213759846", 4)


def test_identical_tiles():
    """Project Euler 244, as a puzzle of its own and as a goal for the catalogue's."""
    start, goal = ".RBBRRBBRRBBRRBB", ".BRBBRBRRBRBBRBR"
    edges = [(n, n + 1) for n in range(16) if n % 4 < 3] + [(n, n + 4) for n in range(12)]
    puzzle = PermutationPuzzle.from_edges(edges, goal, blank=".")
    assert [result.length for result in permsearch.solutions(puzzle, start)] == [32]
    assert_shortest(load("sliding:4x4", goals=[goal]), start, 32)


def test_the_magic_sheets_moves():
    puzzle = load("magic-sheet")
    results = [puzzle.format(puzzle.play(name)).replace(" ", "") for name in "ABC"]
    assert results == ["87654321", "41236785", "17245368"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_one_way_moves_are_neither_reversed_nor_inverted(strategy):
    puzzle = load("magic-sheet")
    result = solve(puzzle, "12345678", goal="26845731", strategy=strategy, first=True)
    assert "".join(result.moves) == "BCABCCB"
    both_ways = puzzle.variant(metric="quarter")
    assert solve(both_ways, "12345678", goal="26845731", strategy="bfs").length == 5


def test_a_table_of_one_way_moves_is_built_backward():
    table = permsearch.table(load("corner-rotation:clockwise=true", goals=["123456789"]))
    assert table.distance("152463789") == 3


@pytest.mark.parametrize(
    ("start", "length"),
    [("1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3", 2), ("1" * 8 + "2" * 8 + "3" * 8, 4)],
)
def test_the_rotation_game(start, length):
    """POJ 2286."""
    lines = ["0 2 6 11 15 20 22", "1 3 8 12 17 21 23", "4 5 6 7 8 9 10", "13 14 15 16 17 18 19"]
    middle = {6, 7, 8, 11, 12, 15, 16, 17}
    puzzle = PermutationPuzzle.from_cycles(
        {name: f"({line})" for name, line in zip("ABCD", lines, strict=True)},
        goal=["".join(label if n in middle else "?" for n in range(24)) for label in "123"],
        home="123" * 8,
        metric="quarter",
    )
    assert_shortest(puzzle, start, length)


@pytest.mark.parametrize("strategy", ["auto", "astar", "idastar"])
def test_a_heuristic_does_not_count_the_blank(strategy):
    assert_shortest(load("sliding:3x3", goals=["123804765"]), "763508241", 24, strategy=strategy)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    ("spec", "start", "reason"),
    [
        ("sliding:4x4", "1 2 3 7 12 8 15 4 13 10 11 5 9 6 14 0", "odd"),
        ("sliding:3x3", "134802765", "odd"),
        (
            "cube3",
            "URF:1 UFL ULB UBR DFR DLF DBL DRB / UR UF UL UB DR DF DL DB FR FL BL BR",
            "twist",
        ),
        ("cube3", "UUUUUUUUF URRRRRRRR FFRFFFFFF DDDDDDDDD LLLLLLLLL BBBBBBBBB", "twist"),
    ],
)
def test_unsolvable_at_once_and_with_the_reason(spec, start, reason, strategy):
    result = solve(load(spec), start, strategy=strategy, limits=Limits(time=20))
    assert (result.status, result.expanded) == ("unsolvable", 0)
    assert reason in result.reason


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    "spec", ["diamond", "corner-rotation", "magic-sheet", "sliding:4x4", "cube3"]
)
def test_a_start_that_is_a_goal(spec, strategy):
    puzzle = load(spec)
    assert_shortest(puzzle, puzzle.home, 0, strategy=strategy)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_bidirectional_search_stops_when_a_side_runs_dry(engine):
    """Asked directly, since `solve` would answer from the group without searching."""
    puzzle = load("diamond")
    context = Context(Limits(time=60), engine)
    assert Bidirectional().search(puzzle, puzzle.parse("2410653"), context).status == "unsolvable"


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_states_are_not_compared_by_hash(strategy):
    shift = f"({' '.join(map(str, range(128)))})"
    ring = PermutationPuzzle.from_cycles({"S": shift}, "b" * 64 + "w" * 64, metric="quarter")
    assert permsearch.census(ring).total == 128
    assert_shortest(ring, "w" * 64 + "b" * 64, 64, strategy=strategy)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("1 2 3 4 5 6 7 7 0", "label 7 is repeated"),
        ("1 2 3 4 5 6 7 0", "label 8 is missing"),
        ("1 2 3 4 5 6 7 9 0", "unknown label '9'"),
    ],
)
def test_a_bad_board_is_bad_input(board, message):
    with pytest.raises(InputError, match=message):
        solve(load("sliding:3x3"), board)


@pytest.mark.parametrize("moves", [{}, {"I": "()"}])
def test_the_trivial_group(moves):
    puzzle = PermutationPuzzle.from_cycles(moves, "abc")
    assert puzzle.count() == permsearch.census(puzzle).total == 1
    assert puzzle.ranker.rank(puzzle.home) == 0
    assert solve(puzzle, "bac").status == "unsolvable"


def test_a_new_process_reads_a_saved_table():
    starts = ["1324506", "2410653", "0123456"]
    table = permsearch.table(load("diamond"))
    written = table.path.stat().st_mtime_ns
    script = (
        "import permsearch; table = permsearch.table(permsearch.load('diamond'));"
        f"print(table.path, table.distances({starts}))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == f"{table.path} [10, -1, 0]\n"
    assert table.path.stat().st_mtime_ns == written
