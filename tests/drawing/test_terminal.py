import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import Cell, Drawing, InputError, Orbit, PermutationPuzzle
from permsearch.drawing.terminal import board, histogram
from permsearch.drawing.wording import printable
from permsearch.registry.loader import current

ANSI = re.compile("\x1b\\[[0-9;]*m")


def cycles(moves, goal, **options):
    return PermutationPuzzle.from_cycles(moves, goal, metric="quarter", **options)


def home(puzzle, **options):
    return board(puzzle, puzzle.home, **options)


def test_nothing_printable_holds_a_control_character():
    text = "".join(map(chr, range(0x10000)))
    assert not re.search("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e]", printable(text))


def test_printable_keeps_ordinary_text():
    assert printable("魔板 é <b>") == "魔板 é <b>"
    assert printable("a\x1b[2J\nb") == "a\\x1b[2J\\nb"


def test_histogram_is_in_proportion_and_hides_no_depth():
    lines = histogram([1, 500, 1000, 0], unicode=False).splitlines()[1:]
    assert [line.split() for line in lines] == [
        ["0", "1", "."],
        ["1", "500", "#" * 20],
        ["2", "1,000", "#" * 40],
        ["3", "0"],
    ]
    assert histogram([10**30, 1]).endswith("1  ▏")


def test_the_diamond_is_a_diamond():
    drawn = home(permsearch.load("diamond"), unicode=False)
    assert drawn.isascii()
    rows = [re.findall(r"(\d)\[", line) for line in drawn.splitlines()]
    assert [row for row in rows if row] == [["1"], ["6", "2"], ["0"], ["5", "3"], ["4"]]
    assert set(drawn) >= set("/\\|")


@pytest.mark.parametrize("name", ["cube2", "cube3"])
def test_a_net_shows_the_facelets_that_the_cube_writes(name):
    cube = permsearch.load(name)
    state = cube.play("R U F' R2 U' F")
    size = int(name[-1])
    rows = ["".join(line.split()) for line in board(cube, state).splitlines() if line]
    band = rows[size : 2 * size]
    left, front, right, back = (
        "".join(row[n * size : (n + 1) * size] for row in band) for n in range(4)
    )
    up, down = "".join(rows[:size]), "".join(rows[-size:])
    assert up + right + front + down + left + back == cube.format(state)


@pytest.mark.parametrize("name", current().names("puzzles"))
def test_colour_changes_only_the_colour(name):
    puzzle = permsearch.load(name)
    coloured = home(puzzle, colour=True)
    assert "\x1b[" in coloured
    assert re.findall(r"\w+", ANSI.sub("", coloured)) == re.findall(r"\w+", home(puzzle))


@pytest.mark.parametrize(
    ("puzzle", "drawn"),
    [
        (cycles({"A": "(0 1 4 3)", "B": "(1 2 5 4)"}, "abcdef"), "a b c\nd e f"),
        (cycles({"L": "(0 1 2 3)", "X": "(0 1)"}, "abcd"), "a b c d"),
        (cycles({"F": "(0 8)(1 7)"}, "123456789"), "1 2 3 4 5 6 7 8 9"),
        (cycles({}, "a"), "a"),
        (PermutationPuzzle.from_edges([(0, 1), (2, 3), (0, 2), (1, 3)], "1230"), "1 2\n3 0"),
        (
            cycles({"A": "(0 1)"}, "a b:1 c", orbits=[Orbit("TOP", 2, 2), Orbit("L", 1)]),
            "TOP    a b:1\nL      c",
        ),
        (cycles({"A": "(0 1 3 2)"}, "漢 b c dd"), "漢  b\n c dd"),
    ],
)
def test_default_layouts(puzzle, drawn):
    assert home(puzzle) == drawn


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda e: e[0] < e[1])))
def test_any_graph_shows_each_piece_once(edges):
    drawn = home(PermutationPuzzle.from_edges(edges, "01234567"))
    assert sorted(re.findall(r"\d+", drawn)) == list("01234567")


@given(st.lists(st.tuples(st.floats(-9, 1e6), st.floats(0, 3)), min_size=2, max_size=9))
def test_any_positions_show_each_piece_once(positions):
    labels = "abcdefghi"[: len(positions)]
    drawn = home(cycles({}, labels, drawing=Drawing.at(positions, [(0, 1)])))
    assert Counter(re.findall("[a-z]+", drawn)) == Counter(labels)
    assert len(drawn) < 20_000


def test_a_hand_written_puzzle_keeps_the_rows_of_its_text(doubling):
    assert board(doubling, 12) == "12"
    doubling.format = lambda state: f"{state} 1/2 30"
    assert board(doubling, 7) == " 7  1\n 2 30"


def test_labels_that_are_run_together_get_a_cell_each(doubling):
    doubling.format = lambda state: "abc/def" if state == 1 else "abd/cef"
    assert board(doubling, 1) == "a b c\nd e f"
    doubling.format = lambda state: "AAB" if state == 1 else "CAB"
    assert board(doubling, 1) == "A A B"


def test_a_long_row_wraps():
    rows = [line.split() for line in home(permsearch.load("pancake:30")).splitlines()]
    assert rows == [list(map(str, range(15))), list(map(str, range(15, 30)))]


def test_labels_and_colours_cannot_reach_the_terminal():
    drawing = Drawing([Cell(0, 0, 0), Cell(1, 1, 0)], colours={"b": ("0m\x1b[2J",)})
    drawn = home(cycles({}, "\x1bca b", drawing=drawing), colour=True)
    assert ANSI.sub("", drawn).split() == ["\\x1bca", "b"]


@pytest.mark.parametrize(
    ("drawing", "fault"),
    [
        (Drawing.at([(0, 0)], [(0, 1)]), "slot that it does not show"),
        (Drawing.at([(0, 0), (float("nan"), 0)]), "not a position"),
    ],
)
def test_a_faulty_drawing_is_named(drawing, fault):
    with pytest.raises(InputError, match=fault):
        home(cycles({}, "ab", drawing=drawing))


@pytest.mark.parametrize(("unicode", "blank"), [(True, "0₄"), (False, "0[4]")])
def test_the_diamond_shows_the_cell_that_a_move_is_named_for(unicode, blank):
    diamond = permsearch.load("diamond")
    assert board(diamond, diamond.play("4"), unicode=unicode).split()[-1] == blank


def test_rows_between_slashes_get_a_cell_for_each_character(doubling):
    doubling.format = lambda state: "010/111" if state == 1 else "000 / 001"
    assert board(doubling, 1) == "0 1 0\n1 1 1"
    doubling.format = lambda state: "10/12" if state == 1 else "0/12"  # numbers, then
    assert board(doubling, 1) == "10\n12"


def test_a_board_uses_the_puzzles_own_notation():
    stack = permsearch.load("burnt-pancake:4")
    assert board(stack, stack.play("3 1")).split() == ["3", "-2", "-1", "4"]


def test_a_notation_that_reorders_the_slots_is_not_drawn():
    backwards = cycles({"L": "(0 1 2)"}, "abc", write=lambda text: text[::-1])
    assert home(backwards) == "a b c"


def test_a_grid_takes_colours():
    drawing = Drawing.grid(1, 2, colours={"a": "#f00", "b": ["#00f"]})
    drawn = home(cycles({}, "ab", drawing=drawing), colour=True)
    assert re.findall(r"48;5;(\d+)m (\w)", drawn) == [("196", "a"), ("21", "b")]


def test_variables_are_one_row_of_values():
    lamps = PermutationPuzzle.from_rules({}, "on off .", values="on off .")
    assert home(lamps).split() == ["on", "off", "."]
    assert home(lamps, colour=True).count("48;5;") == 2  # the last is a hole


@pytest.mark.parametrize("text", ["aba baba b", "#####\n# @ #\n#####"])
def test_a_puzzle_that_is_a_function_is_shown_as_it_is_written(text):
    puzzle = permsearch.Puzzle.from_successors(lambda state: [], goals=[text])
    picture = permsearch.show(puzzle, text)
    assert str(picture) == text
    assert picture.html.count("<text") == (13 if "\n" in text else 1)
