import subprocess
import sys
from xml.etree import ElementTree

import pytest

import permsearch
from permsearch import Cell, Drawing, InputError, Limits, PermutationPuzzle, Result, show, solve
from permsearch.drawing.player import solution_page
from permsearch.drawing.plots import plot_counts
from permsearch.registry.loader import current

MARKUP = ["<b>bold", "&amp", "<!--<script>", "><img", "{{7*7}}", "$x^2$"]
NAME = "\"'></title></script><script>alert(1)</script> $a_{$"


def labels(page):
    return page.locator(".board .cell > g > text").all_text_contents()


def tiles(page):
    return page.locator(".board .cell").evaluate_all("cells => cells.map(c => c.innerHTML)")


def overflows(page):
    page.set_viewport_size({"width": 320, "height": 600})
    return page.evaluate("document.documentElement.scrollWidth > 320")


@pytest.fixture(scope="module")
def marked_up():
    cells = [Cell(slot, slot, 0) for slot in range(6)]
    return PermutationPuzzle.from_cycles(
        {"<i>L": "(0 1 2 3 4 5)"},
        " ".join(MARKUP),
        metric="one-way",
        name=NAME,
        drawing=Drawing(cells, colours={"&amp": ('"/><image href="x"/>',)}),
    )


@pytest.fixture(scope="module")
def comparison():
    strategies = {"bfs": "bfs", "table": "table", NAME: "bidirectional"}
    return permsearch.compare("diamond", ["1324506", "<b>"], random=4, strategies=strategies)


def test_the_command_writes_a_player_that_steps_to_the_goal(visit, tmp_path):
    line = [sys.executable, "-m", "permsearch", "solve", "diamond", "1324506", "--html", "out.html"]
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    page = visit((tmp_path / "out.html").read_text(encoding="utf-8"))
    diamond, moves = permsearch.load("diamond"), page.locator("#moves button").all_inner_texts()[1:]
    assert len(moves) == 10
    for step in range(10):
        assert labels(page) == diamond.format(diamond.play(moves[:step], "1324506")).split()
        page.keyboard.press("ArrowRight") if step % 2 else page.click("#forward")
    page.keyboard.press("ArrowRight")
    assert labels(page) == list("0123456")
    assert "solved" in page.inner_text("#status")
    for _ in range(11):
        page.keyboard.press("ArrowLeft")
    assert labels(page) == list("1324506")


def test_play_pause_and_seek(visit):
    diamond = permsearch.load("diamond")
    page = visit("")
    page.emulate_media(reduced_motion="no-preference")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    visit(solution_page(diamond, solve(diamond, "1324506", strategy="bfs")))
    page.click("#play")
    page.clock.run_for(1600)
    page.keyboard.press("Space")
    page.clock.run_for(5000)
    assert (page.input_value("#seek"), page.inner_text("#play")) == ("3", "Play")
    page.keyboard.press("Space")
    page.clock.run_for(20_000)
    assert (labels(page), page.inner_text("#play")) == (list("0123456"), "Play")
    page.locator("#moves button").nth(4).click()
    assert page.inner_text("#status").startswith("Move 4 of 10")
    page.locator("#seek").fill("0")
    assert labels(page) == list("1324506")


@pytest.mark.parametrize("name", current().names("puzzles"))
def test_every_player_ends_on_the_picture_of_the_goal(visit, name):
    puzzle = permsearch.load(name)
    start = end = next(iter(puzzle.goals))
    moves = []
    for pick in (0, -1, -1):
        move, start = puzzle.predecessors(start)[pick]
        moves.insert(0, move)
    goal = tiles(visit(show(puzzle, end).html))
    page = visit(solution_page(puzzle, Result(status="solved", moves=moves, start=start)))
    assert tiles(page) != goal
    page.keyboard.press("End")
    assert tiles(page) == goal
    assert not overflows(page)


def test_a_board_may_change_shape(visit, doubling):
    doubling.format = lambda state: " ".join(f"{state:b}")
    page = visit(solution_page(doubling, solve(doubling, 2, strategy="bfs")))
    page.keyboard.press("End")
    assert labels(page) == list("10100")
    page.keyboard.press("Home")
    assert labels(page) == list("10")


def test_markup_appears_as_typed_in_the_player(visit, marked_up):
    page = visit(solution_page(marked_up, solve(marked_up, marked_up.play(["<i>L"] * 4))))
    page.keyboard.press("End")
    assert labels(page) == MARKUP
    assert page.title() == page.inner_text("h1") == NAME
    assert page.inner_text("#state") == " ".join(MARKUP)
    assert page.locator("#moves button").all_inner_texts() == ["start", "<i>L", "<i>L"]
    assert page.locator("b, i, img, image").count() == 0


@pytest.mark.parametrize(
    ("start", "depth", "verdict"),
    [("2410653", None, "Unsolvable"), ("1324506", 2, "No answer"), ("0123456", None, "Already")],
)
def test_a_page_without_moves_shows_the_start_and_says_why(visit, start, depth, verdict):
    diamond = permsearch.load("diamond")
    result = solve(diamond, start, strategy="bfs", limits=Limits(depth=depth))
    page = visit(solution_page(diamond, result))
    assert labels(page) == list(start)
    assert page.inner_text("#verdict").startswith(verdict)


def test_the_comparison_page(visit, comparison):
    page = visit(comparison.html())
    names = [text.strip() for text in page.locator(".summary tbody th").all_inner_texts()]
    assert names == ["bfs", "table", NAME]
    assert page.locator(".summary tbody [data-heading=answered]").all_inner_texts() == ["5/5"] * 3
    assert f"{comparison.break_even['bfs']} quer" in page.inner_text(".lesson")
    work, time = page.locator(".plot").all_text_contents()
    assert "moves in the solution" in work
    assert "total time" in time
    page.click("summary")
    assert page.locator(".states code").all_inner_texts()[:2] == ["1 3 2 4 5 0 6", "<b>"]
    assert page.locator(".states tbody td").first.inner_text().split()[0] == "10"
    assert not overflows(page)


def test_pages_follow_the_colour_scheme(visit, comparison):
    def brightness(selector, key):
        colour = page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{key}")
        return int(colour.removeprefix("rgb(").split(",")[0])

    page = visit(comparison.html())
    for scheme, sign in (("light", 1), ("dark", -1)):
        page.emulate_media(color_scheme=scheme)
        ground = brightness(".card", "backgroundColor")
        assert sign * (ground - brightness(".plot text", "fill")) > 150
        assert sign * (ground - brightness("td", "color")) > 150


def test_a_comparison_with_nothing_to_plot(visit):
    found = permsearch.compare("diamond", "1324506", strategies="bfs", limits=Limits(depth=1))
    assert "No strategy solved a state" in visit(found.html()).inner_text("main")


def test_pictures_share_a_notebook_without_restyling_it(visit, marked_up, comparison):
    diamond = permsearch.load("diamond")
    result = solve(diamond, "1324506", strategy="bfs")
    pictures = [show(marked_up), show(diamond, result), show(comparison)]
    page = visit("<h1>notes</h1>" + "".join(each._repr_html_() for each in pictures))
    assert labels(page) == MARKUP
    assert page.locator("h1").first.evaluate("each => getComputedStyle(each).fontSize") == "32px"
    assert page.locator(".summary tbody tr").count() == 3
    player = page.frame_locator("iframe")
    player.locator("#last").click()
    assert labels(player) == list("0123456")
    assert player.locator("html").evaluate("root => root.scrollHeight <= innerHeight")
    assert "Solved in 10 moves" in repr(pictures[1])


def test_a_census_or_a_table_is_drawn_as_its_counts():
    pancakes = permsearch.load("pancake:4")
    census = permsearch.census(pancakes)
    for picture in show(census), show(pancakes, census), show(permsearch.table(pancakes)):
        counts = [line.split()[1] for line in str(picture).splitlines()[2:]]
        assert counts == ["1", "3", "6", "11", "3"]
        assert "24 states, at distances up to 4" in ElementTree.fromstring(picture.html).itertext()
    assert "incomplete" in str(show(permsearch.census(pancakes, limits=permsearch.Limits(depth=2))))


def test_show_refuses_what_it_cannot_draw():
    with pytest.raises(InputError, match="show\\(puzzle, result\\)"):
        show(solve(permsearch.load("diamond"), "0123456"))
    with pytest.raises(InputError, match="expected 7 labels"):
        show("diamond", "12")
    with pytest.raises(InputError, match="expected 7"):
        show("diamond", solve(permsearch.load("pancake:3"), "012"))


def test_plots(tmp_path):
    plot_counts([1, 37, 6_227_020_800], tmp_path / "counts.svg", NAME)
    texts = set(ElementTree.parse(tmp_path / "counts.svg").getroot().itertext())
    assert {NAME, "37", "6.23G", "6,227,020,838 states, at distances up to 2"} <= texts
    plot_counts([2] * 500, tmp_path / "counts.PNG", "魔板")
    assert (tmp_path / "counts.PNG").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(OSError, match="absent"):
        plot_counts([1], tmp_path / "absent" / "counts.png", "")


def test_under_costs_the_player_does_not_call_a_cheapest_solution_shortest():
    moves = {"step": "(0 1 2 3)", "jump": "(0 2)(1 3)"}
    puzzle = PermutationPuzzle.from_cycles(moves, "abcd", metric="quarter", costs={"jump": 5})
    picture = show(puzzle, solve(puzzle, "cdab"))
    for text in picture.text, picture.html:
        assert "Solved in 2 moves costing 2. No solution is cheaper." in text
